import { asBuffer } from "../../src/support/bytes.js";
import { hasOleStream } from "../formats/opc/kind.js";

/** Room for the long signatures and routing headers that servers put first. */
const PEEKED_BYTES = 32 * 1024;

/** Where the headers start: after a byte-order mark, blank lines and a mailbox's `From ` line. */
export function headersStart(bytes: Uint8Array): number {
  return /^(\xef\xbb\xbf)?\s*(From [^:\s].*\r?\n)?/.exec(asBuffer(bytes).toString("latin1", 0, 1024))?.[0].length ?? 0;
}

/** Whether bytes start with a block of headers, one of which has one of these names. It only peeks. */
export function hasHeader(bytes: Uint8Array, names: string): boolean {
  const start = headersStart(bytes);
  const [block = ""] = asBuffer(bytes)
    .toString("latin1", start, start + PEEKED_BYTES)
    .split(/\n\r?\n/, 1);
  return /^[\w.-]+ ?:/.test(block) && new RegExp(`^(${names}) ?:`, "im").test(block);
}

export function isMsg(bytes: Uint8Array): boolean {
  return hasOleStream(bytes, "__properties_version1.0");
}

/** A memo also starts with From and Subject, so this takes a header that only mail has. */
export function isMail(bytes: Uint8Array): boolean {
  return (hasHeader(bytes, "message-id|mime-version|received") && hasHeader(bytes, "from")) || isMsg(bytes);
}
