/** What the host gives the engine for one call of a binding. */
export interface Call {
  args: readonly unknown[];
  /** The file that the first argument names. It is missing if that is not a path, or the call only writes. */
  bytes: Uint8Array | undefined;
  cacheCells: number;
}

/** What the engine gives back. The host writes the file, passes on the warnings and returns the result. */
export interface Outcome {
  result: unknown;
  file?: { path: string; bytes: Uint8Array };
  warnings?: string[];
}
