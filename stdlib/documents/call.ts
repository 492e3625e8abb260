/** The files that a call's arguments name, by the path as it was given. */
export type Inputs = ReadonlyMap<string, Uint8Array>;

/** What an engine hands back to the host. */
export interface Outcome<Result> {
  result: Result;
  writes?: Array<[path: string, bytes: Uint8Array]>;
  /** For the model, beside the result. */
  warnings?: string[];
}

export function input(inputs: Inputs, path: string): Uint8Array {
  return inputs.get(path) ?? new Uint8Array();
}

/** The outcome of a call that writes one file and returns its path. */
export function written(path: string, bytes: Uint8Array, warnings: Iterable<string> = []): Outcome<string> {
  return { result: path, writes: [[path, bytes]], warnings: [...warnings] };
}
