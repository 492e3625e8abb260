/** Readers look this far into a file for its header, and from its end for its trailer. */
const PEEKED_BYTES = 1024;

/** Whether bytes are a PDF, perhaps after some stray ones. It only peeks. */
export function isPdf(bytes: Uint8Array): boolean {
  const textOf = (part: Uint8Array): string => Buffer.from(part).toString("latin1");
  const header = textOf(bytes.subarray(0, PEEKED_BYTES)).search(/%PDF-\d/);
  return header === 0 || (header > 0 && /%%EOF\s*$/.test(textOf(bytes.subarray(-PEEKED_BYTES))));
}
