/** What the host hands to an engine beside a call's arguments. */
export interface Inputs {
  /** The files that the arguments name, by the path as it was given. */
  files: ReadonlyMap<string, Uint8Array>;
  /** Whether a note may point to `env:ocr`. */
  hasOcr: boolean;
}

export function input(inputs: Inputs, path: string): Uint8Array {
  return inputs.files.get(path) ?? new Uint8Array();
}

/** A file to open, with the host's limit on its size. */
export interface Source {
  bytes: Uint8Array;
  maxFileBytes: number;
}
