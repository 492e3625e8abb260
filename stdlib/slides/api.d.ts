import type { Chart } from "../formats/charts/api.js";

/**
 * Writes a deck and returns its path. The spec comes first. What is too long for a slide is shrunk a little, or
 * else continued on the next, with a warning. A `template` is any deck: its layouts and theme are used, and its slides
 * are left out.
 */
export function create(spec: Deck, output: string, options?: { template?: string }): Promise<string>;
/** Applies all the operations or none, and keeps all else. Without `output`, it edits in place. */
export function edit(path: string, operations: Operation[], options?: { output?: string }): Promise<Edited>;
export function describe(path: string): Promise<DeckSummary>;
/** Every slide's text, in the order of the show. */
export function extract(path: string): Promise<SlideText[]>;
/** The same as one text, under "## Slide N: Title" headings. */
export function outline(path: string): Promise<string>;
/**
 * Replaces exact text within paragraphs, and keeps the formatting: in slides, notes, charts' labels, comments, layouts,
 * masters and properties. It throws if nothing matches. `slides` (2, [1, 3] or "2-4") limits it to those. Links'
 * addresses change only with `links: true`. Without `output`, it edits in place.
 */
export function replaceText(
  path: string,
  rules: Record<string, string | number> | Array<{ find: string; replace: string | number }>,
  options?: { slides?: number | number[] | string; notes?: boolean; links?: boolean; output?: string },
): Promise<Replaced>;

type Cell = string | number | boolean | null;

export interface Metric {
  value: string | number;
  caption?: string;
}

/** The fields can be combined. With only a title, it is a section divider. */
export interface Slide {
  title: string;
  /** Paragraphs, one a line. They come before the bullets. */
  body?: string;
  /** Each two leading spaces indent a bullet by a level. */
  bullets?: string[];
  /** A headline figure, or up to six in a row. */
  metric?: Metric | Metric[];
  /** A native chart, whose data can be edited in PowerPoint. */
  chart?: Chart;
  /** Arrays, of which the first is the header, or records. A last row named "Total" is set in bold. */
  table?:
    | Cell[][]
    | Array<Record<string, Cell>>
    | { headers?: string[]; rows: Cell[][]; total?: Cell[]; align?: Array<"left" | "center" | "right" | null> };
  /** The path of a PNG, JPEG, WebP, GIF or SVG. */
  image?: string;
  notes?: string;
  /** A name from `describe`'s `layouts`. By default, the one that suits the content. */
  layout?: string;
  /** Text for that layout's placeholders, by name. A list is bullets. */
  placeholders?: Record<string, string | string[]>;
}

export interface Deck {
  /** With the subtitle it makes slide 1, so `slides[0]` is slide 2. */
  title: string;
  subtitle?: string;
  footer?: string;
  slides: Slide[];
}

export interface ShapeSummary {
  /** What `edit` takes as `shape`. */
  name: string;
  /** Such as "title", "subtitle", "body", "text", "table", "chart", "picture" or "footer". */
  kind: string;
  /** How it starts. `extract` has all of it. */
  text?: string;
  rows?: number;
  columns?: number;
  /** A chart's type, and its series' names. */
  type?: string;
  series?: string[];
  hidden?: boolean;
}

export interface DeckSummary {
  path: string;
  format: "pptx";
  bytes: number;
  slides: number;
  titles: string[];
  /** On the slides, without the notes. */
  words: number;
  /** How many pictures, sounds and videos it holds. */
  media: number;
  /** The slides that the show skips. */
  hidden?: number[];
  comments?: number;
  layouts: Array<{ name: string; placeholders: string[] }>;
  contents: Array<{ slide: number; layout: string; shapes: ShapeSummary[] }>;
}

export interface SlideText {
  slide: number;
  title: string;
  /** Paragraphs, table rows ("North | 12"), chart series ("Sales: Q1 = 3; Q2 = 5"), then the footer. Raised text is like 10^6, and struck text ~~60~~. */
  body: string[];
  notes: string;
  /** Each table again, as rows of cells. */
  tables?: string[][][];
  hidden?: boolean;
  links?: Array<{ text: string; url?: string; slide?: number }>;
  comments?: Array<{ author: string; text: string; reply?: boolean; resolved?: boolean }>;
  /** What the slide has that is not in its text, such as pictures. */
  note?: string;
}

/** A slide's number in the deck as the call found it, or the name that `as` gave a new one. */
type Which = number | string;
/** `to` is a place in the result. `after` is a slide, or 0 for the start. */
type Place = { to?: number; after?: Which };
/** `shape` is a name or kind from `describe`. Leave it out if the slide has only one table, chart or picture. */
type On = { slide: Which; shape?: string };
/** From 1, where the header is row 1. Or a row by its first cell's text, and a column by its header. */
type Line = number | string;

export type Operation =
  /** At the end, by default. */
  | ({ op: "add"; as?: string } & Partial<Slide> & Place)
  | { op: "remove"; slide: Which | Which[] }
  | ({ op: "move"; slide: Which } & Place)
  /** After its original, by default. */
  | ({ op: "duplicate"; slide: Which; as?: string } & Place)
  | { op: "setHidden"; slide: Which | Which[]; hidden?: boolean }
  /** All of a shape's text, in the looks that it had. A string has a paragraph a line. A list is like `bullets`. */
  | { op: "setText"; slide: Which; shape: string; text: string | string[] }
  | { op: "setNotes"; slide: Which; text: string }
  | ({ op: "setCell"; row: Line; column: Line; text: Cell } & On)
  /** Every row, the header too. The table gains or loses rows and columns to suit. */
  | ({ op: "setTable"; rows: Cell[][] } & On)
  /** Before row `at`. By default they go last, but above a total. */
  | ({ op: "insertRows"; at?: Line; rows: Cell[][] } & On)
  | ({ op: "deleteRows"; at: Line; count?: number } & On)
  /** `contain` shows all of it in the old one's place, and `cover` crops it to fill that. */
  | ({ op: "setPicture"; image: string; fit?: "contain" | "cover" } & On)
  /** All of a chart's data. Without `labels` it keeps its own. A grouped label is like ["2024", "H1"]. */
  | ({
      op: "chartData";
      title?: string;
      /** False drops whatever else the chart's embedded workbook holds, such as workings. */
      keepWorkbook?: boolean;
      labels?: Array<string | number | Array<string | number>>;
      /** `x` is for a scatter chart whose series differ in it, and `sizes` for a bubble chart. */
      series: Array<{ name?: string; values: Array<number | null>; x?: number[]; sizes?: number[] }>;
    } & On)
  | { op: "removeShape"; slide: Which; shape: string }
  /** As `replaceText` does, but "25%" is not in "125%". */
  | { op: "replace"; find: string; with: string | number; slide?: Which | Which[]; notes?: boolean; links?: boolean };

export interface Edited {
  path: string;
  slides: number;
  /** A line for each operation, with the slides' new numbers. */
  changes: string[];
}

export interface Replaced {
  path: string;
  /** On the slides, and in layouts, masters and properties. */
  replacements: number;
  slides: Array<{ slide: number; replacements: number }>;
  /** The texts that were found nowhere. */
  unmatched: string[];
}
