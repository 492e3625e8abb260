// Files on this machine that a command names. "-" is standard input or output.
import { lstat, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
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

export async function writeHostFile(
  file: string,
  data: string | AsyncIterable<Uint8Array>,
  mode?: number,
): Promise<void> {
  if (file === STANDARD_STREAM)
    return pipeline(typeof data === "string" ? [data] : data, process.stdout, { end: false });
  await mkdir(dirname(file), { recursive: true });
  const old = await lstat(file).catch(() => undefined);
  if (old && !old.isFile()) return writeFile(file, data, { mode });
  // A write can fail part-way, which must leave no short file, and no loss of the one that was there.
  const partial = `${file}.${process.pid}.partial`;
  try {
    await writeFile(partial, data, { mode: mode ?? old?.mode });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
