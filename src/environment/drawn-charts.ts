import type { DrawnChart } from "../support/findings.js";
import type { ChartRecord } from "../workspace/provenance.js";

/** A spec has its charts near the top, and long lists are rows. These keep the search, and the record, small. */
const [MAX_DEPTH, MAX_ITEMS, MAX_CHARTS] = [5, 300, 40];

function asChart({ type, title, labels, series, suffix }: Record<string, unknown>): DrawnChart | undefined {
  if (!Array.isArray(labels) || !Array.isArray(series) || labels.length > MAX_ITEMS) return undefined;
  const valuesOf = (values: unknown): Array<number | null> =>
    labels.map((_, at) => (typeof Object(values)[at] === "number" ? Object(values)[at] : null));
  return {
    ...{ type: String(type), title: String(title ?? ""), suffix: String(suffix ?? ""), labels: labels.map(String) },
    series: series
      .slice(0, MAX_CHARTS)
      .map((each) => ({ name: String(each?.name ?? ""), values: valuesOf(each?.values) })),
  };
}

/** Notes the charts in a call to a module. A PDF or a picture keeps only their drawing, so this is all that can be checked. */
export function noteCharts(records: ChartRecord[], args: readonly unknown[]): void {
  const into = args.filter((arg): arg is string => typeof arg === "string" && arg.startsWith("/"));
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== "object" || value === null || depth > MAX_DEPTH || ArrayBuffer.isView(value)) return;
    if (Array.isArray(value) && value.length > MAX_ITEMS) return;
    const fields = value as Record<string, unknown>;
    // A picture of a chart goes into whatever shows the picture.
    for (const record of records) if (record.into[0] === fields.image) record.into.push(...into);
    const chart = asChart(fields);
    if (!chart) for (const inner of Object.values(fields)) visit(inner, depth + 1);
    else if (records.length < MAX_CHARTS) records.push({ into: [...into], chart });
  };
  if (into.length > 0) visit(args, 0);
}
