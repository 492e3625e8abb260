/** 160 MB of pixels: an A4 page at 600 to the inch. */
const MAX_PIXELS = 40_000_000;
/** Tesseract takes no side of over 32,767 pixels. */
const MAX_SIDE = 30_000;

/** Pixels to the point for a page of this many points: `scale`, lowered to meet `maxWidth` and to fit in memory. */
export function fittedScale(
  { width, height }: { width: number; height: number },
  { scale = 1, maxWidth = MAX_SIDE } = {},
): number {
  const most = Math.min(Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  return Math.min(scale, maxWidth / width, most);
}
