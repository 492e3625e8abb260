import type { VfsEntry, VfsStat } from "../vfs/types.js";
import type { Limits } from "./limits.js";

/** From the byte at `start` to the one before `end`, or to the end of the file. */
export interface FileRange {
  start?: number;
  end?: number;
}

/** The tree through the gateway: `env.fs` for the host, `fs` for an adapter, and `env:fs` for a script. */
export interface EnvFs {
  readonly limits: Readonly<Limits>;
  /** Text, by the byte-order mark, else `encoding`, else UTF-8. A binary file throws. */
  readFile(path: string, options?: string | { encoding?: string | undefined }): Promise<string>;
  /** All of a file, or a range of one of any size. */
  readBytes(path: string, range?: FileRange): Promise<Uint8Array>;
  /** Makes parent directories. */
  writeFile(path: string, data: string | Uint8Array): Promise<void>;
  appendFile(path: string, data: string | Uint8Array): Promise<void>;
  readdir(path: string): Promise<VfsEntry[]>;
  /** Matching files, sorted. */
  glob(pattern: string): Promise<string[]>;
  stat(path: string): Promise<VfsStat | null>;
  exists(path: string): Promise<boolean>;
  mkdir(path: string): Promise<void>;
  /** Recursive. */
  rm(path: string): Promise<void>;
  /** `to` is the full new path. */
  mv(from: string, to: string): Promise<void>;
  cp(from: string, to: string): Promise<void>;
}
