import { createAdapterTestEnv } from "foundry-workbench/testing";
import { onTestFinished } from "vitest";

/** An environment that holds `files`, and `call(name, ...args)` for calling the first module from a script. */
export async function withModule(adapters, files = {}, options = {}) {
  const testEnv = await createAdapterTestEnv(adapters, { limits: { runTimeoutMs: 110_000 }, ...options });
  onTestFinished(() => testEnv.env.close());
  for (const [path, content] of Object.entries(files)) await testEnv.fs.writeFile(path, await content);
  const source = `import * as module from "env:${[adapters].flat()[0].name}";
    export default ({ name, args }) => module[name](...args);`;
  return {
    ...testEnv,
    call: (name: string, ...args) => testEnv.script<any>(source, { name, args }),
    run: (name: string, ...args) => testEnv.runScript(source, { name, args }),
    verb: (name: string, input) => testEnv.env.tools.find((tool) => tool.name === name).do(input),
  };
}
