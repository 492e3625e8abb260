import type { ChartBox, TextShape } from "./shapes.js";
import { clipToWidth, LINE_HEIGHT, labelAt, linesAt, widest, wrapped } from "./text.js";

/** The labels along one axis. */
export interface CategoryAxis {
  /** The room that they take beside the plot. */
  depth: number;
  /** What was left out or cut. */
  note?: string | undefined;
  /** `centre` gives a category's position along the axis. */
  draw(plot: ChartBox, centre: (index: number) => number): TextShape[];
}

export const AXIS_GAP = 8;
/** The least distance between the baselines of neighbouring labels. */
export const LABEL_PITCH = 13;
const SLANT = Math.SQRT1_2;
const MOST_LINES = 3;
/** About ten letters. */
const READABLE_WIDTH = 64;
/** The least room for a label on end, in smaller type. */
export const TIGHTEST_PITCH = 11;

function everyNth(labels: readonly string[], nth: number): Array<{ label: string; index: number }> {
  return Array.from({ length: Math.ceil(labels.length / nth) }, (_, at) => ({
    label: labels[at * nth] as string,
    index: at * nth,
  }));
}

function noteOn(shown: number, all: number, whole: boolean): string | undefined {
  if (shown < all) return `there is room for ${shown} of ${all} labels`;
  return whole ? undefined : "long labels were cut";
}

/** Upright labels under the plot, if each fits its share of `length`, or that share is wide enough to cut them to. */
export function uprightLabels(labels: readonly string[], length: number, cut = false): CategoryAxis | undefined {
  const room = length / labels.length - AXIS_GAP / 2;
  if (room < (cut ? READABLE_WIDTH : LABEL_PITCH / 2)) return undefined;
  const shown = labels.map((label) => wrapped(label, room, MOST_LINES));
  const whole = shown.every(({ whole }) => whole);
  if (!whole && !cut) return undefined;
  return {
    depth: AXIS_GAP + LINE_HEIGHT * Math.max(...shown.map(({ lines }) => lines.length)),
    note: noteOn(labels.length, labels.length, whole),
    draw: (plot, centre) =>
      shown.flatMap(({ lines }, index) =>
        linesAt(lines, [centre(index), plot.bottom + AXIS_GAP + (lines.length * LINE_HEIGHT) / 2 - 2], "middle"),
      ),
  };
}

/** For a run such as dates, where the labels between can be inferred: every nth, upright, if a few fit. */
export function sampledLabels(labels: readonly string[], length: number, edges: ChartBox): CategoryAxis | undefined {
  const width = widest(everyNth(labels, Math.ceil(labels.length / 200)).map(({ label }) => label));
  const room = width + 2 * AXIS_GAP;
  if (room > length / 3) return undefined;
  const shown = everyNth(labels, Math.ceil((room * labels.length) / length));
  return {
    depth: AXIS_GAP + LINE_HEIGHT,
    draw: (plot, centre) =>
      shown
        .filter(({ index }) => centre(index) + width / 2 <= edges.right + AXIS_GAP)
        .map(({ label, index }) => {
          const x = Math.max(centre(index), edges.left + width / 2 - AXIS_GAP);
          return labelAt(clipToWidth(label, room), [x, plot.bottom + AXIS_GAP + LINE_HEIGHT / 2 - 2], "middle");
        }),
  };
}

/** Labels turned under the plot: slanted, or on end where they are crowded or would run off the left edge. */
export function turnedLabels(labels: readonly string[], length: number, most: number, margin: number): CategoryAxis {
  const band = length / labels.length;
  const shown = everyNth(labels, Math.ceil(TIGHTEST_PITCH / band));
  const longest = widest(shown.map(({ label }) => label));
  const clearsEdge = shown.every(({ label, index }) => widest([label]) * SLANT <= margin + (index + 0.5) * band);
  const slanted = band * SLANT >= LABEL_PITCH && longest * SLANT <= most && clearsEdge;
  const size = band < LABEL_PITCH ? 10 : 12;
  const room = slanted ? longest : Math.min((longest * size) / 12, most);
  const cut = shown.map(({ label }) => clipToWidth(label, room, size));
  const style = { rotate: slanted ? -45 : -90, size };
  return {
    depth: AXIS_GAP + (slanted ? room * SLANT + 4 : room),
    note: noteOn(
      shown.length,
      labels.length,
      shown.every(({ label }, at) => label === cut[at]),
    ),
    draw: (plot, centre) =>
      shown.map(({ index }, at) => labelAt(cut[at] as string, [centre(index), plot.bottom + AXIS_GAP], "end", style)),
  };
}

/** Labels to the left of horizontal bars. */
export function sideLabels(labels: readonly string[], length: number, most: number): CategoryAxis {
  const band = length / labels.length;
  const lineCount = Math.max(1, Math.min(MOST_LINES, Math.floor((band - 2) / LINE_HEIGHT)));
  const shown = everyNth(labels, Math.ceil(LABEL_PITCH / band)).map(({ label, index }) => ({
    index,
    ...wrapped(label, most, lineCount),
  }));
  return {
    depth: AXIS_GAP + widest(shown.flatMap(({ lines }) => lines)),
    note: noteOn(
      shown.length,
      labels.length,
      shown.every(({ whole }) => whole),
    ),
    draw: (plot, centre) =>
      shown.flatMap(({ lines, index }) => linesAt(lines, [plot.left - AXIS_GAP, centre(index)], "end")),
  };
}
