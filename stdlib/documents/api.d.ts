/** Written as it is: there is no Markdown. For emphasis give spans: `[{ text: "North", bold: true }, " grew."]`. */
export type Text = string | Array<string | { text: string; bold?: boolean; italic?: boolean }>;

/**
 * Numbers get thousands separators and their column's decimals; years and IDs get neither. For any other form, such as
 * "$1,200" or "12.5%", give a string. Columns of figures align right.
 */
export type Cell = string | number | boolean | null;

export interface Table {
  /** Repeated on each page. For rows that are records, the keys to show; by default all of them. */
  headers?: string[];
  rows: Array<Cell[] | Record<string, Cell>>;
  /** A last row, in bold under a rule. You work out its values. */
  total?: Cell[] | Record<string, Cell>;
  align?: Array<"left" | "center" | "right" | null>;
}

export interface Chart {
  type: "bar" | "line" | "area" | "pie" | "scatter";
  title?: string;
  /** The categories, or a scatter chart's x values. */
  labels: Array<string | number>;
  /** One value for each label; null is a gap. `color` is like "#2b6cb0". */
  series: Array<{ name: string; values: Array<number | null>; color?: string }>;
  stacked?: boolean;
  horizontal?: boolean;
  labelTitle?: string;
  valueTitle?: string;
  /** Around each value, such as "$" or "%". */
  prefix?: string;
  suffix?: string;
}

/** Sizes are in points. An image keeps its proportions, and nothing is drawn larger than the page allows. */
export type Block =
  | { heading: string; level?: 1 | 2 | 3 }
  | { text: Text }
  | { bullets: Text[]; numbered?: boolean }
  | { table: Table; caption?: string }
  | { chart: Chart; width?: number; height?: number; caption?: string }
  | { image: string; width?: number; height?: number; caption?: string }
  | { pageBreak: true };

/** The path of a .ttf or .otf. The default font fills in what it lacks. */
export type Font = string | { regular: string; bold?: string };

/** One spec makes a PDF or a Word file. */
export interface Spec {
  /** Printed at the top of the first page, and saved as metadata. */
  title?: string;
  subtitle?: string;
  /** Metadata only. */
  author?: string;
  subject?: string;
  /** A short line at the foot of each page. */
  footer?: string;
  /** Default true. */
  pageNumbers?: boolean;
  /** Default "a4". */
  pageSize?: "a4" | "letter" | [width: number, height: number];
  landscape?: boolean;
  /** Default 56 points. */
  margin?: number;
  /** PDF only. Latin, Greek and Cyrillic need none. */
  font?: Font;
  content: Block[];
}

export const pdf: {
  create(path: string, spec: Spec): Promise<string>;
};
