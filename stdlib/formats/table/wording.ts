import { shown } from "../../../src/support/arguments.js";
import type { TableFinding, TableFindingKind } from "../../spreadsheets/api.js";
import { isBlank, textOf, type Value } from "../workbook/values.js";
import { clipSample } from "./profile.js";

interface Wording {
  /** Follows a count of cells or rows. */
  what: string;
  fix: string;
  /** What `clean` or `drop` did about it. */
  done?: string;
}

const CLEAN = "Read without { clean: false }.";
const drop = (kind: string): Pick<Wording, "fix" | "done"> => ({
  fix: `To leave them out, read with { drop: ["${kind}"] }.`,
  done: "Left out.",
});
const kept = (kind: string): Pick<Wording, "fix" | "done"> => ({
  fix: `They are among the rows because keep has "${kind}".`,
  done: "Set aside.",
});

const WORDINGS: Readonly<Record<TableFindingKind, Wording>> = {
  "numbers-as-text": { what: "number(s) stored as text", fix: CLEAN, done: "Made numbers." },
  "currency-signs": { what: "number(s) with a currency sign, so text", fix: CLEAN, done: "Made numbers." },
  "mixed-currencies": {
    what: "value(s) in mixed currencies or units",
    fix: "Convert them to one, or total each by itself.",
  },
  "ambiguous-numbers": {
    what: "number(s) whose decimal mark is ambiguous",
    fix: 'Read with { decimal: "." } or { decimal: "," }.',
  },
  "dates-as-text": { what: "date(s) stored as text", fix: CLEAN, done: "Made ISO dates." },
  "dates-as-numbers": { what: "date(s) stored as a number", fix: CLEAN, done: "Made ISO dates." },
  "mixed-date-formats": { what: "date(s) in another format than the rest", fix: CLEAN, done: "Made ISO dates." },
  "ambiguous-dates": {
    what: "date(s) whose order of day and month is ambiguous",
    fix: 'Read with { dateOrder: "dmy" } or { dateOrder: "mdy" }.',
  },
  placeholders: { what: "placeholder(s) for a missing value", fix: CLEAN, done: "Made null." },
  "stray-values": { what: "value(s) of another type than the rest", fix: "Decide what they mean before calculating." },
  "error-values": { what: "error value(s)", fix: "Leave them out of totals, and say so." },
  "extra-spaces": { what: "value(s) with extra spaces", fix: CLEAN, done: "Trimmed." },
  "inconsistent-spelling": {
    what: "value(s) differing from others only by case, spaces or a final dot",
    fix: CLEAN,
    done: "Given the commonest spelling.",
  },
  "duplicate-rows": { what: "row(s) repeating an earlier row", ...drop("duplicates") },
  "totals-rows": { what: "row(s) of totals or averages, which a sum would count twice", ...kept("totals") },
  "possible-totals": {
    what: "row(s) that could be a total or a record, kept as a record",
    fix: "If it is a total, leave it out of any sum.",
  },
  "stale-totals": {
    what: "subtotal(s) that disagree with the sum of the records above",
    fix: 'Go by the records, and say that the file disagrees. If it is a record, read with { keep: ["totals"] }.',
  },
  "trailing-notes": { what: "note(s) or heading(s), which may say how to count the rows", ...kept("notes") },
  "repeated-headers": { what: "row(s) of column names or units among the data", ...kept("headers") },
  "hidden-columns": {
    what: "hidden column(s)",
    fix: "Use them only if you mean to.",
    done: 'Left out. To have them, read with { keep: ["hiddenColumns"] }.',
  },
  "other-tables": { what: "other table(s), not read", fix: "To read one, give its number as { table }." },
  "struck-values": { what: "value(s) struck out, left as text", fix: "They are usually not meant to count." },
  "hidden-rows": { what: "hidden row(s)", ...drop("hidden") },
  "hidden-sheet": { what: "row(s) on a hidden sheet", fix: "Use them only if you mean to." },
  "extra-cells": {
    what: "row(s) with more fields than the header, so perhaps shifted by an unquoted delimiter",
    fix: "Look at them with readRows.",
  },
  "no-header": {
    what: "first row(s) like the data, so read as a record, with letters for headers",
    fix: "If it is the header, give its number as { headerRow }.",
  },
  "possible-record": {
    what: "first row(s) read as the header, though its year could be a record's amount",
    fix: "If it is a record, read with { headerRow: 0 }.",
  },
  "formulas-without-values": {
    what: "formula(s) with no value, which could not be calculated and read as null",
    fix: "See them with { formulas: true }, and work them out in the script.",
  },
};

export function exampleOf(values: ReadonlyArray<Value | undefined>, length?: number): string {
  const filled = values.filter((value) => !isBlank(value));
  // A calculated figure has an error past the 15 digits that Excel shows.
  const asShown = (value: Value | undefined): string =>
    textOf(typeof value === "number" ? Number(value.toPrecision(15)) : value);
  return clipSample(filled.map(asShown).join(", "), length);
}

export function isMendable(kind: TableFindingKind): boolean {
  return WORDINGS[kind].fix === CLEAN;
}

/** `mended` words it as a change that was made. */
export function wordedFinding(facts: Omit<TableFinding, "message">, mended = false): TableFinding {
  const { kind, column, count, row, example } = facts;
  const { what, fix, done } = WORDINGS[kind];
  const subject = `${count} ${what.replace("(s)", count === 1 ? "" : "s")}`;
  const place = column === undefined ? "" : `${shown(column)} has `;
  return { ...facts, message: `${place}${subject} (row ${row}: ${JSON.stringify(example)}). ${mended ? done : fix}` };
}
