import type { DrawnChart, TextSection } from "../../../../src/support/findings.js";
import type { DecimalMark } from "../../table/conventions.js";
import { labelOf } from "../../table/labels.js";
import { currencyNamed, namesIdentifiers } from "../../table/numbers.js";
import { decimalMarkOf, type Figure, figuresInProse, type Shown, scaleNamed, shownIn, shownOf } from "../figure.js";

/** A table as a reader of its format gives it. The first `headerRows` rows name the columns. */
export interface Printed {
  where: string;
  heading: string;
  rows: Array<Array<string | Shown>>;
  headerRows: number;
  /** A cell's own place, where the format has one. */
  placeOf?(row: number, column: number): string;
  /** It is only lines such as `North: 1,200`, which need have nothing to do with each other. */
  isList?: boolean;
}

export interface PlacedChart extends DrawnChart {
  where: string;
  heading: string;
}

/** Some prose, with the heading over it where the format tells that. */
export interface PaperPassage extends TextSection {
  heading?: string;
}

/** What a reader of one format finds in a file. */
export interface Pages {
  prose: PaperPassage[];
  tables: Printed[];
  charts: PlacedChart[];
  /** Some of it is a scan. */
  hasScans?: boolean;
}

export interface PaperRow {
  /** Its cells that are words. */
  label: string;
  texts: string[];
  numbers: Array<Shown | undefined>;
  isTotal: boolean;
  placeOf(column: number): string;
}

export interface PaperTable extends Pick<Printed, "where" | "heading" | "isList"> {
  headers: string[];
  rows: PaperRow[];
}

/** A document of any format, as far as its figures go. */
export interface Paper {
  /** All its words, in lower case. */
  text: string;
  tables: PaperTable[];
  charts: PlacedChart[];
  /** Those of its prose, its charts, its short tables, and the totals of its long ones. */
  figures: Figure[];
}

/** A longer table lists records, and only its totals are figures that were worked out. */
export const SUMMARY_ROWS = 200;

const LEAD = /^(\*\*|\d\.? )?\p{L}[\p{L}'’&]*( [\p{L}'’&]+){0,4}[:*]*$/u;

export function isTotalText(text: string): boolean {
  const label = labelOf(text.replace(/[*_]/g, ""));
  return label !== undefined && label !== "statistic";
}

