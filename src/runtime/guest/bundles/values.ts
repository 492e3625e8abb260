import { clip } from "../../../support/wording.js";
import { service } from "./host.js";

/** A wrong argument, in a few words. A promise is the commonest, so it comes with its cure. */
function described(value: unknown): string {
  if (value instanceof Promise) return "a Promise (is an `await` missing?)";
  if (typeof value === "string") return JSON.stringify(clip(value, 60));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : ArrayBuffer.isView(value) ? "bytes" : "an object";
}

export function wrongType(what: string, expected: string, value: unknown, advice = ""): TypeError {
  const error = new TypeError(`${what} must be ${expected}, got ${described(value)}${advice && `. ${advice}`}`);
  return Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

export function asText(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  const advice = ArrayBuffer.isView(value) ? 'Read the file as text: readFile(path, "utf8").' : "";
  throw wrongType(what, "a string", value, advice);
}

export function lines(text: string): string[] {
  const found = asText(text, "the text").split(/\r\n|\n|\r/);
  if (found.at(-1) === "") found.pop();
  return found;
}

/** A plain view of any kind of binary data, or of text in one of Buffer's encodings. */
export function asBytes(data: unknown, what: string, encoding?: string | null): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (typeof data === "string") {
    return isUtf8Label(encoding) ? service("encode", data, "utf8") : Buffer.from(data, encoding as BufferEncoding);
  }
  const plain = typeof data === "object" && data !== null && !(data instanceof Promise);
  throw wrongType(what, "a string or bytes", data, plain ? "Make text of it first, as with JSON.stringify." : "");
}

/** No label means UTF-8 too. */
export function isUtf8Label(label: string | null | undefined): boolean {
  return label == null || /^utf-?8$/i.test(label);
}

/** The `encoding` of an argument that is either that or an object of options. */
export function encodingOf(options: unknown): string | undefined {
  return (typeof options === "string" ? options : (options as { encoding?: string } | null)?.encoding) ?? undefined;
}

/** The callback form of a synchronous function. */
export function withCallback(run: (...args: never[]) => unknown): (...args: unknown[]) => void {
  return (...args) => {
    const callback = args.pop();
    if (typeof callback !== "function") {
      const advice = 'Use the Sync form of this call, or for files `await` the one from "node:fs/promises".';
      throw wrongType("the last argument", "a callback", callback, advice);
    }
    let outcome: unknown[];
    try {
      outcome = [null, run(...(args as never[]))];
    } catch (error) {
      outcome = [error];
    }
    queueMicrotask(() => callback(...outcome));
  };
}
