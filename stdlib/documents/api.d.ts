import type { Chart } from "../formats/charts/api.js";

/** A PDF's or Word file's summary, whatever it is named. */
export function describe(path: string): Promise<PdfSummary | DocxSummary>;

/** A function that returns a string returns the path that it wrote. */
export const pdf: {
  create(path: string, spec: Spec): Promise<string>;
  describe(path: string): Promise<PdfSummary>;
  extractText(path: string, options?: { pages?: Pages }): Promise<PdfText>;
  /** Ruled or not. For typed records without the totals, use `read` from env:spreadsheets. */
  extractTables(path: string, options?: { pages?: Pages }): Promise<PdfTable[]>;
  /** Ignores case, accents and line breaks. It finds "Ann" in "Annual" too, unless `wholeWords`. */
  find(path: string, text: string, options?: { pages?: Pages; wholeWords?: boolean }): Promise<PdfMatch[]>;
  /**
   * Takes what `find` finds out of the file, metadata included, and draws black boxes. `areas` are for a signature or a
   * scan. It throws if the words remain, or if a page is a scan that is not among `checkedPages`.
   */
  redact(
    input: string,
    output: string,
    options: {
      text?: string | string[];
      areas?: Array<PageArea & { page: number }>;
      wholeWords?: boolean;
      checkedPages?: Pages;
    },
  ): Promise<PdfRedaction>;
  merge(inputs: string[], output: string): Promise<string>;
  /** In the order given. */
  extractPages(input: string, output: string, pages: Pages): Promise<string>;
  /** Writes `<name>-<page>.pdf` for each page. */
  split(input: string, dir: string): Promise<string[]>;
  /** Without `output` it changes the file itself. */
  setMetadata(
    input: string,
    metadata: {
      title?: string;
      author?: string;
      subject?: string;
      keywords?: string | string[];
      creator?: string;
      producer?: string;
    },
    output?: string,
  ): Promise<string>;
  /** By default at the bottom right, with opacity 0.35. At the center it is turned 45 degrees. */
  stamp(
    input: string,
    output: string,
    options: {
      text: string;
      position?: "top-left" | "top-right" | "bottom-left" | "bottom-right" | "center";
      size?: number;
      opacity?: number;
      rotate?: number;
      pages?: Pages;
      font?: Font;
    },
  ): Promise<string>;
  readForm(path: string): Promise<Form>;
  /** Without `output` it changes the file itself. `flatten` makes the values part of the page. */
  fillForm(
    path: string,
    values: Record<string, FieldValue>,
    options?: { output?: string; font?: Font; flatten?: boolean; allowXfa?: boolean },
  ): Promise<FilledForm>;
};

export const docx: {
  /** A `template` gives its styles, headers, footers and page set-up, and none of its text. */
  create(path: string, spec: Spec, options?: { template?: string }): Promise<string>;
  describe(path: string): Promise<DocxSummary>;
  extractText(path: string): Promise<DocxText>;
  extractImages(path: string, dir: string): Promise<DocxImages>;
  /**
   * Applies the operations in order, all or none. `track` records them as that author's tracked changes. Without
   * `output` it changes the file itself.
   */
  edit(path: string, operations: DocxOperation[], options?: { output?: string; track?: string }): Promise<DocxEdited>;
  revisions(path: string): Promise<DocxRevisions>;
  /** Writes `after`, with what differs from `before` as tracked changes. */
  compare(before: string, after: string, output: string, options?: { author?: string }): Promise<DocxCompared>;
  /**
   * Fills `{{name}}`, `{{a.b}}`, merge fields, and content controls by their tag or title. `{{#name}}…{{/name}}` repeats
   * rows or paragraphs for an array, or keeps them if true; `{{^name}}` is the opposite. It throws if a value is
   * missing, and null is blank. Without `output` it changes the file itself.
   */
  fill(template: string, data: Record<string, unknown>, options?: { output?: string }): Promise<DocxFilled>;
  /**
   * Replaces literal text in one pass, keeping its formatting, even where Word has split it into runs. Without `output`
   * it changes the file itself. It throws if nothing matches.
   */
  replaceText(
    path: string,
    rules: Record<string, string | number> | Array<{ find: string; replace: string | number }>,
    options?: { output?: string; parts?: "all" | "body"; track?: string },
  ): Promise<Replaced>;
};

/** Written as it is, and not read as Markdown. For emphasis give spans: `[{ text: "North", bold: true }, " grew."]`. */
export type Text =
  string | Array<string | { text: string; bold?: boolean; italic?: boolean; link?: string; footnote?: string }>;

/**
 * Numbers get thousands separators and their column's decimals; years and IDs get neither. For any other form, such as
 * "$1,200" or "12.5%", give a string. Columns of figures align right.
 */
export type Cell = string | number | boolean | null;

export interface TableSpec {
  /** Repeated on each page. For rows that are records, the keys to show; by default all of them. */
  headers?: string[];
  rows: Array<Cell[] | Record<string, Cell>>;
  /** A last row, in bold under a rule. You work out its values. */
  total?: Cell[] | Record<string, Cell>;
  align?: Array<"left" | "center" | "right" | null>;
}

