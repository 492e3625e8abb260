import type { XmlElement } from "../../xml/element.js";
import { cellsOf } from "../grid.js";
import { isOn, within } from "../markup.js";

export interface WordTable {
  /** All as long as each other. A merged cell's text is in its top left place, and an empty place has "". */
  rows: string[][];
  /** How many rows the file marks as its header. Most authors mark none. */
  headerRows: number;
  /** The merged cells, counted from 0. */
  spans: Array<{ row: number; column: number; rows: number; columns: number }>;
  /** The nearest heading above it. */
  heading?: string;
}

export function gridIn(table: XmlElement, textOf: (cell: XmlElement) => string): WordTable {
  const sources = within(table, "w:tr");
  const spans: WordTable["spans"] = [];
  const above = new Map<number, WordTable["spans"][number]>();
  const rows = sources.map((source, row) => {
    const texts: string[] = [];
    for (const { cell, column, columns, continues } of cellsOf(source)) {
      // What a merged-away cell holds is not shown, but its paragraphs still count in lists.
      const [text, upper] = [textOf(cell), above.get(column)];
      const isMerged = continues && upper && upper.row + upper.rows === row;
      texts[column + columns - 1] = "";
      texts[column] = isMerged ? "" : text;
      if (isMerged) upper.rows++;
      else above.set(column, spans[spans.push({ row, column, rows: 1, columns }) - 1] as WordTable["spans"][number]);
    }
    return texts;
  });
  const length = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return {
    rows: rows.map((row) => Array.from({ length }, (_, at) => row[at] ?? "")),
    headerRows: Math.max(
      sources.findIndex((row) => !isOn(row.child("w:trPr", "w:tblHeader"))),
      0,
    ),
    spans: spans.filter((span) => span.rows > 1 || span.columns > 1),
  };
}
