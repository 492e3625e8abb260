// Tesseract takes a ruled table or a filled header for a picture, drops its words, and still reports high confidence.
import type { Grey } from "./grey.js";

/** A way through the pixels: `count` lines that are `gap` apart, each of `length` pixels that are `step` apart. */
interface Direction {
  count: number;
  gap: number;
  length: number;
  step: number;
}

type Run = [start: number, end: number];

// In pixels, at about 3 to the point.
/** Longer than any stroke of a letter that is as thin as a rule. */
const LEAST_RULE = 100;
const THICKEST_RULE = 8;
/** The tallest text that is looked for inside a filled bar. */
const TALLEST_TEXT = 110;
/** Longer than any stroke of a heading. */
const LEAST_BAR = 240;

const RULE_INK = 190;
const BAR_INK = 128;
/** At least this much of a bar shows between its letters. Less is the paper between two bars. */
const LEAST_FILL = 0.2;

/** The stretches of a line whose values are below a level. */
function runsBelow(data: Uint8Array, level: number, { gap, length, step }: Direction, line: number): Run[] {
  const runs: Run[] = [];
  let start = -1;
  for (let at = 0; at <= length; at++) {
    const below = at < length && (data[line * gap + at * step] as number) < level;
    if (below && start === -1) start = at;
    if (below || start === -1) continue;
    runs.push([start, at]);
    start = -1;
  }
  return runs;
}

/** 0 for each pixel in a long stretch of ink, and 1 for the rest. */
function longStretches(data: Uint8Array, ink: number, least: number, along: Direction): Uint8Array {
  const mask = new Uint8Array(data.length).fill(1);
  for (let line = 0; line < along.count; line++) {
    for (const [start, end] of runsBelow(data, ink, along, line)) {
      if (end - start >= least) for (let at = start; at < end; at++) mask[line * along.gap + at * along.step] = 0;
    }
  }
  return mask;
}

/** Gives `shade` each pixel of a run and the blurred one at each of its ends. */
function repaint(
  data: Uint8Array,
  across: Direction,
  line: number,
  [start, end]: Run,
  shade: (level: number) => number,
): void {
  for (let at = Math.max(0, start - 1); at <= Math.min(end, across.length - 1); at++) {
    const pixel = line * across.gap + at * across.step;
    data[pixel] = at <= start || at >= end - 1 ? 255 : shade(data[pixel] as number);
  }
}

/** The share of the pixels to either side of one that are as dark as a bar. */
function fillAround({ width, data }: Grey, x: number, y: number): number {
  const beside = data.subarray(y * width + Math.max(0, x - LEAST_RULE), y * width + Math.min(width, x + LEAST_RULE));
  return beside.reduce((sum, level) => sum + (level < BAR_INK ? 1 : 0), 0) / beside.length;
}

/** A copy with light text on a dark bar made dark on white. A bar shows as long stretches above and below its text. */
function withBarsInverted(page: Grey, rows: Direction, columns: Direction): Uint8Array {
  const data = new Uint8Array(page.data);
  const mask = longStretches(data, BAR_INK, LEAST_BAR, rows);
  for (let x = 0; x < page.width; x++) {
    const bars: Run[] = [];
    for (const [start, end] of runsBelow(mask, 1, columns, x).filter(([start, end]) => end - start > THICKEST_RULE)) {
      const last = bars.at(-1);
      const isPaper = (share: number): boolean =>
        fillAround(page, x, Math.floor(start - share * (start - (last as Run)[1]))) < LEAST_FILL;
      if (last && start - last[1] < TALLEST_TEXT && ![0.1, 0.5, 0.9].some(isPaper)) last[1] = end;
      else bars.push([start, end]);
    }
    for (const bar of bars) {
      const fill = data[(bar[0] + THICKEST_RULE / 2) * page.width + x] as number;
      repaint(data, columns, x, bar, (level) => Math.min(255, (255 * (255 - level)) / (255 - fill)));
    }
  }
  return data;
}

/** An upright page with only its text: no rules, and no filled bars. */
export function withoutRules(page: Grey): Grey {
  const { width, height } = page;
  const rows = { count: height, gap: width, length: width, step: 1 };
  const columns = { count: width, gap: 1, length: height, step: width };
  const data = withBarsInverted(page, rows, columns);
  // Both are found before either is erased, which would cut the other into short pieces.
  const found = [
    { mask: longStretches(data, RULE_INK, LEAST_RULE, rows), across: columns },
    { mask: longStretches(data, RULE_INK, LEAST_RULE, columns), across: rows },
  ];
  for (const { mask, across } of found) {
    for (let line = 0; line < across.count; line++) {
      for (const run of runsBelow(mask, 1, across, line)) {
        if (run[1] - run[0] <= THICKEST_RULE) repaint(data, across, line, run, () => 255);
      }
    }
  }
  return { width, height, data };
}
