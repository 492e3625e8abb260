// A Foundry turn over a layered tree, for each kind of memory, in a process of its own. It prints what each consumer saw.
import { defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence, directoryStore } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { cachedRemote, inMemoryFs, mountFs, withMeta } from "foundry-workbench/vfs";
import { memoryFields } from "./memory.js";

const [root, which] = process.argv.slice(2);
const NOTE = "/memory/notes/x.md";

async function turn(memoryBackend) {
  const dir = `${root}/${memoryBackend}`;
  const workbench = defineWorkingEnvironment({
    persistence: directoryPersistence({ dir: `${dir}/workspaces` }),
    async options() {
      const memory = memoryBackend === "remote" ? await cachedRemote(directoryStore(`${dir}/memory`)) : inMemoryFs();
      return {
        filesystem: withMeta(
          mountFs([
            { at: "/", fs: inMemoryFs() },
            { at: "/memory", fs: memory },
          ]),
          { lexical: true },
        ),
      };
    },
  });

  let resources;
  const model = scriptedModel(async function* () {
    if (which === "first") {
      const content = `import { writeFile } from "env:fs"; export default () => writeFile("${NOTE}", ["Quokka", "pricing"].join("s "))`;
      yield { tool: "write_file", input: { path: "/scripts/note.js", content } };
      yield { tool: "run_script", input: { path: "/scripts/note.js" } };
      await resources.setMetadata(
        NOTE,
        { tags: ["animals"] },
        { source: "test", actor: "curator", timestamp: new Date().toISOString() },
      );
    }
    const { body, metadata } = await resources.read(NOTE);
    const found = yield {
      tool: "execute_js",
      input: { code: 'fs.search({ query: "quokkas" }).map((hit) => hit.path)' },
    };
    return JSON.stringify({ text: body.text, tags: metadata.tags, hits: found.data.value });
  });

  const agent = {
    model,
    workingEnvironment: workbench,
    repl: (_agent, assembly) => workbench.repl(assembly),
    ...memoryFields((context) => (resources = workbench.resources(context, { root: "/memory" }))),
  };
  return JSON.parse((await runFoundryTurn(agent, { message: "Go" })).text);
}

console.log(JSON.stringify({ memory: await turn("memory"), remote: await turn("remote") }));