function tableOf(printed: Printed, mark: DecimalMark): PaperTable {
  const { where, heading, headerRows, isList = false } = printed;
  const textOf = (cell: string | Shown = ""): string => (typeof cell === "string" ? cell : cell.text).trim();
  const width = printed.rows.reduce((most, { length }) => Math.max(most, length), 0);
  const above = printed.rows.slice(0, headerRows);
  const headers = Array.from({ length: width }, (_, at) =>
    above
      .map((row) => textOf(row[at]))
      .join(" ")
      .trim(),
  );
  const rows = printed.rows.slice(headerRows).map((cells, index) => {
    const texts = headers.map((_, at) => textOf(cells[at]));
    const numbers = headers.map((header, at) => {
      const cell = cells[at] ?? "";
      if (namesIdentifiers(header) && !/^(#|no\.?|number)$/i.test(at > 0 ? header : "")) return undefined;
      return typeof cell === "string" ? shownIn(cell, mark) : cell;
    });
    const words = texts.filter((text, at) => text && !numbers[at] && /[\p{L}\d]/u.test(text));
    const placeOf = (column: number): string => printed.placeOf?.(index + headerRows, column) ?? where;
    return { label: words.join(" "), texts, numbers, isTotal: isTotalText(words[0] ?? ""), placeOf };
  });
  return { where, heading, headers, rows, isList };
}

function scaled(shown: Shown, scale: number): Shown {
  const isBare = shown.unit !== "%" && !/\d\s?[a-z]/i.test(shown.text);
  return isBare ? { ...shown, value: shown.value * scale, step: shown.step * scale } : shown;
}

function cellFigures({ where, heading, headers, rows, isList }: PaperTable, mark: DecimalMark): Figure[] {
  const names = rows.slice(0, SUMMARY_ROWS).flatMap(({ label }) => label.split(/[\s()]+/));
  const hasCurrencies = new Set(names.map(currencyNamed).filter(Boolean)).size > 1;
  return headers.flatMap((header, at) => {
    const scale = Math.max(scaleNamed(header), scaleNamed(heading), scaleNamed(headers[0] ?? ""));
    const figureOf = (shown: Shown, label: string, place: string): Figure => {
      const [before, after] = [label.toLowerCase(), header.toLowerCase()];
      const unit = shown.unit || (/%|percent/i.test(header) && Math.abs(shown.value) >= 1 ? "%" : "");
      const about = { where: place, context: `${before} | ${after}`, before, after, heading };
      return { ...scaled({ ...shown, unit }, scale), ...about, place: "cell" };
    };
    const listed = rows.length > SUMMARY_ROWS ? rows.filter(({ isTotal }) => isTotal) : rows;
    const cells = listed.flatMap(({ label, numbers, texts, placeOf }) => {
      const shown = numbers[at];
      if (shown) return figureOf(shown, label, placeOf(at));
      return namesIdentifiers(header) ? [] : figuresInProse(texts[at] ?? "", mark, placeOf(at), heading);
    });
    const parts = rows.flatMap(({ isTotal, numbers }) => (isTotal ? [] : (numbers[at] ?? [])));
    if (parts.length < 2 || parts.some(({ unit }) => unit === "%")) return isList ? [] : cells;
    const value = parts.reduce((sum, part) => sum + part.value, 0);
    // Rounding errors mostly cancel, so they grow with the root of the count.
    const step = parts.reduce((least, part) => Math.min(least, part.step), Infinity) * Math.sqrt(parts.length);
    const sum = figureOf({ ...shownOf(value), step }, "", where);
    const isByCurrency =
      hasCurrencies || new Set(parts.map(({ unit }) => unit)).size > 1 || headers.some((each) => /currenc/i.test(each));
    const column: Figure = { ...sum, place: "column", parts: { count: parts.length, isByCurrency } };
    // A list's own figures are in the prose.
    return [...(isList ? [] : cells), ...(rows.length > SUMMARY_ROWS ? [] : [column])];
  });
}

/** A chart's data, with a column for each series. */
export function chartTable({ where, heading, title, labels, series, suffix }: PlacedChart): PaperTable {
  const cell = (value: number | null | undefined): string | Shown =>
    typeof value === "number" ? shownOf(suffix === "%" ? value / 100 : value, suffix === "%" ? "%" : "") : "";
  const scale = scaleNamed(`(${suffix.trim()})`) > 1 ? ` (${suffix.trim()})` : "";
  const rows = [
    ["", ...series.map(({ name }) => name + scale)],
    ...labels.map((label, at) => [label, ...series.map(({ values }) => cell(values[at]))]),
  ];
  const table = tableOf({ where, heading: `${heading} ${title}`.trim(), rows, headerRows: 1 }, "point");
  // A label such as 2024 is no value.
  for (const row of table.rows) [row.label, row.numbers[0]] = [row.texts[0] ?? "", undefined];
  return table;
}

/** A few words on a line of their own, such as "Assumptions:", head the lines after them in any format. */
function proseFigures(prose: readonly PaperPassage[], mark: DecimalMark): Figure[] {
  let [lead, last]: [string, string | undefined] = ["", undefined];
  return prose.flatMap(({ where, text, heading }) => {
    if (heading !== last) [lead, last] = ["", heading];
    return text.split("\n").flatMap((line) => {
      if (LEAD.test(line.trim())) lead = line;
      return figuresInProse(line, mark, where, `${heading ?? where} ${lead}`);
    });
  });
}

export function paperOf({ prose, tables: printed, charts }: Pages): Paper {
  const cells = printed.flatMap(({ rows }) => [...rows.slice(0, SUMMARY_ROWS), ...rows.slice(-1)].flat());
  const texts = [...prose.map(({ text }) => text), ...cells.filter((cell) => typeof cell === "string")];
  const mark = decimalMarkOf(texts);
  const tables = printed.map((table) => tableOf(table, mark));
  const figures = [
    ...proseFigures(prose, mark),
    ...[...tables, ...charts.map(chartTable)].flatMap((table) => cellFigures(table, mark)),
  ];
  const chartWords = charts.flatMap(({ title, labels, series }) => [
    title,
    ...labels,
    ...series.map(({ name }) => name),
  ]);
  const text = [...texts, ...printed.map(({ heading }) => heading), ...chartWords].join("\n").toLowerCase();
  return { text, tables, charts, figures };
}
