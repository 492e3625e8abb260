import { brightnessOf, mixed } from "../charts/palette.js";

export const COLOURS = {
  heading: "#14233c",
  body: "#1f2937",
  muted: "#5b6778",
  accent: "#2b6cb0",
  /** The accent, dark enough for text. */
  link: "#2b6cb0",
  rule: "#d9dfe7",
  band: "#eef2f7",
} as const;

export type Colours = Readonly<Record<keyof typeof COLOURS, string>>;

/** The brightness, out of 255, above which small text on white is hard to read. */
const BRIGHTEST_TEXT = 115;

/** Our colours, or those that go with a theme's own. */
export function coloursOf(colour: string | undefined): Colours {
  if (!colour) return COLOURS;
  const brightness = brightnessOf(colour) || 1;
  const darkened = (most: number): string => mixed(colour, 0, 1 - Math.min(1, most / brightness));
  const accent = darkened(BRIGHTEST_TEXT);
  return {
    ...COLOURS,
    accent: colour,
    link: accent,
    heading: darkened(BRIGHTEST_TEXT / 2),
    band: mixed(accent, 255, 0.92),
  };
}

/** Sizes in points. */
export interface Look {
  size: number;
  /** From one baseline to the next, as a multiple of `size`. */
  leading: number;
  colour: keyof Colours;
  bold?: boolean;
  before: number;
  after: number;
}

/** The look that PDF and Word files share. */
export const LOOKS = {
  title: { size: 22, leading: 1.2, colour: "heading", bold: true, before: 0, after: 4 },
  subtitle: { size: 11.5, leading: 1.35, colour: "muted", before: 0, after: 4 },
  heading1: { size: 14.5, leading: 1.25, colour: "heading", bold: true, before: 18, after: 6 },
  heading2: { size: 12, leading: 1.3, colour: "heading", bold: true, before: 15, after: 5 },
  heading3: { size: 10, leading: 1.4, colour: "link", bold: true, before: 12, after: 3 },
  heading4: { size: 10, leading: 1.4, colour: "body", bold: true, before: 10, after: 3 },
  coverTitle: { size: 30, leading: 1.2, colour: "heading", bold: true, before: 0, after: 10 },
  coverSubtitle: { size: 15, leading: 1.35, colour: "muted", before: 0, after: 4 },
  toc1: { size: 10, leading: 1.35, colour: "heading", bold: true, before: 7, after: 2 },
  toc2: { size: 10, leading: 1.35, colour: "body", before: 0, after: 2 },
  quote: { size: 10, leading: 1.48, colour: "muted", before: 0, after: 8 },
  code: { size: 8.5, leading: 1.4, colour: "body", before: 0, after: 10 },
  footnote: { size: 8, leading: 1.35, colour: "body", before: 0, after: 2 },
  text: { size: 10, leading: 1.48, colour: "body", before: 0, after: 8 },
  item: { size: 10, leading: 1.48, colour: "body", before: 0, after: 3 },
  cell: { size: 9, leading: 1.35, colour: "body", before: 0, after: 0 },
  caption: { size: 8.5, leading: 1.35, colour: "muted", before: 0, after: 12 },
  footer: { size: 8, leading: 1.2, colour: "muted", before: 0, after: 0 },
} as const satisfies Record<string, Look>;

export const TITLE_RULE = { height: 1.5, before: 8, after: 14 } as const;
/** Around a table, an image or a chart. */
export const FIGURE_SPACE = { before: 6, after: 14 } as const;
export const CELL_PADDING = { across: 7, down: 4.5 } as const;
export const LIST_INDENT = 18;
export const QUOTE = { indent: 14, bar: 2.25 } as const;
export const CODE_PADDING = 6;
export const CAPTION_GAP = 5;
/** For each level of the contents, and the room that their lines leave for page numbers. */
export const TOC_INDENT = { level: 12, number: 28 } as const;
/** The most room that a logo takes. */
export const LOGO = { cover: { width: 200, height: 60 }, header: { width: 110, height: 18 } } as const;
/** The share of a cover's height that lies above its title. */
export const COVER_DROP = 0.3;
/** The least margins that have room for a header and a footer. */
export const MARGINAL_ROOM = { top: 56, bottom: 36 } as const;
/** By a list's depth. */
export const BULLETS = ["•", "–", "·"] as const;

export function headingLook(level: number): Look {
  return [LOOKS.heading1, LOOKS.heading2, LOOKS.heading3][level - 1] ?? LOOKS.heading4;
}

/** In Word: the empty paragraphs around a table, and the margin above and below a cell's text. */
export const WORD_TABLE = { before: 2, after: 10, down: 3.5 } as const;
