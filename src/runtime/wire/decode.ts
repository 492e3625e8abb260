import { type Marker, RAW_TEXT, Sealed, type WirePart, type WireToken } from "./tokens.js";

const VIEWS: Record<string, new (buffer: ArrayBuffer) => unknown> = {
  DataView,
  Int8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};
const ERRORS: Record<string, ErrorConstructor> = { TypeError, RangeError, SyntaxError };
/** Parsing a bigint takes more than linear time. */
const MAX_BIGINT_DIGITS = 10_000;

const BYTES_PER_VALUE = 32;
/** The most values in one call's arguments, which have to be held as objects: room for 500,000 records of ten. */
export const MAX_CALL_VALUES = 6_000_000;

export interface DecodeOptions {
  /** It throws once it has read more values. */
  maxValues?: number;
  /**
   * It builds a `Sealed` value, which otherwise stays a plain list of its parts. So what a script seals unasked can't
   * look like one thing to a module and like another to its engine.
   */
  unseals?: boolean;
}

interface Container {
  kind: Marker[0];
  value: unknown;
  size: number;
  filled: number;
  keys: string[] | undefined;
  /** The key that awaits its value, or the type that awaits its bytes. */
  held: unknown;
  index: number;
  weightBefore: number;
}

/** Builds one value from its parts, in this realm. The parts may come from a script, so nothing in them is trusted. */
export class Decoder {
  /** The whole value, once `done`. */
  value: unknown;
  done = false;
  /** How many values it has read. One that appears again counts again, as it would to code that walks the whole. */
  #count = 0;
  /** The same, with long strings and bytes counting for more. */
  #weight = 0;
  /** Of each finished container, by its place in `#seen`. */
  readonly #weights: number[] = [];
  readonly #open: Container[] = [];
  readonly #seen: unknown[] = [];
  readonly #shapes: string[][] = [];
  readonly #options: DecodeOptions;

  constructor(options: DecodeOptions = {}) {
    this.#options = options;
  }

  /** Takes over a part's bytes, which must fill their buffer. */
  push(part: WirePart): void {
    if (this.#open.at(-1)?.kind === "sealed") {
      this.#tally(part);
      this.#add(part);
    } else this.#readPart(part);
    const { maxValues = Number.POSITIVE_INFINITY } = this.#options;
    if (this.#count <= maxValues) return;
    const most = maxValues.toLocaleString("en");
    throw new RangeError(`one call can carry at most ${most} values. Split the data, or write it to a file.`);
  }

  #readPart(part: WirePart): void {
    if (typeof part !== "string" || part[0] === RAW_TEXT) {
      this.#tally(part);
      this.#add(typeof part === "string" ? part.slice(1) : part);
      return;
    }
    const tokens: WireToken[] = JSON.parse(part);
    if (!Array.isArray(tokens)) throw malformed();
    for (const token of tokens) {
      this.#tally(token);
      if (typeof token === "object" && token !== null) this.#read(token);
      else this.#add(token);
    }
  }

