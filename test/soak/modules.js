// Every tenant mounts these same two modules.
import { setImmediate } from "node:timers/promises";
import { defineAdapter } from "foundry-workbench";

const ENGINE = new URL("./engine.js", import.meta.url);

/** By the id of a run under way: `{ outsideCalls, onCall }`. `onCall` is called once, from inside a module's call. */
export const watched = new Map();

async function enter(id) {
  const watch = watched.get(id);
  const onCall = watch?.onCall;
  if (onCall) watch.onCall = undefined;
  await (onCall ? onCall() : setImmediate());
}

export function modules({ repeatable = true }) {
  const inside = defineAdapter({
    name: "inside",
    description: "Changes only the tree.",
    types: "export {};",
    repeatable,
    create: (fs, ctx) => ({
      async write(id, path, text) {
        await enter(id);
        await fs.writeFile(path, `${await fs.readFile("/inbox/name.txt")} ${text}`);
      },
      async sign(id, text) {
        const slow = watched.get(id)?.onCall !== undefined;
        const [signed] = await Promise.all([
          ctx.offload(ENGINE, "sign", [text, slow ? 50 : 1]),
          setImmediate().then(() => enter(id)),
        ]);
        return signed;
      },
      runAway: (how) => ctx.offload(ENGINE, how, []),
    }),
  });
  const outside = defineAdapter({
    name: "outside",
    description: "Stands for sending an email.",
    types: "export {};",
    create: () => ({
      async send(id) {
        watched.get(id).outsideCalls++;
        await enter(id);
      },
    }),
  });
  return [inside, outside];
}
