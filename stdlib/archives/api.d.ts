export type Format = "zip" | "tar" | "tgz";

export interface Entry {
  /** With `/` between folders, and none at the end. */
  name: string;
  /** Once expanded. */
  bytes: number;
  directory: boolean;
  /** A link, device or pipe, which can't be extracted. */
  link?: true;
}

export interface Summary {
  path: string;
  format: Format;
  bytes: number;
  entries: number;
  files: number;
  directories: number;
  uncompressedBytes: number;
  /** The first 12 entries. */
  sample: Entry[];
  encrypted?: true;
  note?: string;
}

export interface ReadOptions {
  /** For a zip whose names come out garbled: "shift_jis", "gbk", "ibm866" and so on. */
  encoding?: string;
}

export function describe(path: string, options?: ReadOptions): Promise<Summary>;

/** Every entry, in stored order. */
export function list(path: string, options?: ReadOptions): Promise<Entry[]>;

/**
 * Extracts all of the chosen files or none, and returns their paths. `include` and `exclude` are globs over entry
 * names, in any letter case, such as "reports/*.{csv,xlsx}". It throws if a different file of the same name is
 * in `dir`, unless `overwrite` is true.
 */
export function extract(
  path: string,
  dir: string,
  options?: ReadOptions & { include?: string; exclude?: string; overwrite?: boolean },
): Promise<string[]>;

/**
 * Packs what is in `dir`, or the files in it that `glob` matches. The format follows the extension of `output`.
 * `password` encrypts a zip with AES-256.
 */
export function create(
  dir: string,
  output: string,
  options?: { glob?: string; format?: Format; password?: string },
): Promise<Summary>;
