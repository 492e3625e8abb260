import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { directoryStore, openWorkspace } from "foundry-workbench/persistence";
import { expect, onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";

export const BIN = resolve(JSON.parse(readFileSync("package.json", "utf8")).bin["foundry-workbench"]);

/** Should the command ever call S3, it has nothing but a closed port on this machine to call. */
export const ENV = {
  PATH: process.env.PATH ?? "",
  AWS_ENDPOINT_URL: "http://127.0.0.1:1",
  AWS_ACCESS_KEY_ID: "none",
  AWS_SECRET_ACCESS_KEY: "none",
  AWS_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
};

/** An empty folder with these files, and the command to run in it. */
export function shell(files = {}, env = {}) {
  const dir = tempDir();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content as string);

  function start(args: string[], input: string | Uint8Array = "") {
    const child = spawn(process.execPath, [BIN, ...args], { cwd: dir, env: { ...ENV, ...env } });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    const ended = Promise.all([buffer(child.stdout), once(child, "close")]);
    return { child, result: ended.then(([bytes, [code]]) => ({ code, bytes, stdout: bytes.toString(), stderr })) };
  }
  const run = (...args: string[]) => start(args).result;
  async function ok(...args: string[]) {
    const result = await run(...args);
    expect(result.code, result.stderr + result.stdout).toBe(0);
    return result.stdout;
  }
  const open = (id = "default") => openWorkspace(directoryStore(join(dir, ".workbench")), id);

  return {
    dir,
    start,
    run,
    ok,
    open,
    json: async (...args: string[]) => JSON.parse(await ok(...args, "--json")),
    read: (name: string) => readFileSync(join(dir, name), "utf8"),
    /** Saves one version through the library, which is quicker than a process. */
    async save(tree: Record<string, string>, id = "default") {
      const workspace = await open(id);
      for (const [path, text] of Object.entries(tree)) await workspace.fs.write(path, Buffer.from(text));
      await workspace.close();
    },
    stored: async (path: string, id = "default") => Buffer.from(await (await open(id)).fs.read(path)).toString(),
  };
}
