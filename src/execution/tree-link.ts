import { partsOf } from "../environment/create.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { notFound } from "../support/errors.js";
import { Content } from "../vfs/content.js";
import { normalizePath } from "../vfs/paths.js";
import { filePaths, walk } from "../vfs/tree.js";
import type { EnvFs } from "../workspace/env-fs.js";
import { writeFile } from "../workspace/file-operations.js";
import { receive, safeName } from "../workspace/inbox.js";

/** How files move between a browser or sandbox and the tree. All of it goes through the gateway. */
export interface TreeLink {
  fs: EnvFs;
  /** Whether the agent has `view_image`. */
  canView: boolean;
  /** The file at a path, or the files below it. */
  filesAt(path: string): Promise<string[]>;
  /** Writes them all or none. It takes the bytes over. */
  writeAll(files: ReadonlyMap<string, Uint8Array>): Promise<void>;
  /** Puts a file in /inbox under a safe name that replaces nothing, and gives its path. It takes the bytes over. */
  receive(name: string, bytes: Uint8Array): Promise<string>;
}

export function linkTo(env: WorkingEnvironment): TreeLink {
  const { gateway, callbacks } = partsOf(env);
  return {
    fs: env.fs,
    canView: Boolean(callbacks.vision),
    async filesAt(path) {
      const stat = await env.fs.stat(path);
      if (!stat) throw notFound(path);
      return stat.kind === "file" ? [path] : filePaths(await walk(gateway.view, path));
    },
    writeAll: (files) =>
      gateway.transact({ op: "write" }, async (session) => {
        for (const [path, bytes] of files) await writeFile(session, normalizePath(path), Content.owning(bytes));
      }),
    receive: (name, bytes) => receive(gateway, safeName(name), Content.owning(bytes)),
  };
}
