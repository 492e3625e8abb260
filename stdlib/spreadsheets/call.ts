/** One call of a binding. */
export interface Call {
  args: readonly unknown[];
  /** The file that the first argument names. It is missing if that is not a path, or the call only writes. */
  bytes: Uint8Array | undefined;
  cacheCells: number;
}
