// A sheet's rows as a table, with Excel's letters and numbers.
import { element } from "./page.js";

const letterOf = (column) =>
  (column < 26 ? "" : letterOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

function cellView(value) {
  // Excel shows 15 digits, which hides the error of binary fractions.
  if (typeof value === "number") return element("td", { className: "number" }, String(Number(value.toPrecision(15))));
  const text = String(value ?? "")
    .replace(/^(\d{4}-\d\d-\d\d)T(?:00:00:00|(\d\d:\d\d:\d\d))\.\d+Z$/, "$1 $2")
    .trim();
  return element("td", text.length > 40 ? { title: text } : {}, text);
}

export function gridView({ rows, firstRow }) {
  const columns = Array.from({ length: Math.max(0, ...rows.map((row) => row.length)) }, (_, column) => column);
  const heading = (scope, text) => element("th", { scope }, text);
  return element(
    "table",
    {},
    element(
      "tr",
      {},
      heading("col", ""),
      columns.map((column) => heading("col", letterOf(column))),
    ),
    rows.map((row, at) =>
      element(
        "tr",
        {},
        heading("row", String(firstRow + at)),
        columns.map((column) => cellView(row[column])),
      ),
    ),
  );
}