  #tally(token: WireToken | WirePart): void {
    this.#count++;
    this.#weight += typeof token === "string" || token instanceof Uint8Array ? 1 + token.length / BYTES_PER_VALUE : 1;
  }

  #repeat(index: number): void {
    const weight = this.#weights[index] ?? 0;
    this.#count += weight;
    this.#weight += weight;
    this.#add(this.#seen[index]);
  }

  #read(marker: Marker): void {
    if (marker[0] === "object") {
      const keys = typeof marker[1] === "number" ? this.#shapes[marker[1]] : marker[1];
      if (!Array.isArray(keys)) throw malformed();
      if (keys === marker[1]) this.#shapes.push(keys);
      this.#enter("object", {}, keys.length, keys);
    } else if (marker[0] === "array") this.#enter("array", [], marker[1]);
    else if (marker[0] === "entries") this.#enter("entries", {}, marker[1]);
    else if (marker[0] === "map") this.#enter("map", new Map(), marker[1]);
    else if (marker[0] === "set") this.#enter("set", new Set(), marker[1]);
    else if (marker[0] === "text") this.#enter("text", "", marker[1]);
    else if (marker[0] === "sealed") this.#enter("sealed", [], marker[1]);
    else if (marker[0] === "binary") this.#enter("binary", marker[1], 1);
    else if (marker[0] === "again") this.#repeat(Number(marker[1]));
    else this.#add(leafOf(marker));
  }

  #enter(kind: Marker[0], value: unknown, size: number, keys?: string[]): void {
    const index = kind === "text" || kind === "binary" || kind === "sealed" ? -1 : this.#seen.push(value) - 1;
    if (index >= 0) this.#weights.push(0);
    if (size === 0) this.#add(value);
    else this.#open.push({ kind, value, size, filled: 0, keys, held: undefined, index, weightBefore: this.#weight });
  }

  #add(member: unknown): void {
    let value = member;
    for (const open = this.#open; open.length > 0; open.pop()) {
      const top = open[open.length - 1] as Container;
      fill(top, value);
      if (++top.filled < top.size) return;
      value = top.value;
      if (top.kind === "sealed" && this.#options.unseals)
        value = decode(value as WirePart[], { maxValues: MAX_CALL_VALUES });
      if (top.index >= 0) this.#weights[top.index] = this.#weight - top.weightBefore;
    }
    if (this.done) throw malformed();
    this.value = value;
    this.done = true;
  }
}

/** What a sealed value came as, to be passed on. */
export function resealed(parts: unknown[]): Sealed {
  const isPart = (part: unknown): part is WirePart =>
    part instanceof Uint8Array || (typeof part === "string" && part !== "");
  if (!parts.every(isPart)) throw malformed();
  return new Sealed(parts);
}

export function decode(parts: Iterable<WirePart>, options?: DecodeOptions): unknown {
  const decoder = new Decoder(options);
  for (const part of parts) decoder.push(part);
  if (!decoder.done) throw malformed();
  return decoder.value;
}

function fill(container: Container, member: unknown): void {
  const { kind, value, filled } = container;
  if (kind === "array" || kind === "sealed") (value as unknown[]).push(member);
  else if (kind === "object") assign(value, container.keys?.[filled], member);
  else if (kind === "set") (value as Set<unknown>).add(member);
  else if (kind === "text" && typeof member === "string") container.value = (value as string) + member;
  else if (kind === "binary" && member instanceof Uint8Array) container.value = viewOf(String(value), member);
  else if (filled % 2 === 0) container.held = member;
  else if (kind === "map") (value as Map<unknown, unknown>).set(container.held, member);
  else assign(value, container.held, member);
}

function assign(target: unknown, key: unknown, value: unknown): void {
  if (typeof key !== "string") throw malformed();
  if (key !== "__proto__") (target as Record<string, unknown>)[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

function viewOf(type: string, bytes: Uint8Array): unknown {
  const View = Object.hasOwn(VIEWS, type) ? VIEWS[type] : undefined;
  return View ? new View(bytes.buffer as ArrayBuffer) : bytes.buffer;
}

function leafOf(marker: Marker): unknown {
  switch (marker[0]) {
    case "undefined":
      return undefined;
    case "number":
      return Number(marker[1]);
    case "bigint":
      if (String(marker[1]).length <= MAX_BIGINT_DIGITS) return BigInt(marker[1]);
      throw new RangeError(`a bigint of more than ${MAX_BIGINT_DIGITS} digits can't be copied: pass it as a string`);
    case "date":
      return new Date(marker[1] ?? Number.NaN);
    case "regexp":
      return new RegExp(marker[1], marker[2]);
    case "error": {
      const [, name, message, code] = marker;
      const error = new ((Object.hasOwn(ERRORS, name) && ERRORS[name]) || Error)(message);
      if (error.name !== name)
        Object.defineProperty(error, "name", { value: name, writable: true, configurable: true });
      return code === null ? error : Object.assign(error, { code });
    }
    default:
      throw malformed();
  }
}

function malformed(): Error {
  return new Error("the data was malformed, perhaps because the script altered a built-in");
}
