import { inspect } from "./inspect.js";

/** The text of `console.table`. */
export function consoleTable(data: object, wanted?: string[]): string {
  if (data instanceof Map || data instanceof Set) {
    const rows = [...data].map((entry, index) => [`${index}`, ...(data instanceof Map ? entry : [entry]).map(cellOf)]);
    return draw([["(iteration index)", ...(data instanceof Map ? ["Key"] : []), "Values"], ...rows]);
  }
  const entries = Object.entries(data);
  const isRecord = (row: unknown): row is Record<string, unknown> => Object(row) === row;
  const columns = wanted ?? [...new Set(entries.flatMap(([, row]) => (isRecord(row) ? Object.keys(row) : [])))];
  const hasValues = !wanted && entries.some(([, row]) => !isRecord(row));
  const rows = entries.map(([index, row]) => [
    index,
    ...columns.map((column) => (isRecord(row) && Object.hasOwn(row, column) ? cellOf(row[column]) : "")),
    ...(hasValues ? [isRecord(row) ? "" : cellOf(row)] : []),
  ]);
  return draw([["(index)", ...columns, ...(hasValues ? ["Values"] : [])], ...rows]);
}

function cellOf(value: unknown): string {
  const crowded = typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: crowded ? -1 : 0, maxArrayLength: 3, breakLength: Number.POSITIVE_INFINITY });
}

function draw([head = [], ...body]: string[][]): string {
  const widths = head.map((title, at) =>
    body.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), title.length),
  );
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const line = (row: string[]): string => `│ ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" │ ")} │`;
  return [rule("┌", "┬", "┐"), line(head), rule("├", "┼", "┤"), ...body.map(line), rule("└", "┴", "┘")].join("\n");
}
