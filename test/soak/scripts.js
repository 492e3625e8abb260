// Every tenant has its scripts at the same paths, so a cache that confused two of them would show.

/** Each ends by writing `args.text` to `args.path`, in its own way. */
const WORK = {
  plain: "await fs.writeFile(path, `${name} ${text}`);",
  node: '(await import("node:fs")).writeFileSync(path, Buffer.from(`${name} ${text}`));',
  module: "await inside.write(id, path, text);",
  outside: "await outside.send(id); await fs.writeFile(path, `${name} ${text}`);",
  offload: 'await fs.writeFile(path, (await inside.sign(id, `${name} ${text}`)).replace(/ signed$/, ""));',
};

const TIME = /time limit/;
const MEMORY = /memory limit/;

/** Each writes `args.path` first, which must not be kept. */
export const RUNAWAYS = {
  spin: { body: "for (;;);", error: TIME },
  microtasks: { body: "for (;;) await 0;", error: TIME },
  sleep: { body: "await new Promise(() => setInterval(() => {}, 1e6));", error: TIME },
  unkillable: { body: "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);", error: TIME },
  offloadSpin: { body: 'await inside.runAway("spin");', error: TIME },
  heap: { body: "for (const kept = []; ; ) kept.push(Array(1000).fill(0.5));", error: MEMORY },
  array: { body: "for (const kept = []; ; ) kept.push(new Array(3e7).fill(0));", error: MEMORY },
  buffers: { body: "for (const kept = []; ; ) kept.push(new Uint8Array(1e7).fill(1));", error: MEMORY },
  offloadHoard: { body: 'await inside.runAway("hoard");', error: MEMORY },
};
export const endsByTime = ({ error }) => error === TIME;

const cases = (bodies) => bodies.map(([how, body]) => `if (how === "${how}") { ${body} }`).join("\n");

export function scriptsFor(name) {
  return {
    "/inbox/name.txt": name,
    "/scripts/lib/name.js": `export const name = "${name}";`,
    "/scripts/work.js": `
      import fs from "env:fs";
      import inside from "env:inside";
      import outside from "env:outside";
      import { name } from "./lib/name.js";
      export default async ({ how, id, path, text }) => {
        const found = [globalThis.left, Object.left];
        globalThis.left = Object.left = name;
        console.log(name);
        ${cases(Object.entries(WORK))}
        if (how in { ${Object.keys(WORK).map((how) => `${how}: 1`)} }) return [found, await fs.readFile(path)];
        await fs.writeFile(path, "must not be kept");
        if (how === "throw") {
          await fs.writeFile("/tmp/scratch.txt", text);
          throw new Error("thrown by " + name);
        }
        ${cases(Object.entries(RUNAWAYS).map(([how, { body }]) => [how, body]))}
      };`,
  };
}