/** Sizes are in points. An image keeps its proportions, and nothing is drawn larger than the page allows. */
export type Block =
  /**
   * With tables, footnotes, `[TOC]`, a line "Table: caption" beside a table, and a Chart as JSON in a code block of the
   * language `chart`. Pictures' paths start from `folder`. HTML stays text.
   */
  | { markdown: string; folder?: string }
  /** The contents, with page numbers and links. `depth` is 3 by default. */
  | { toc: true; title?: string; depth?: 1 | 2 | 3 }
  | { heading: string; level?: 1 | 2 | 3 }
  | { text: Text }
  | { bullets: Text[]; numbered?: boolean }
  | {
      table: TableSpec | [headers: string[], ...rows: Cell[][]] | Array<Record<string, Cell>>;
      caption?: string;
      /** On pages turned sideways. By default, if it is too wide to read upright. */
      landscape?: boolean;
    }
  | { chart: Chart; width?: number; height?: number; caption?: string }
  | { image: string; width?: number; height?: number; caption?: string }
  | { pageBreak: true };

/** The path of a .ttf or .otf. The default font fills in what it lacks. */
export type Font = string | { regular: string; bold?: string };

/** One spec makes a PDF or a Word file. */
export interface Spec {
  /** Printed at the top of the first page, and saved as metadata. By default, the Markdown's only `#` heading. */
  title?: string;
  subtitle?: string;
  /** Metadata. The author is also on the cover. */
  author?: string;
  subject?: string;
  /** Such as "en-GB" or "ar". By default it is guessed from the alphabet. */
  language?: string;
  /** Gives the title a page of its own. */
  cover?: boolean | { title?: string; subtitle?: string; author?: string; date?: string };
  /** Short lines at the top and the foot of each page. */
  header?: string;
  footer?: string;
  /** `color` is like "#0b6e4f", and `logo` is a picture's path. Word also takes a font's name, such as "Georgia". */
  theme?: { font?: Font; color?: string; logo?: string };
  /** Starts captions with "Figure 1." and "Table 1.", or with your own words. */
  numberCaptions?: boolean | { figure: string; table: string };
  /** Default true. */
  pageNumbers?: boolean;
  /** Default "a4". */
  pageSize?: "a4" | "letter" | [width: number, height: number];
  landscape?: boolean;
  /** Default 56 points. */
  margin?: number;
  /** PDF only, in place of the theme's. Latin, Greek and Cyrillic need none. */
  font?: Font;
  content: Block[];
}

/** Counted from 1: `[1, 3]`, `"1-3,7"` or `"5-"`. */
export type Pages = number | number[] | string;

/** `scanned` means that the words are pictures, and are not in the text. */
export type Kind = "text" | "scanned" | "empty";

export interface OutlineEntry {
  level: number;
  text: string;
  page: number;
}

export interface PdfSummary {
  path: string;
  format: "pdf";
  bytes: number;
  pages: number;
  /** Each different size, in points. */
  pageSizes: Array<{ width: number; height: number }>;
  title: string | null;
  author: string | null;
  subject: string | null;
  creator: string | null;
  producer: string | null;
  /** It opens, but limits printing or editing. One that needs a password throws. */
  encrypted: boolean;
  kind: Kind | "mixed";
  characters: number;
  /** Such as "4-6,9", or "" for none. */
  scannedPages: string;
  /** Its bookmarks, or else the lines in large type. */
  outline: OutlineEntry[];
  note?: string;
}

export interface PdfText {
  path: string;
  /**
   * What a reader sees, in reading order. A table's row is one line, with tabs between its cells. Raised text is
   * `10^6`, struck text `~~60~~`, and boxes to tick are ☒ and ☐.
   */
  pages: Array<{ page: number; text: string; kind: Kind }>;
  /** The pages, joined by "\n\f\n". */
  text: string;
  characters: number;
  kind: Kind | "mixed";
  /** `on` is the text that one marks. */
  comments?: Array<{ page: number; author: string; text: string; on?: string }>;
  links?: Array<{ page: number; text: string; url: string }>;
  note?: string;
}

export interface PdfTable {
  /** One that runs over pages is one table, with its header once. */
  pages: number[];
  /** As printed, the header first. All have the same length, with "" for an empty cell. */
  rows: string[][];
  headerRows: number;
  /** Cells that take several places. The text is in the first, at `row` and `column`, counted from 0. */
  spans: Array<{ row: number; column: number; rows: number; columns: number }>;
}

