import type { Frame } from "../read/geometry.js";

/** Lengths are in points. The slide is PowerPoint's widescreen one. */
export const PAGE = { width: 960, height: 540 } as const;
/** Every machine has it or a font of the same widths, so text breaks where we expect. */
export const FONT = "Arial";

/** The theme's colours, by the names that slides use. The accents are the charts' palette. */
export const COLOURS = { tx1: "1F2937", bg1: "FFFFFF", tx2: "14233C", bg2: "EEF2F7" } as const;
export type Colour = keyof typeof COLOURS | `accent${number}` | "muted" | "rule";

const MARGIN = 56;
const across = { x: MARGIN, width: PAGE.width - 2 * MARGIN };

/** A place for one text, whose type shrinks from `size` as far as `least`. */
export interface Slot {
  frame: Frame;
  size: number;
  least: number;
  bold?: boolean;
  colour: Colour;
  anchor: "t" | "ctr" | "b";
  align?: "ctr" | "r";
}

const heading = { bold: true, least: 14, anchor: "b" } as const;
const marginal = { size: 10, least: 7, colour: "muted", anchor: "ctr" } as const;

export const SLOTS = {
  coverTitle: { ...heading, frame: { x: 80, y: 110, width: 800, height: 170 }, size: 44, colour: "bg1" },
  subtitle: { frame: { x: 80, y: 324, width: 800, height: 130 }, size: 20, least: 12, colour: "bg2", anchor: "t" },
  sectionTitle: { ...heading, frame: { x: 80, y: 110, width: 800, height: 170 }, size: 36, colour: "tx2" },
  title: { ...heading, frame: { ...across, y: 22, height: 68 }, size: 28, colour: "tx2" },
  footer: { ...marginal, frame: { x: MARGIN, y: 504, width: 780, height: 22 } },
  number: { ...marginal, frame: { x: 844, y: 504, width: 60, height: 22 }, align: "r" },
} as const satisfies Record<string, Slot>;

export const CONTENT: Frame = { ...across, y: 124, height: 364 };
export const RULES = {
  title: { x: MARGIN, y: 98, width: 56, height: 3 },
  cover: { x: 80, y: 299, width: 88, height: 4 },
} as const;
/** Between the parts of a slide. */
export const GAP = { across: 32, down: 22 } as const;

/** Running text. Deeper levels are smaller by `step`, and spacing is in lines. */
export const BODY = {
  size: 22,
  least: 15,
  continued: 18,
  step: 2,
  indent: 22,
  before: [0.6, 0.25],
  levels: 5,
} as const;
