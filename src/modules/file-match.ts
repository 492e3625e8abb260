import { extname } from "../vfs/paths.js";
import type { FileMatch } from "./types.js";

/** The candidate whose claim on a file is strongest, or the first of equals. */
export function bestMatch<Candidate>(
  candidates: Iterable<Candidate>,
  claimOf: (candidate: Candidate) => FileMatch | undefined,
  file: { path: string; bytes: Uint8Array },
): Candidate | undefined {
  let best: { candidate?: Candidate; strength: number } = { strength: 0 };
  for (const candidate of candidates) {
    const strength = strengthOf(claimOf(candidate) ?? {}, file.path, file.bytes);
    if (strength > best.strength) best = { candidate, strength };
  }
  return best.candidate;
}

function strengthOf({ detect, magic = [], extensions = [] }: FileMatch, path: string, bytes: Uint8Array): number {
  const byMagic = magic.some((mark) => hasBytes(bytes, mark.bytes, mark.offset));
  const byName = extensions.some((extension) => extension.toLowerCase() === extname(path).toLowerCase());
  return (detect?.(bytes) ? 4 : 0) + (byMagic ? 2 : 0) + (byName ? 1 : 0);
}

export function hasBytes(bytes: Uint8Array, mark: ArrayLike<number> | string, offset = 0): boolean {
  const wanted = typeof mark === "string" ? Buffer.from(mark, "latin1") : Array.from(mark);
  return wanted.length > 0 && wanted.every((byte, index) => bytes[offset + index] === byte);
}
