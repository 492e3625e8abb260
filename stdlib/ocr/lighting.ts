import { type Grey, greyOf, imageOf } from "./grey.js";

/** The paper's shade is taken in this many squares along the longer side: far larger than a letter or a banner. */
const SQUARES = 20;
const LEAST_SQUARE = 48;
/** Below this, an area is dark in itself, and brightening it would only bring out noise. */
const DARKEST_PAPER = 64;

/** Most pixels are background, so the text pulls the mean to its own side of the median. */
function isLightOnDark({ data }: Grey): boolean {
  const counts = new Float64Array(256);
  for (let at = 0; at < data.length; at++) (counts[data[at] as number] as number)++;
  const mean = counts.reduce((sum, count, level) => sum + count * level, 0) / data.length;
  let median = 0;
  for (let seen = counts[0] as number; seen < data.length / 2; ) seen += counts[++median] as number;
  return median < DARKEST_PAPER && mean > median && mean < 1.5 * DARKEST_PAPER;
}

/** The lightest shade in and around each square. */
function paperShades({ width, height, data }: Grey): Grey {
  const side = Math.max(LEAST_SQUARE, Math.ceil(Math.max(width, height) / SQUARES));
  const [across, down] = [Math.ceil(width / side), Math.ceil(height / side)];
  const lightest = new Uint8Array(across * down);
  for (let y = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2) {
      const square = Math.floor(y / side) * across + Math.floor(x / side);
      lightest[square] = Math.max(lightest[square] as number, data[y * width + x] as number);
    }
  }
  const around = (_: number, square: number): number => {
    const x = square % across;
    const columns = [Math.max(0, x - 1), x, Math.min(across - 1, x + 1)];
    const shades = [-across, 0, across].flatMap((row) =>
      columns.map((column) => lightest[square - x + row + column] ?? 0),
    );
    return Math.max(DARKEST_PAPER, ...shades);
  };
  return { width: across, height: down, data: lightest.map(around) };
}

/** Dark text on evenly white paper. Tesseract has one threshold for a page, and so loses what is in a shadow. */
export async function evenlyLit(given: Grey): Promise<Grey> {
  const page = isLightOnDark(given) ? { ...given, data: given.data.map((level) => 255 - level) } : given;
  const { width, height, data } = page;
  const paper = await greyOf(
    (await imageOf(paperShades(page))).resize(width, height, { fit: "fill", kernel: "linear" }),
  );
  const lit = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++)
    lit[at] = Math.min(255, (255 * (data[at] as number)) / (paper.data[at] as number));
  return { width, height, data: lit };
}
