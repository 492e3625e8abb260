// Files in and out of the tree, for the host.
import { readFile, stat } from "node:fs/promises";
import { mapPaced } from "../support/pace.js";
import { Content } from "../vfs/content.js";
import { normalizePath } from "../vfs/paths.js";
import { MOUNTED, writeFile } from "../workspace/file-operations.js";
import { globFiles } from "../workspace/handle.js";
import type { Workspace } from "../workspace/workspace.js";

/** A file on the host's disk, bytes, or text. */
export type MountSource = string | URL | Uint8Array | { text: string };

export async function mountFiles(workspace: Workspace, files: Array<[string, MountSource]>): Promise<void> {
  const contents: Array<[string, Content]> = [];
  for (const [destination, source] of files) {
    const path = normalizePath(destination);
    contents.push([path, await contentOf(workspace, source, path)]);
  }
  await workspace.transact(MOUNTED.cause, async (session) => {
    for (const [path, content] of contents) await writeFile(session, path, content, MOUNTED.options);
  });
}

async function contentOf({ quota }: Workspace, source: MountSource, path: string): Promise<Content> {
  if (source instanceof Uint8Array) return Content.copyOf(source);
  if (typeof source === "string" || source instanceof URL) {
    const file = await stat(source);
    if (!file.isFile())
      throw new TypeError(`mount takes one file, and ${source} is not one. For a folder, use hostDirectory.`);
    quota.assertFileFits(path, file.size);
    return Content.owning(await readFile(source));
  }
  if (typeof source?.text === "string") return Content.taking(source.text);
  throw new TypeError("mount takes a path on the host, a Uint8Array or { text }");
}

export async function exportFiles(
  { view }: Workspace,
  glob: string,
): Promise<Array<{ path: string; bytes: Uint8Array }>> {
  return mapPaced(await globFiles(view, glob), async (path) => ({
    path,
    bytes: await (await view.open(path)).content.copy(),
  }));
}
