import { imageKind } from "../formats/image/kind.js";
import { decoding, openImage, requireDecodable, type TreeFile } from "../formats/image/open.js";
import type * as Api from "./api.js";

/** How much red, green and blue each add to brightness, by Rec. 709. */
const LUMA = [0.2126, 0.7152, 0.0722];

export async function describe([file]: [TreeFile]): ReturnType<typeof Api.describe> {
  const { metadata, width, height } = await openImage(file);
  const { space, channels, hasAlpha, density = null, pages = 1, orientation = 1 } = metadata;
  const identity = { path: file.path, format: imageKind(file.bytes) ?? metadata.format, bytes: file.bytes.length };
  return { ...identity, width, height, space, channels, hasAlpha, density, pages, orientation };
}

export async function stats([file]: [TreeFile]): ReturnType<typeof Api.stats> {
  const opened = await openImage(file);
  // sharp measures a file as it is stored, which for 16 bits or CMYK is not the levels that are shown.
  const shown = opened.metadata.space === "srgb" || opened.metadata.space === "b-w";
  const bytes = shown ? file.bytes : await decoding(file, opened.image.png({ compressionLevel: 0 }).toBuffer());
  const { image } = shown ? opened : await openImage({ path: file.path, bytes });
  const { dominant, isOpaque, ...measured } = await decoding(file, image.stats());
  const rounded = (level: number): number => Math.round(level * 100) / 100;
  const channels = measured.channels.map(({ min, max, mean, stdev }) => ({
    min,
    max,
    mean: rounded(mean),
    stdev: rounded(stdev),
  }));
  const weights = channels.length < 3 ? [1] : LUMA;
  const meanBrightness = rounded(weights.reduce((sum, weight, at) => sum + weight * (channels[at]?.mean ?? 0), 0));
  return { path: file.path, channels, dominant, isOpaque, meanBrightness };
}

export async function check(file: TreeFile): Promise<void> {
  await requireDecodable(file);
}
