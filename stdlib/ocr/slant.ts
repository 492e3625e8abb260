import type { Grey } from "./grey.js";

const MAX_DEGREES = 10;
const COARSE_STEP = 0.5;
const FINE_STEP = 0.1;
const INK = 150;
/** Columns are sampled to give about this many, which is plenty to find the lines. */
const SAMPLED_COLUMNS = 400;
/** A word or two lines up as well by chance, so an angle must beat none by this much. */
const CLEAR_GAIN = 1.1;

/** The lower edges of ink, as x and y in turn. They line up along baselines and rules. */
function lowerEdges({ width, height, data }: Grey): number[] {
  const step = Math.ceil(width / SAMPLED_COLUMNS);
  const points: number[] = [];
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0, at = y * width; x < width; x += step, at += step) {
      if ((data[at] as number) < INK && (data[at + width] as number) >= INK) points.push(x, y);
    }
  }
  return points;
}

/** How far the lines of text run downhill, in degrees. */
export function slantOf(page: Grey): number {
  const points = lowerEdges(page);
  const alignment = (degrees: number): number => {
    const slope = Math.tan((degrees * Math.PI) / 180);
    const rows = new Float64Array(page.height + page.width);
    for (let at = 0; at < points.length; at += 2) {
      (rows[((points[at + 1] as number) - slope * (points[at] as number) + page.width) >> 1] as number)++;
    }
    return rows.reduce((sum, count) => sum + count * count, 0);
  };
  const best = (centre: number, reach: number, step: number): number => {
    const angles = Array.from({ length: (2 * reach) / step + 1 }, (_, index) => centre - reach + index * step);
    const scores = angles.map(alignment);
    return angles[scores.indexOf(Math.max(...scores))] as number;
  };
  const degrees = best(best(0, MAX_DEGREES, COARSE_STEP), COARSE_STEP, FINE_STEP);
  return alignment(degrees) > CLEAR_GAIN * alignment(0) ? degrees : 0;
}
