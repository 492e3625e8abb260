// What a reader should know about the rows behind a total.
import type { TableFinding, TableFindingKind } from "env:spreadsheets";
import { valueMentioned } from "./choose.js";
import type { Wishes } from "./options.js";
import { counted } from "./report.js";
import { cellsOf } from "./rows.js";
import type { Table } from "./table.js";

type Wordings = Partial<Record<TableFindingKind, string>>;

/** The library's own messages are for a model, and name its options. */
const DONE: Wordings = {
  "totals-rows": "Left out as totals or averages",
  "trailing-notes": "Left out as notes or headings",
  "duplicate-rows": "Left out as repeats of an earlier row",
  "inconsistent-spelling": "Counted under the commonest spelling",
  placeholders: "Without a value",
};
const LEFT: Wordings = {
  "duplicate-rows": "Kept and counted, though they are duplicates of an earlier row",
  "possible-totals": "Counted, though they could be totals",
  "stale-totals": "Subtotals that disagree with the rows above them",
  "hidden-rows": "Counted, though hidden",
  "extra-cells": "With more fields than the header, so perhaps shifted",
  "stray-values": "Not added, as they have no number",
  "struck-values": "Not added, as they are struck out",
  "error-values": "Not added, as they have an error",
  "formulas-without-values": "Not added, as their formula has no value",
};

/** Only of the whole table and of the columns that the brief uses. */
export function notesOn(table: Table, [amount, by]: Array<string | undefined>, wishes: Wishes): string[] {
  const worded =
    (wordings: Wordings, columns: unknown[]) =>
    ({ kind, column, count, row, example }: TableFinding) =>
      wordings[kind] && columns.includes(column)
        ? `${wordings[kind]}: ${counted(count)} (${count > 1 ? "such as " : ""}row ${row}, “${example}”).`
        : [];
  const [dropped] = wishes.doubtful === "drop" ? table.doubtful : [];
  const isDropped = ({ kind, count }: TableFinding): boolean =>
    !!dropped && kind === "possible-totals" && count <= table.doubtful.length;
  const spoken = valueMentioned(table, wishes);
  const others = table.findings.find(({ kind }) => kind === "other-tables");
  return [
    ...(spoken ? [`The total is of every ${spoken.column}: “${spoken.value}” is not picked out or left out.`] : []),
    ...(dropped
      ? [`Left out, as you said: ${counted(table.doubtful.length)}, from “${cellsOf(dropped, table.headers)}”.`]
      : []),
    ...(table.durations.includes(String(amount)) ? [`${amount} is in hours, so 7:30 is 7.5.`] : []),
    ...(table.sheets.length > 1 ? [`Only the sheet “${table.sheet}” is covered, of ${table.sheets.length}.`] : []),
    ...(others ? [`Only the table at ${table.range} is covered, of ${others.count + 1} on its sheet.`] : []),
    ...table.findings.filter((each) => !isDropped(each)).flatMap(worded(LEFT, [undefined, amount])),
    ...table.changes.flatMap(worded(DONE, [undefined, amount, by])),
  ];
}
