/** What the host hands to an engine beside a call's arguments. */
export interface Inputs {
  /** The files that the arguments name, by the path as it was given. */
  files: ReadonlyMap<string, Uint8Array>;
  /** Whether a note may point to `env:ocr`. */
  hasOcr: boolean;
}

/** What an engine hands back to the host. */
export interface Outcome<Result> {
  result: Result;
  writes?: Array<[path: string, bytes: Uint8Array]>;
  /** For the model, beside the result. */
  warnings?: string[];
}

export function input(inputs: Inputs, path: string): Uint8Array {
  return inputs.files.get(path) ?? new Uint8Array();
}

/** The outcome of a call that writes one file and returns its path. */
export function written(path: string, bytes: Uint8Array, warnings: Iterable<string> = []): Outcome<string> {
  return { result: path, writes: [[path, bytes]], warnings: [...warnings] };
}
