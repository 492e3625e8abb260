// A component is one thing on a report's page. A spec's blocks and its Markdown both become components, which are all
// that the PDF and Word writers see.
import { chartDescription } from "../charts/description.js";
import type { ChartSpec } from "../charts/spec.js";
import type { Grid } from "./tables/grid.js";

/** A stretch of text in one style. */
export interface Span {
  text: string;
  bold?: boolean | undefined;
  italic?: boolean | undefined;
  code?: boolean;
  struck?: boolean;
  /** An address, or `#` and a heading's anchor. */
  link?: string | undefined;
  /** The span is this note's mark, and its text the note's number. */
  note?: Footnote;
}

export interface Footnote {
  paragraphs: Span[][];
  /** The first of its marks, on whose page it is printed. */
  mark?: Span;
}

export interface Caption {
  spans: Span[];
  /** Such as "Figure" and 3. */
  label?: { word: string; number: number };
}

export interface HeadingComponent {
  kind: "heading";
  spans: Span[];
  level: number;
  /** Its name in links. */
  anchor?: string;
  /** Whether a link or the contents lead to it. */
  isTarget?: boolean;
  isMarkdown?: boolean;
}

export interface TableComponent {
  kind: "table";
  grid: Grid;
  /** By row and column, where cells have emphasis, links or notes. */
  cells?: Span[][][];
  caption?: Caption | undefined;
  landscape?: boolean | undefined;
}

/** The size that was asked for, in points. */
export interface AskedSize {
  width?: number | undefined;
  height?: number | undefined;
}

export type FigureComponent = AskedSize & { caption?: Caption | undefined } & (
    | { kind: "chart"; chart: ChartSpec }
    | { kind: "image"; image: string; alt?: string }
  );

export interface ListComponent {
  kind: "list";
  /** The first item's number. Without one, the items have bullets. */
  start?: number | undefined;
  items: Component[][];
  /** Whether it says that it has bullets or numbers, and doesn't leave that to a list that it continues. */
  isExplicit: boolean;
}

export interface TocComponent {
  kind: "toc";
  title?: string | undefined;
  depth: number;
  entries: HeadingComponent[];
}

export type Component =
  | HeadingComponent
  | TableComponent
  | FigureComponent
  | ListComponent
  | TocComponent
  | { kind: "text"; spans: Span[] }
  | { kind: "quote"; content: Component[] }
  | { kind: "code"; text: string }
  | { kind: "rule" }
  | { kind: "pageBreak" };

/** These components and all that they hold, in reading order. */
export function everyComponent(components: readonly Component[]): Component[] {
  return components.flatMap((each) => [
    each,
    ...everyComponent(each.kind === "list" ? each.items.flat() : each.kind === "quote" ? each.content : []),
  ]);
}

/** A component's own spans, in reading order. */
export function spansIn(component: Component): Span[] {
  if ("spans" in component) return component.spans;
  const cells = component.kind === "table" ? (component.cells?.flat(2) ?? []) : [];
  return [...cells, ...(("caption" in component && component.caption?.spans) || [])];
}

/** Their words, without the marks of notes. */
export function wordsIn(spans: readonly Span[]): string {
  return spans.map(({ text, note }) => (note ? "" : text)).join("");
}

export function cellSpans({ grid, cells }: TableComponent, row: number, column: number): Span[] {
  return cells?.[row]?.[column] ?? [{ text: grid.rows[row]?.cells[column]?.trim() ?? "" }];
}

/** What is read out to those who can't see a figure. */
export function descriptionOf(figure: FigureComponent): string {
  const caption = wordsIn(figure.caption?.spans ?? []);
  if (figure.kind === "image") return figure.alt || caption || figure.image.replace(/.*\//, "");
  return chartDescription({ ...figure.chart, title: figure.chart.title || caption });
}
