export const COLOURS = {
  heading: "#14233c",
  body: "#1f2937",
  muted: "#5b6778",
  accent: "#2b6cb0",
  rule: "#d9dfe7",
  band: "#eef2f7",
} as const;

/** Sizes in points. */
export interface Look {
  size: number;
  /** From one baseline to the next, as a multiple of `size`. */
  leading: number;
  colour: string;
  bold?: boolean;
  before: number;
  after: number;
}

/** The look that PDF and Word files share. */
export const LOOKS = {
  title: { size: 22, leading: 1.2, colour: COLOURS.heading, bold: true, before: 0, after: 4 },
  subtitle: { size: 11.5, leading: 1.35, colour: COLOURS.muted, before: 0, after: 4 },
  heading1: { size: 14.5, leading: 1.25, colour: COLOURS.heading, bold: true, before: 18, after: 6 },
  heading2: { size: 12, leading: 1.3, colour: COLOURS.heading, bold: true, before: 15, after: 5 },
  heading3: { size: 10, leading: 1.4, colour: COLOURS.accent, bold: true, before: 12, after: 3 },
  text: { size: 10, leading: 1.48, colour: COLOURS.body, before: 0, after: 8 },
  item: { size: 10, leading: 1.48, colour: COLOURS.body, before: 0, after: 3 },
  cell: { size: 9, leading: 1.35, colour: COLOURS.body, before: 0, after: 0 },
  caption: { size: 8.5, leading: 1.35, colour: COLOURS.muted, before: 0, after: 12 },
  footer: { size: 8, leading: 1.2, colour: COLOURS.muted, before: 0, after: 0 },
} as const satisfies Record<string, Look>;

export const TITLE_RULE = { height: 1.5, before: 8, after: 14 } as const;
/** Around a table, an image or a chart. */
export const FIGURE_SPACE = { before: 6, after: 14 } as const;
export const CELL_PADDING = { across: 7, down: 4.5 } as const;
export const LIST_INDENT = 16;
export const POINTS_PER_PIXEL = 0.75;
