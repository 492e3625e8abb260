import { service } from "../host.js";
import { asBytes } from "../values.js";

export const { Buffer, kMaxLength }: typeof import("node:buffer") = require("buffer/index.js");

/** Below this many characters or bytes, a call out of the context costs more than it saves. */
const NATIVE_FROM = 64;

/** The name of an encoding that the worker should do. The polyfill has no base64url at all. */
function nativeEncoding(label: unknown, length: number): string | undefined {
  if (length < NATIVE_FROM && label !== "base64url") return undefined;
  const name = typeof label === "string" ? label.toLowerCase().replace("-", "") : "utf8";
  return name === "binary" ? "latin1" : /^(utf8|utf16le|latin1|base64(url)?|hex)$/.test(name) ? name : undefined;
}

function encodeNatively(text: unknown, label: unknown): Uint8Array | undefined {
  const encoding = typeof text === "string" && nativeEncoding(label, text.length);
  return encoding ? service("encode", text, encoding) : undefined;
}

const { from, byteLength, isEncoding } = Buffer;
const { toString: toText, write } = Buffer.prototype;

Object.assign(Buffer, {
  from(value: unknown, ...rest: unknown[]): Buffer {
    const bytes = encodeNatively(value, rest[0]);
    return bytes ? Object.setPrototypeOf(bytes, Buffer.prototype) : Reflect.apply(from, Buffer, [value, ...rest]);
  },
  byteLength: (value: string, label?: BufferEncoding) =>
    encodeNatively(value, label)?.length ?? byteLength(value, label),
  isEncoding: (label: string) => label === "base64url" || isEncoding(label),
});

Object.assign(Buffer.prototype, {
  toString(this: Buffer, label?: BufferEncoding, start = 0, end = this.length): string {
    const encoding = nativeEncoding(label, end - start);
    if (!encoding) return toText.call(this, label, start, end);
    return service("decode", this.subarray(Math.max(start, 0), Math.max(end, 0)), encoding);
  },
  // The polyfill builds an array of numbers for the text, which is slow for a long one.
  write(this: Buffer, text: string, ...rest: unknown[]): number {
    const label = typeof rest.at(-1) === "string" ? rest.at(-1) : undefined;
    if (nativeEncoding(label, Number.POSITIVE_INFINITY) !== "utf8") return Reflect.apply(write, this, [text, ...rest]);
    const [offset = 0, length = this.length] = rest.filter((value) => typeof value === "number");
    return new TextEncoder().encodeInto(text, this.subarray(offset, offset + length)).written;
  },
});

export function isUtf8(bytes: unknown): boolean {
  return service("strictUtf8", asBytes(bytes, "the input")) !== null;
}

export function btoa(value: unknown): string {
  const text = `${value}`;
  if (/[\u0100-\uffff]/.test(text)) {
    const message = 'btoa takes only Latin-1 characters. For any text, use Buffer.from(text).toString("base64").';
    throw new DOMException(message, "InvalidCharacterError");
  }
  return Buffer.from(text, "latin1").toString("base64");
}

export function atob(value: unknown): string {
  const padded = `${value}`.replace(/[\t\n\f\r ]/g, "");
  const digits = padded.length % 4 === 0 ? padded.replace(/==?$/, "") : padded;
  if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) {
    throw new DOMException("The string to be decoded is not valid base64.", "InvalidCharacterError");
  }
  return Buffer.from(digits, "base64").toString("latin1");
}
