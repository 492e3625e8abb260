import sharp from "sharp";

export const RED = [255, 0, 0];
export const BLUE = [0, 0, 255];
export const WHITE = [255, 255, 255];

export function plain(width: number, height: number, background = "white") {
  return sharp({ create: { width, height, channels: 3, background } });
}

/** Red on the left and blue on the right. */
export async function halves(width = 120, height = 80) {
  const left = { input: { create: { width: width / 2, height, channels: 3, background: "red" } }, left: 0, top: 0 };
  return sharp(await plain(width, height, "blue").composite([left]).removeAlpha().png().toBuffer());
}

/** An image's size and colours. Levels near 0 or 255 are taken as those, to see past lossy compression. */
export async function pixels(bytes: Uint8Array) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const snap = (level) => (level < 25 ? 0 : level > 230 ? 255 : level);
  const colourAt = (offset) => Array.from(data.subarray(offset, offset + 3), snap);
  const count = (colour: number[]) => {
    let found = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 0 && colour.every((level, channel) => snap(data[at + channel]) === level)) found++;
    }
    return found;
  };
  return {
    size: [info.width, info.height],
    at: (x: number, y: number) => colourAt(4 * (y * info.width + x)),
    alphaAt: (x: number, y: number) => data[4 * (y * info.width + x) + 3],
    count,
  };
}
