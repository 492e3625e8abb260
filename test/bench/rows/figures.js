import { range, roomFor, timed, workbench } from "../tools.js";

const REGIONS = ["North", "South", "East", "West"];

/** With some rows repeated, so that there is a slip to look for. */
function ordersOf(scale) {
  const lines = range(100_000 * scale).map((n) => {
    const day = new Date(Date.UTC(2026, 0, 1 + (n % 365))).toISOString().slice(0, 10);
    return `A${n},${day},${REGIONS[n % 4]},Customer ${n % 500},${1 + (n % 9)},${((n * 7919) % 90_000) / 100}`;
  });
  return ["Order,Date,Region,Customer,Units,Amount", ...lines, ...lines.slice(0, 20)].join("\n");
}

const REPORT = `
  const regions = Array.from(Map.groupBy(rows, (row) => row.Region), ([name, some]) => [name, some.reduce((sum, row) => sum + Number(row.Amount), 0)]);
  const total = regions.reduce((sum, [, amount]) => sum + amount, 0);
  await pdf.create("/out/report.pdf", { title: "Orders", content: [
    { text: "There were " + rows.length + " orders." },
    { table: { headers: ["Region", "Revenue"], rows: regions, total: ["Total", total] } },
  ] });`;

/** The same `run_script`, with the modules' check on figures and without it. */
function rowFor(how, reading) {
  async function measure({ scale }, isChecked) {
    const { documents, spreadsheets } = await import("foundry-workbench/stdlib");
    const stdlib = [spreadsheets(), documents()].map((module) =>
      isChecked ? module : { ...module, tieOut: undefined },
    );
    const room = roomFor(scale);
    const limits = { ...room.limits, ...(scale > 1 && { maxWholeFileBytes: room.limits.maxFileBytes }) };
    const { env, verb, script } = await workbench({ ...room, limits, stdlib });
    await env.mount(Buffer.from(ordersOf(scale)), "/inbox/orders.csv");
    await script(`import { pdf } from "env:documents"; ${reading} ${REPORT} }`);
    return timed(async () => !(await verb("run_script", { path: "/scripts/job.js" })).includes("finding"));
  }
  return {
    title: `Report on 100,000 rows, by ${how}, with its figures checked (plain: unchecked)`,
    target: { against: "plain", ratio: 1.2, stallMs: 50 },
    scales: true,
    answer: () => true,
    ours: (given) => measure(given, true),
    plain: (given) => measure(given, false),
  };
}

export const figuresByRead = rowFor(
  "read",
  `import { read } from "env:spreadsheets";
  export default async () => { const { rows } = await read("/inbox/orders.csv", { drop: ["duplicates"] });`,
);

export const figuresByParse = rowFor(
  "csv.parse",
  `import { readFile } from "env:fs"; import { csv } from "env:std";
  export default async () => { const rows = [...new Map(csv.parse(await readFile("/inbox/orders.csv")).map((row) => [row.Order, row])).values()];`,
);
