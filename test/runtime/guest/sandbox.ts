import { createAdapterTestEnv } from "foundry-workbench/testing";

const IMPORTS = `
  import fs from "node:fs";
  import * as tree from "env:fs";
  import * as assert from "env:assert";
  import { bytes, csv, json, sleep, text } from "env:std";`;

/** An environment with no modules. `run` and `value` take the body of an async function of `args`. */
export async function sandbox(files: Record<string, string | Uint8Array> = {}, options = {}) {
  const { env, fs, runScript, script } = await createAdapterTestEnv([], options);
  for (const [path, content] of Object.entries(files)) await fs.writeFile(path, content);
  const source = (body: string) => `${IMPORTS} export default async (args) => { ${body} };`;
  return {
    env,
    fs,
    run: (body: string, args = {}) => runScript(source(body), args),
    value: (body: string, args = {}) => script(source(body), args),
  };
}
