/** What the host tells the engine beside a call's arguments. */
export interface Settings {
  cacheCells: number;
  maxFileBytes: number;
}

/** One call of a binding. */
export interface Call extends Settings {
  args: readonly unknown[];
  /** The file that the first argument names. It is empty if that is not a path, or the call only writes. */
  bytes: Uint8Array;
}

/** A file to open, with the tree's limit on its size. */
export type Source = Pick<Call, "bytes" | "maxFileBytes">;
