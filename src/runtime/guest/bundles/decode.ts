import { service } from "./host.js";
import { isUtf8Label } from "./values.js";

/** Every WHATWG encoding. Its tables are large, so it is loaded only for text that is not plain UTF-8. */
export function encodings(): typeof import("./web/workbench-encodings.bundle.js") {
  return require("workbench-encodings");
}

/** The text of valid UTF-8, without its byte-order mark. Anything else gives `null`. */
export function plainUtf8(bytes: Uint8Array, label?: string): string | null {
  const text = isUtf8Label(label) ? service("strictUtf8", bytes) : null;
  return text?.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** As the host's `decodeText`. */
export function decodeText(bytes: Uint8Array, options: { encoding?: string } = {}): string {
  return plainUtf8(bytes, options.encoding) ?? encodings().decodeText(bytes, options);
}

/** A file's text, as the verbs would read it. */
export function fileText(bytes: Uint8Array, options: { path: string; encoding?: string; instead: string }): string {
  const text = plainUtf8(bytes, options.encoding);
  return text !== null && !text.includes("\0") ? text : encodings().decodeTextFile(bytes, options);
}
