interface SizeLimits {
  maxFileBytes: number;
  maxWholeFileBytes: number;
  maxVfsBytes: number;
}

/** A call that holds many files at once may hold this many of the largest. */
const FILES_HELD = 8;

/** The size limits for a call that holds files whole in memory, which a stored tree's own are far too high for. */
export interface HeldLimits {
  file: { name: keyof SizeLimits; bytes: number };
  total: { name: keyof SizeLimits; bytes: number };
}

export function heldLimits({ maxFileBytes, maxWholeFileBytes, maxVfsBytes }: SizeLimits): HeldLimits {
  const lesser = (name: keyof SizeLimits, bytes: number, held: number): HeldLimits["file"] =>
    bytes <= held ? { name, bytes } : { name: "maxWholeFileBytes", bytes: held };
  return {
    file: lesser("maxFileBytes", maxFileBytes, maxWholeFileBytes),
    total: lesser("maxVfsBytes", maxVfsBytes, FILES_HELD * maxWholeFileBytes),
  };
}
