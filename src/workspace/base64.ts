/** Node's decoder skips what it doesn't know, which would make a damaged file without a word. */
export function fromBase64(text: string, subject: string): Uint8Array {
  const compact = text.replace(/\s+/g, "").replace(/==?$/, "");
  const stray = /[^\w+/-]/.exec(compact)?.[0];
  if (stray !== undefined) throw new Error(`${subject} is not base64: it holds ${JSON.stringify(stray)}`);
  if (compact.length % 4 === 1) throw new Error(`${subject} is not base64: it ends part-way through a byte`);
  return Buffer.from(compact, "base64");
}
