// One message, in a process of its own: node message-host.js KIND STORE_AS_JSON WORKSPACE TEXT
import { directoryStore, openWorkspace, s3Persistence, s3Store } from "foundry-workbench/persistence";

const [kind, json, id, text] = process.argv.slice(2);
const spec = JSON.parse(json);
const limits = { maxVfsBytes: 2 ** 30, maxEntries: 2_000_000 };

const SCRIPT = `import { readFile, writeFile } from "env:fs";
export default async () => writeFile("/out/note.txt", (await readFile("/tmp/draft.txt")).trim());`;

const kinds = {
  /** Reads one file and changes 1 KB. */
  async change() {
    const { createWorkingEnvironment } = await import("foundry-workbench");
    const workspace = await openWorkspace(spec.dir ? directoryStore(spec.dir) : s3Store(spec), id);
    const env = await createWorkingEnvironment({ filesystem: workspace.fs, limits });
    await env.fs.readBytes("/data/0/0.bin");
    await env.fs.writeFile("/out/note.txt", text);
    await env.close();
    await workspace.close();
  },

  /** Writes a file and a script, runs the script and presents what it made. */
  async foundry() {
    const [{ defineWorkingEnvironment }, stdlib, { runFoundryTurn, scriptedModel }, { peakMb }] = await Promise.all([
      import("foundry-workbench"),
      import("foundry-workbench/stdlib"),
      import("foundry-workbench/testing"),
      import("../tools.js"),
    ]);
    let presented;
    const workbench = defineWorkingEnvironment({
      persistence: s3Persistence({ ...spec, scope: "workspace" }),
      options: {
        stdlib: [stdlib.documents(), stdlib.spreadsheets(), stdlib.slides(), stdlib.images()],
        onPresent: ({ bytes }) => (presented = Buffer.from(bytes).toString()),
      },
    });
    const model = scriptedModel([
      { tool: "write_file", input: { path: "/tmp/draft.txt", content: `${text}\n` } },
      { tool: "write_file", input: { path: "/scripts/note.js", content: `${SCRIPT} // ${text.slice(0, 8)}` } },
      { tool: "run_script", input: { path: "/scripts/note.js" } },
      { tool: "present", input: { path: "/out/note.txt", caption: "The note" } },
    ]);
    const agent = { model, workingEnvironment: workbench, configure: workbench.configure };
    await runFoundryTurn(agent, { message: "Write the note", workspaceId: id.replace("workspace:", "") });
    if (presented !== text) throw new Error(`the note was not presented: ${JSON.stringify(model.results)}`);
    console.log(peakMb(process.pid));
  },
};
await kinds[kind]();
