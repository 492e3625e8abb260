// How a module reaches a file that is too large to hold. Scripts have none of this, since it names the host's paths.

import type { Content } from "../vfs/content.js";
import { normalizePath } from "../vfs/paths.js";
import { copyToDisk, takenFromDisk } from "../vfs/scratch-file.js";
import { writeFile } from "../workspace/file-operations.js";
import type { CallScope } from "./call-scope.js";
import type { AdapterContext } from "./types.js";

/** False if the file has gone, or the disk has no links. */
function linked(file: string, name: string): Promise<boolean> {
  return process
    .getBuiltinModule("node:fs/promises")
    .link(file, name)
    .then(
      () => true,
      () => false,
    );
}

export function largeFiles(scope: () => CallScope): Pick<AdapterContext, "readStart" | "toDisk" | "fromDisk"> {
  const open = async (path: string): Promise<Content> => {
    const { channel } = scope();
    return channel.shown((await channel.read((reader) => reader.open(normalizePath(path)))).content);
  };
  return {
    readStart: async (path, bytes) => new Uint8Array(await (await open(path)).slice(0, bytes, scope().signal)),
    async toDisk(path, hostFile, { keepIn } = {}) {
      const content = await open(path);
      const kept = keepIn && content.knownHash && `${keepIn}/${content.knownHash}`;
      if (kept && (await linked(kept, hostFile))) return;
      await copyToDisk(content, hostFile, scope().signal);
      if (!kept) return;
      await process
        .getBuiltinModule("node:fs/promises")
        .mkdir(keepIn)
        .catch(() => {});
      await linked(hostFile, kept);
    },
    async fromDisk(hostFile, path) {
      const [target, content] = [normalizePath(path), await takenFromDisk(hostFile)];
      await scope().channel.change("write", (session) => writeFile(session, target, content));
    },
  };
}
