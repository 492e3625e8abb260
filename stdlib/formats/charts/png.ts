import { loadSharp, requireGlyphs } from "../image/raster.js";
import type { Drawing } from "./shapes.js";
import { chartSvg } from "./svg.js";

/** Pixels in the PNG for each of the drawing's, which keeps it sharp in print and on dense screens. */
const PNG_SCALE = 2;

/**
 * A drawing as a PNG. For engines only.
 *
 * @throws {MissingGlyphError}
 */
export async function chartPng(drawing: Drawing): Promise<Uint8Array> {
  for (const shape of drawing.shapes) if (shape.kind === "text") await requireGlyphs(shape.text);
  const sharp = await loadSharp({ text: true });
  // Our own SVG can be trusted past the XML parser's limits, which very many points would meet.
  return sharp(Buffer.from(chartSvg(drawing)), { density: 72 * PNG_SCALE, unlimited: true })
    .removeAlpha()
    .withDensity(96 * PNG_SCALE)
    .png()
    .toBuffer();
}
