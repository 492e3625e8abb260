import type { Vfs } from "foundry-workbench";
import type { Workspace } from "foundry-workbench/persistence";

type Folders = Record<string, Array<{ path: string; size: number; mtime: number }>>;

/** Every file by its top folder, and the latest versions. Both have the newest first. */
export async function listingOf(workspace: Workspace, versionCount: number): Promise<object> {
  const versions = await workspace.versions({ limit: versionCount + 1 });
  return {
    folders: await foldersOf(workspace.fs),
    versions: versions.slice(0, versionCount).filter(({ changed }) => changed > 0),
    hasOlder: versions.length > versionCount,
  };
}

async function foldersOf(tree: Vfs): Promise<Folders> {
  const folders: Folders = { "/inbox": [], "/out": [], "/scripts": [] };
  for (const path of await tree.files()) {
    const top = /^\/[^/]+(?=\/)/.exec(path)?.[0] ?? "/";
    const stat = await tree.stat(path);
    folders[top] ??= [];
    if (stat) folders[top].push({ path, size: stat.size, mtime: stat.mtime });
  }
  for (const files of Object.values(folders)) files.sort((a, b) => b.mtime - a.mtime);
  return folders;
}
