// A host in a process of its own: node host.js ROLE STORE_AS_JSON WORKSPACE NAME
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { directoryStore, openWorkspace, s3Store } from "foundry-workbench/persistence";
import { restore } from "foundry-workbench/vfs";

const [role, json, id, name] = process.argv.slice(2);
const spec = JSON.parse(json);
const workspace = await openWorkspace(spec.dir ? directoryStore(spec.dir) : s3Store(spec), id);
const say = (...words) => writeSync(1, `${words.join(" ")}\n`);
const write = (path, text) => workspace.fs.write(path, Buffer.from(text));

/** Each step is one change set of three files. */
async function changeForever(afterEach) {
  for (let step = Number(name); ; step++) {
    const data = Buffer.from(`${step} `.repeat(500)).toString("base64");
    const files = ["/left", "/right", `/steps/${step}`].map((path) => ({ path, data, mtime: step }));
    await restore(workspace.fs, { version: 1, dirs: [], files });
    say("changed", step, Date.now());
    await afterEach(step);
  }
}

const roles = {
  async racer() {
    say("ready");
    await new Promise((go) => process.stdin.on("end", go).resume());
    await write("/shared.txt", name);
    for (let save = 0; save < 10; save++) {
      await write(`/${name}/${save}`, `${name} ${save}`);
      await workspace.flush();
    }
    await workspace.close();
  },
  flusher: () =>
    changeForever(async (step) => {
      await workspace.flush();
      say("saved", step);
      if (step % 4 === 0) await workspace.collect({ retentionMs: 0 });
    }),
  idler: () => changeForever(() => sleep(100)),
  leaver: () => write("/last.txt", name),
};
await roles[role]();
