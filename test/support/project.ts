import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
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

/** Runs a TypeScript program in such a project, as Foundry loads one, and gives what it printed. */
export async function runProgram(source: string, files = {}) {
  // Should it ever call S3, it has nothing but a closed port on this machine to call.
  const s3 = { AWS_ENDPOINT_URL: "http://127.0.0.1:1", AWS_ACCESS_KEY_ID: "none", AWS_SECRET_ACCESS_KEY: "none" };
  const options = {
    cwd: project({ ...files, "main.mts": source }),
    env: { PATH: process.env.PATH, ...s3, AWS_EC2_METADATA_DISABLED: "true" },
  };
  return (await promisify(execFile)(process.execPath, ["--import", "tsx", "main.mts"], options)).stdout;
}
