// Files on this machine that a command names. "-" is standard input or output.
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { progress } from "./output.js";

export const STANDARD_STREAM = "-";

export async function assertIsFile(file: string): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  if (!found) throw new Error(`there is no file ${file} on this machine`);
  if (found.isDirectory()) throw new Error(`${file} is a folder. Give one file at a time.`);
}

export async function readHostFile(file: string): Promise<Buffer> {
  if (file === STANDARD_STREAM) {
    progress("waiting for standard input to end");
    return buffer(process.stdin);
  }
  await assertIsFile(file);
  return readFile(file);
}

export async function writeHostFile(file: string, data: string | Uint8Array, mode?: number): Promise<void> {
  if (file === STANDARD_STREAM) return void process.stdout.write(data);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, data, { mode });
}
