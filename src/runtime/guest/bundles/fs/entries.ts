import type { EntryKind, VfsStat } from "../../../../vfs/types.js";

/** The tree has only files and directories. */
class Entry {
  readonly #kind: EntryKind;

  constructor(kind: EntryKind) {
    this.#kind = kind;
  }

  isFile(): boolean {
    return this.#kind === "file";
  }

  isDirectory(): boolean {
    return this.#kind === "dir";
  }
}

for (const kind of ["SymbolicLink", "BlockDevice", "CharacterDevice", "FIFO", "Socket"]) {
  Object.defineProperty(Entry.prototype, `is${kind}`, { value: () => false });
}

export class Dirent extends Entry {
  name: string;
  parentPath: string;
  path: string;

  constructor(name: string, kind: EntryKind, parentPath: string) {
    super(kind);
    this.name = name;
    this.parentPath = parentPath;
    this.path = parentPath;
  }
}

export class Stats extends Entry {
  size: number;
  mode: number;

  /** The tree keeps one time, which stands for all four. */
  constructor({ kind, size, mtime }: VfsStat) {
    super(kind);
    this.size = size;
    this.mode = kind === "dir" ? 0o40755 : 0o100644;
    for (const time of ["atime", "mtime", "ctime", "birthtime"]) {
      Object.assign(this, { [time]: new Date(mtime), [`${time}Ms`]: mtime });
    }
  }
}
