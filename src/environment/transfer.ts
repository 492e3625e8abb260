// Files in and out of the tree, for the host.
import { open, readFile, stat } from "node:fs/promises";
import { mapPaced, PIECE_BYTES } from "../support/pace.js";
import { Content } from "../vfs/content.js";
import { globFiles } from "../vfs/find.js";
import { normalizePath } from "../vfs/paths.js";
import { COPIED_BYTES, copied } from "../vfs/scratch-file.js";
import { MOUNTED, writeFile } from "../workspace/file-operations.js";
import type { Gateway } from "../workspace/gateway.js";
import { tooLargeToHold } from "../workspace/whole-file.js";

/** A file on the host's disk, bytes, a stream of them, or text. */
export type MountSource = string | URL | Uint8Array | AsyncIterable<Uint8Array> | { text: string };

export async function mountFiles(gateway: Gateway, files: Array<[string, MountSource]>): Promise<void> {
  const contents: Array<[string, Content]> = [];
  for (const [destination, source] of files) {
    const path = normalizePath(destination);
    contents.push([path, await contentOf(gateway, source, path)]);
  }
  await gateway.transact(MOUNTED.cause, async (session) => {
    for (const [path, content] of contents) await writeFile(session, path, content, MOUNTED.options);
  });
}

async function contentOf({ quota }: Gateway, source: MountSource, path: string): Promise<Content> {
  const check = (size: number): void => quota.assertFileFits(path, size);
  if (typeof source === "string" || source instanceof URL) {
    const file = await stat(source);
    if (!file.isFile())
      throw new TypeError(`mount takes one file, and ${source} is not one. For a folder, use hostDirectory.`);
    check(file.size);
    if (file.size <= COPIED_BYTES) return Content.owning(await readFile(source));
    return copied((await open(source)).createReadStream({ highWaterMark: PIECE_BYTES }), check);
  }
  if (source instanceof Uint8Array || isStream(source)) return copied(source, check);
  if (typeof source?.text === "string") return Content.taking(source.text);
  throw new TypeError("mount takes a path on the host, a Uint8Array, a stream or { text }");
}

function isStream(source: unknown): source is AsyncIterable<Uint8Array> {
  return Symbol.asyncIterator in Object(source);
}

export async function exportFiles(gateway: Gateway, glob: string): Promise<Array<{ path: string; bytes: Uint8Array }>> {
  const { view } = gateway;
  return mapPaced(await globFiles(view, glob), async (path) => ({
    path,
    bytes: await exportable(gateway, path, (await view.open(path)).content).copy(),
  }));
}

function exportable(gateway: Gateway, path: string, content: Content): Content {
  if (!gateway.isLarge(content)) return content;
  throw tooLargeToHold(
    path,
    content.size,
    gateway.limits,
    "Read it in parts, with fs.readBytes(path, { start, end }).",
  );
}
