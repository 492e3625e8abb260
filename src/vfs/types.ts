export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json | undefined };

export type EntryKind = "file" | "dir";

export interface VfsStat {
  kind: EntryKind;
  size: number;
  /** Milliseconds since the epoch; 0 for a directory. */
  mtime: number;
}

export interface VfsEntry {
  name: string;
  kind: EntryKind;
  size: number;
}

/** A file tree. Any object with these nine methods can back an environment. Paths are absolute. */
export interface Vfs {
  read(path: string): Promise<Uint8Array>;
  /** Makes parent directories, and overwrites a file. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** Recursive. */
  rm(path: string): Promise<void>;
  mkdir(path: string): Promise<void>;
  exists(path: string): Promise<boolean>;
  stat(path: string): Promise<VfsStat | null>;
  /** Immediate children, directories first. */
  list(path: string): Promise<VfsEntry[]>;
  /** Every file's path, sorted. */
  files(): Promise<string[]>;
  totalSize(): Promise<number>;
}

export type Access = "write" | "read" | "none";

/** A whole tree as JSON, bookkeeping included. */
export interface Snapshot {
  version: 1;
  dirs: string[];
  /** `data` is base64. */
  files: Array<{ path: string; data: string; mtime: number }>;
}
