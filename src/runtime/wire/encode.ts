import { type Marker, RAW_TEXT, Sealed, type WirePart, type WireToken } from "./tokens.js";

/** Roughly the characters in one part. */
const PART_SIZE = 128 * 1024;
const TOKEN_SIZE = 32;
/** Beyond this an object is a dictionary, whose keys are not worth remembering. */
const MAX_SHAPE_KEYS = 256;

/** Thrown for what can't be copied. `path` leads to it from the root. */
export class Uncopyable extends TypeError {
  readonly value: unknown;
  readonly path: Array<string | number>;

  constructor(value: unknown, path: Array<string | number>) {
    super(`${kindInWords(value)} can't be copied: pass plain data`);
    this.value = value;
    this.path = path;
  }
}

interface Container {
  members: ArrayLike<unknown>;
  keys: string[] | undefined;
  next: number;
}

/** The parts of a value. With `plainOnly`, a class instance is refused; otherwise its own fields are copied. */
export function* wireParts(root: unknown, plainOnly = false): Generator<WirePart, void> {
  const open: Container[] = [{ members: [root], keys: undefined, next: 0 }];
  const seen = new Map<object, number>();
  const shapes = new Map<string, number>();
  /** Records in a row have the same keys, which is quicker to see than to spell them. */
  let latest: { keys: string[]; marker: Marker } | undefined;
  let tokens: WireToken[] = [];
  let size = 0;

  const flush = (): string => {
    const part = JSON.stringify(tokens);
    tokens = [];
    size = 0;
    return part;
  };
  const enter = (value: object, marker: Marker, members: ArrayLike<unknown>, keys?: string[]): Marker => {
    seen.set(value, seen.size);
    open.push({ members, keys, next: 0 });
    return marker;
  };
  const refuse = (value: unknown, inside: Uncopyable["path"] = []): never => {
    throw new Uncopyable(value, [...open.slice(1).map(({ keys, next }) => keys?.[next - 1] ?? next - 1), ...inside]);
  };
  const partsOf = ({ parts }: Sealed): WirePart[] => {
    try {
      return [...parts];
    } catch (error) {
      if (error instanceof Uncopyable) refuse(error.value, error.path);
      throw error;
    }
  };
  const enterObject = (value: object): Marker => {
    const keys = Object.keys(value);
    if (latest && sameKeys(keys, latest.keys)) return enter(value, latest.marker, membersOf(value, keys), latest.keys);
    const signature = keys.length > MAX_SHAPE_KEYS ? undefined : JSON.stringify(keys);
    if (signature === undefined || signature.length > PART_SIZE) {
      return enter(value, ["entries", keys.length * 2], Object.entries(value).flat());
    }
    const shape = shapes.get(signature);
    latest = { keys, marker: ["object", shape ?? shapes.size] };
    if (shape === undefined) {
      shapes.set(signature, shapes.size);
      size += signature.length;
    }
    return enter(value, ["object", shape ?? keys], membersOf(value, keys), keys);
  };
  const markerOf = (value: object): Marker => {
    const index = seen.get(value);
    if (index !== undefined) return ["again", index];
    if (Array.isArray(value)) return enter(value, ["array", value.length], value);
    if (isPlain(value)) return enterObject(value);
    const type = typeOf(value);
    if (type === "Date") return ["date", (value as Date).getTime()];
    if (type === "RegExp") return ["regexp", (value as RegExp).source, (value as RegExp).flags];
    if (type === "Error" || type === "DOMException") return errorMarker(value as Error);
    if (type === "Set" || type === "Map") {
      const members = type === "Set" ? [...(value as Set<unknown>)] : [...(value as Map<unknown, unknown>)].flat();
      return enter(value, [type === "Set" ? "set" : "map", members.length], members);
    }
    return plainOnly || type !== "Object" ? refuse(value) : enterObject(value);
  };

  while (open.length > 0) {
    const top = open[open.length - 1] as Container;
    if (top.next >= top.members.length) {
      open.pop();
      continue;
    }
    const value = top.members[top.next++];
    size += TOKEN_SIZE;
    if (typeof value === "string" && value.length > PART_SIZE) {
      tokens.push(["text", Math.ceil(value.length / PART_SIZE)]);
      yield flush();
      yield* piecesOf(value);
    } else if (typeof value === "string") {
      tokens.push(value);
      size += value.length;
    } else if (typeof value === "function" || typeof value === "symbol") {
      refuse(value);
    } else if (typeof value !== "object" || value === null) {
      tokens.push(primitiveToken(value as number | bigint | boolean | null | undefined));
    } else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
      if (typeOf(value) !== "Uint8Array") tokens.push(["binary", typeOf(value)]);
      if (tokens.length > 0) yield flush();
      yield ArrayBuffer.isView(value)
        ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
        : new Uint8Array(value);
    } else if (value instanceof Sealed) {
      const parts = partsOf(value);
      tokens.push(["sealed", parts.length]);
      yield flush();
      yield* parts;
    } else {
      tokens.push(markerOf(value));
    }
    if (size > PART_SIZE) yield flush();
  }
  if (tokens.length > 0) yield flush();
}

function sameKeys(keys: string[], others: string[]): boolean {
  return keys.length === others.length && keys.every((key, at) => key === others[at]);
}

function membersOf(value: object, keys: string[]): unknown[] {
  const members = Object.values(value);
  // A getter may have removed a key.
  return members.length === keys.length ? members : keys.map((key) => (value as Record<string, unknown>)[key]);
}

function* piecesOf(text: string): Generator<WirePart, void> {
  for (let at = 0; at < text.length; at += PART_SIZE) {
    const piece = text.slice(at, at + PART_SIZE);
    // Half of a surrogate pair survives UTF-8 only as a JSON escape.
    yield piece.isWellFormed() ? RAW_TEXT + piece : JSON.stringify([piece]);
  }
}

function primitiveToken(value: number | bigint | boolean | null | undefined): WireToken {
  if (value === undefined) return ["undefined"];
  if (typeof value === "bigint") return ["bigint", String(value)];
  if (typeof value !== "number") return value;
  if (Object.is(value, -0)) return ["number", "-0"];
  return Number.isFinite(value) ? value : ["number", String(value)];
}

function errorMarker({ name, message, code }: Error & { code?: unknown }): Marker {
  const kept = typeof code === "string" || typeof code === "number" ? code : null;
  return ["error", String(name), String(message).slice(0, PART_SIZE), kept];
}

/** By tag and by depth of prototype, not by `instanceof`, so that both hold for a value of another realm. */
function typeOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype || Object.getPrototypeOf(prototype) === null;
}

/** "a function", "an instance of Workbook". */
export function kindInWords(value: unknown): string {
  if (typeof value !== "object" || value === null) return `a ${typeof value}`;
  return `an instance of ${value.constructor?.name || "a class"}`;
}
