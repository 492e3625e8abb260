import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { sumBy } from "../../src/support/lists.js";
import { pace } from "../../src/support/pace.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { EnvLimitError } from "../../src/workspace/limits.js";
import type { FetchCall } from "./arguments.js";

/** In pieces, so that a large file is never copied to join it to its neighbours. */
export interface Body {
  pieces: Uint8Array[];
  size: number;
  type: string;
}

const BYTES = "application/octet-stream";

/** As `Buffer.concat`, which would hold the host's thread for the whole of a large body. */
export async function concatPaced(pieces: readonly Uint8Array[]): Promise<Buffer<ArrayBuffer>> {
  const whole = Buffer.alloc(sumBy(pieces, ({ length }) => length));
  let at = 0;
  for (const piece of pieces) {
    await pace();
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** A name inside quotes in a part's header, escaped as browsers do. */
function quoted(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

/** What a call sends, if anything. It is refused as soon as it passes the limit. */
export async function requestBodyOf(call: FetchCall, fs: EnvFs, maxUploadBytes: number): Promise<Body | undefined> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  function add(data: string | Uint8Array): void {
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    size += bytes.length;
    pieces.push(bytes);
    if (size <= maxUploadBytes) return;
    const message = `the request's body is over ${maxUploadBytes} bytes (maxUploadBytes). Send less at a time.`;
    throw new EnvLimitError(message, "maxUploadBytes");
  }
  function last(data: string | Uint8Array, type: string): Body {
    add(data);
    return { pieces, size, type };
  }

  const { body, json, bodyPath, form, multipart } = call;
  if (body !== undefined) return last(body, typeof body === "string" ? "text/plain;charset=UTF-8" : BYTES);
  if (json !== undefined) return last(JSON.stringify(json), "application/json");
  if (bodyPath !== undefined) return last(await fs.readBytes(bodyPath), BYTES);
  if (form) {
    const pairs = Object.entries(form).flatMap(([name, values]) =>
      [values].flat().map((value): [string, string] => [name, String(value)]),
    );
    return last(String(new URLSearchParams(pairs)), "application/x-www-form-urlencoded");
  }
  if (!multipart) return undefined;
  const boundary = `workbench-${randomUUID()}`;
  for (const { name, value, path, filename = path && posix.basename(path), contentType = path && BYTES } of multipart) {
    const file = filename === undefined ? "" : `; filename=${quoted(filename)}`;
    const type = contentType ? `Content-Type: ${contentType}\r\n` : "";
    add(`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n${type}\r\n`);
    add(path === undefined ? String(value) : await fs.readBytes(path));
    add("\r\n");
  }
  return last(`--${boundary}--\r\n`, `multipart/form-data; boundary=${boundary}`);
}
