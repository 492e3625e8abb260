import type { Chart } from "../formats/charts/api.js";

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
}

export interface Deck {
  /** With the subtitle it makes slide 1, so `slides[0]` is slide 2. */
  title: string;
  subtitle?: string;
  footer?: string;
  slides: Slide[];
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
}

export interface SlideText {
  slide: number;
  title: string;
  /** Paragraphs, table rows ("North | 12"), chart series ("Sales: Q1 = 3; Q2 = 5"), then the footer. */
  body: string[];
  notes: string;
  /** Each table again, as rows of cells. */
  tables?: string[][][];
  hidden?: boolean;
}

export interface Replaced {
  path: string;
  replacements: number;
  slides: Array<{ slide: number; replacements: number }>;
  /** The texts that were found nowhere. */
  unmatched: string[];
}

/**
 * Writes a 16:9 deck and returns its path. The spec comes first. What is too long for a slide is shrunk a little, or
 * else continued on the next, with a warning.
 */
export function create(spec: Deck, output: string): Promise<string>;
export function describe(path: string): Promise<DeckSummary>;
/** Every slide's text, in the order of the show. */
export function extract(path: string): Promise<SlideText[]>;
/** The same as one text, under "## Slide N: Title" headings. */
export function outline(path: string): Promise<string>;
/**
 * Replaces exact text within paragraphs, and keeps the formatting and all else. It throws if nothing matches.
 * `slides` is like 2, [1, 3] or "2-4". Notes change only with `notes: true`. Without `output`, it edits in place.
 */
export function replaceText(
  path: string,
  rules: Record<string, string | number> | Array<{ find: string; replace: string | number }>,
  options?: { slides?: number | number[] | string; notes?: boolean; output?: string },
): Promise<Replaced>;