/** In points from the top left corner of the page as it is shown. */
export interface PageArea {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PdfMatch {
  page: number;
  /** One for each line that it is on. */
  boxes: PageArea[];
  /** It is in the file, but a reader doesn't see it. */
  hidden?: boolean;
}

export interface PdfRedaction {
  path: string;
  /** For each text, how often it was on the pages. */
  matches: Array<{ text: string; count: number; pages: number[] }>;
  /** Where else any was, such as "metadata" or "bookmarks". */
  elsewhere: string[];
  /** The texts that were nowhere. */
  unmatched: string[];
}

/** A boolean for a checkbox, one of `options` for a choice, an array for an option list. Null clears. */
export type FieldValue = string | number | boolean | string[] | null;

export interface FormField {
  name: string;
  type: "text" | "checkbox" | "radio" | "dropdown" | "optionlist" | "button" | "signature";
  value: FieldValue;
  options?: string[];
  /** Its tooltip, if it has one. */
  label?: string;
  readOnly: boolean;
  required: boolean;
}

export interface Form {
  path: string;
  fields: FormField[];
  xfa: boolean;
  note?: string;
}

export interface FilledForm {
  path: string;
  /** The fields' names. */
  filled: string[];
  flattened: boolean;
}

export interface DocxSummary {
  path: string;
  format: "docx";
  bytes: number;
  title: string | null;
  paragraphs: number;
  words: number;
  characters: number;
  headings: Array<{ level: number; text: string }>;
  tables: number;
  images: number;
  preview: string[];
  note?: string;
}

export interface DocxText {
  path: string;
  /** Each paragraph that has text, those in tables too. */
  paragraphs: string[];
  /**
   * Headers, body, text boxes, charts, notes and footers, with tracked changes accepted. Lists have their numbers, and
   * a table's row is one line, with tabs between its cells. Raised text is `10^6`, and struck text `~~60~~`.
   */
  text: string;
  characters: number;
  kind: Kind;
  comments?: DocxComment[];
  links?: Array<{ text: string; url: string }>;
  /** Says if it has tracked changes, and names what could not be turned into text. */
  note?: string;
}

export interface DocxComment {
  id: number;
  author: string;
  date?: string;
  text: string;
  /** The words that it is about. */
  on?: string;
  replyTo?: number;
  resolved?: boolean;
}

export interface TrackedChange {
  id: number;
  type: "insertion" | "deletion" | "move" | "formatting";
  author: string;
  date?: string;
  /** "\n" is the end of a paragraph or a cell. */
  text: string;
  /** For formatting, Word's names for what changed, such as "b" for bold. */
  properties?: string[];
  /** "body", "header", "footer", "footnotes" and so on. */
  where: string;
  /** The start of its paragraph, as if all changes were accepted. */
  paragraph: string;
}

export interface DocxRevisions {
  path: string;
  changes: TrackedChange[];
  comments: DocxComment[];
}

/** For words that occur more than once. `in` is other words of the same paragraph or row. `occurrence` counts from 1. */
export interface Which {
  in?: string;
  occurrence?: number;
}

/** A table or a row: its number from 1, or words in it. A column: its number, or its header. */
export type Named = number | string;

/** Text is found by its words, within one paragraph, whichever way its quotes curl. */
export type DocxOperation =
  | ({ op: "replace"; find: string; with: string | number; all?: boolean } & Which)
  /** `content` goes beside the paragraph that has the words, and looks like it, or `like` another. `text` goes beside the words. */
  | ({ op: "insert"; content?: Block[]; text?: string; like?: string } & Which &
      ({ after: string | { table: Named } } | { before: string | { table: Named } } | { at: "start" | "end" }))
  | ({ op: "delete"; find: string; all?: boolean } & Which)
  | ({ op: "delete"; paragraph: string; through?: string } & Which)
  | ({ op: "delete" } & ({ table: Named } | { picture: number } | { comment: number }))
  /** By default at the table's end, but above a total. `table` may be left out if there is only one, or the row is named by words. */
  | { op: "insertRows"; table?: Named; after?: Named; before?: Named; rows: Array<Array<string | number | null>> }
  | { op: "deleteRows"; table?: Named; row: Named; count?: number }
  | { op: "setCell"; table?: Named; row: Named; column: Named; text: string | number | null }
  /** `style` is a name such as "Heading 2". It and `align` apply to the whole paragraph. */
  | ({
      op: "style";
      on: string;
      style?: string;
      align?: "left" | "center" | "right" | "justify";
      bold?: boolean;
      italic?: boolean;
      underline?: boolean;
      highlight?: boolean;
      color?: string;
      all?: boolean;
    } & Which)
  | ({ op: "comment"; on: string; text: string; author?: string } & Which)
  | { op: "reply"; to: number; text: string; author?: string }
  | { op: "resolve"; id: number }
  /** Every tracked change, or those of an author, or those with these ids from `revisions`. */
  | { op: "accept" | "reject"; author?: string; id?: number | number[] };

export interface DocxEdited {
  path: string;
  /** A line for each operation. */
  changes: string[];
}

export interface DocxCompared {
  path: string;
  /** How many tracked changes it has. */
  changes: number;
}

export interface DocxFilled {
  path: string;
  /** How many places were given a value. */
  filled: number;
  /** The data's keys that the template never asked for. */
  unused: string[];
}

export interface DocxImages {
  path: string;
  dir: string;
  images: Array<{ path: string; part: string; bytes: number; format: string; vector: boolean }>;
  note?: string;
}

export interface Replaced {
  path: string;
  replacements: number;
  parts: Array<{ part: string; replacements: number }>;
  /** The texts that were not found. */
  unmatched: string[];
}
