/**
 * A value travels as a flat list of tokens, cut into parts that each take a millisecond or so to write or read. That
 * is what `structuredClone` and `v8.serialize` can't do: they block for the whole value, and build it in their own
 * realm.
 *
 * A part is bytes, a JSON array of tokens, or `RAW_TEXT` followed by a string.
 */
export type WirePart = string | Uint8Array;

export const RAW_TEXT = "'";

/** Strings, finite numbers, booleans and null stand for themselves. A container's members follow its marker. */
export type WireToken = string | number | boolean | null | Marker;

export type Marker =
  | [kind: "undefined"]
  | [kind: "number" | "bigint", text: string]
  | [kind: "date", time: number | null]
  | [kind: "regexp", source: string, flags: string]
  | [kind: "error", name: string, message: string, code: string | number | null]
  /** A typed array other than `Uint8Array`, a `DataView` or an `ArrayBuffer`. Its bytes follow. */
  | [kind: "binary", type: string]
  /** `text` is a long string in pieces. `entries` is an object as keys and values in turn, as is `map`. */
  | [kind: "array" | "set" | "map" | "entries" | "text", members: number]
  /** A `Sealed` value. Its parts follow, as they are. */
  | [kind: "sealed", parts: number]
  /** An object with these keys, or with those of the nth list of keys so far. */
  | [kind: "object", keys: string[] | number]
  /** The nth container so far. */
  | [kind: "again", index: number];

/** A value still in its parts. The host passes it on without building it, and an offload process gets the value. */
export class Sealed {
  readonly parts: Iterable<WirePart>;

  constructor(parts: Iterable<WirePart>) {
    this.parts = parts;
  }
}

/** An adapter result of the form `{ $json: bytes }` reaches the script as the value that those UTF-8 bytes spell. */
export const JSON_RESULT = "$json";
