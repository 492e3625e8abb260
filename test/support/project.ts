import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { buildSync, transform } from "esbuild";
import { tempDir } from "./temp.js";

/** A user's project, with these files, that has this package and all of ours installed. */
export function project(files: Record<string, string | Uint8Array>) {
  const dir = tempDir();
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(resolve("."), join(dir, "node_modules/foundry-workbench"));
  for (const name of readdirSync("node_modules"))
    symlinkSync(resolve("node_modules", name), join(dir, "node_modules", name));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** Writes a `.js` beside each `.ts` file in a folder. Under tsx, a program that imports glove-core starts seconds later. */
export function stripTypes(dir: string) {
  const names = readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  buildSync({ absWorkingDir: dir, entryPoints: names, outdir: ".", outbase: ".", target: "node20.19" });
}

/** Runs a TypeScript program in such a project, and gives what it printed. */
export async function runProgram(source: string, files = {}) {
  // Should it ever call S3, it has nothing but a closed port on this machine to call.
  const s3 = { AWS_ENDPOINT_URL: "http://127.0.0.1:1", AWS_ACCESS_KEY_ID: "none", AWS_SECRET_ACCESS_KEY: "none" };
  const options = {
    cwd: project({ ...files, "main.mjs": (await transform(source, { loader: "ts", target: "node20.19" })).code }),
    env: { PATH: process.env.PATH, ...s3, AWS_EC2_METADATA_DISABLED: "true" },
  };
  return (await promisify(execFile)(process.execPath, ["main.mjs"], options)).stdout;
}
