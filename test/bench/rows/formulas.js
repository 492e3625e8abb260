import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { range, timed, workbench } from "../tools.js";

const [ORDERS, LOOKUPS, MONTHS] = [200_000, 20_000, 12];
const REGIONS = ["North", "South", "East", "West"];
/** No formula here gives this, so a cell that still has it was not evaluated. */
const STALE = -1;

const orderOf = (n) => [`ID${n}`, REGIONS[n % 4], 1 + (Math.floor(n / 4) % MONTHS), 1 + (n % 9), (n % 400) / 4];
const amountOf = (n) => orderOf(n)[3] * orderOf(n)[4];
const TOTAL = range(ORDERS).reduce((sum, n) => sum + amountOf(n), 0);

/** Each formula has `result` for its stored value, or has none. */
async function workbookAt(cache, result) {
  const path = `${cache}/formulas${result ?? ""}.xlsx`;
  if (existsSync(path)) return path;
  const { default: ExcelJS } = await import("exceljs");
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({ filename: path, useSharedStrings: true });
  const [summary, lookups, orders] = ["Summary", "Lookups", "Orders"].map((name) => workbook.addWorksheet(name));
  for (const n of range(REGIONS.length * MONTHS)) {
    const formula = `SUMIFS(Orders!F:F,Orders!B:B,A${n + 1},Orders!C:C,B${n + 1})`;
    summary.addRow([REGIONS[n % 4], 1 + Math.floor(n / 4), { formula, result }]);
  }
  summary.commit();
  for (const n of range(LOOKUPS)) {
    lookups.addRow([`ID${(n * 7919) % ORDERS}`, { formula: `VLOOKUP(A${n + 1},Orders!A:C,3,FALSE)`, result }]).commit();
  }
  lookups.commit();
  for (const n of range(ORDERS)) orders.addRow([...orderOf(n), { formula: `D${n + 1}*E${n + 1}`, result }]).commit();
  await workbook.commit();
  return path;
}

/** The values of each sheet's formulas, by a reader that is not ours. */
async function resultsIn(bytes) {
  const zip = await (await import("jszip")).default.loadAsync(bytes);
  const sheets = await Promise.all([1, 2, 3].map((n) => zip.file(`xl/worksheets/sheet${n}.xml`).async("string")));
  return sheets.map((xml) => Array.from(xml.matchAll(/<\/f><v>([^<]*)/g), ([, value]) => Number(value)));
}

async function totalIn(bytes) {
  const [totals, months] = await resultsIn(bytes);
  return months.filter((month) => month >= 1).length === LOOKUPS && totals.reduce((sum, each) => sum + each);
}

async function timedCall(path, call, answerOf) {
  const { spreadsheets } = await import("foundry-workbench/stdlib");
  const { env, script } = await workbench({ stdlib: [spreadsheets()] });
  await env.mount(path, "/inbox/a.xlsx");
  const figures = await timed(
    await script(`import * as sheets from "env:spreadsheets"; export default () => sheets.${call}`),
  );
  return { ...figures, answer: await answerOf(await env.fs.readBytes("/tmp/b.xlsx")) };
}

const RECALCULATE = 'recalculate("/inbox/a.xlsx", "/tmp/b.xlsx")';

const recalculate = {
  title: "Recalculate 200,000 products, 48 SUMIFS over whole columns and 20,000 VLOOKUPs (plain: LibreOffice)",
  target: { against: "plain", ratio: 0.1 },
  prepare: ({ cache }) => workbookAt(cache),
  answer: () => TOTAL,
  ours: async ({ cache }) => timedCall(await workbookAt(cache), RECALCULATE, totalIn),
  async plain({ cache, dir }) {
    const args = [
      "--headless",
      `-env:UserInstallation=file://${cache}/office`,
      "--convert-to",
      "xlsx",
      "--outdir",
      dir,
    ];
    const path = await workbookAt(cache);
    const figures = await timed(() => execFileSync("soffice", [...args, path], { stdio: "ignore" }));
    return { ...figures, answer: await totalIn(readFileSync(`${dir}/formulas.xlsx`)) };
  },
};

/** The cell's own product, and each total. */
const REACHED = 1 + REGIONS.length * MONTHS;

const changeOneCell = {
  title: "Change one cell of that workbook (plain: recalculating it all)",
  target: { most: REACHED, of: "evaluated" },
  prepare: ({ cache }) => workbookAt(cache, STALE),
  answer: () => true,
  async ours({ cache }) {
    const call = 'update("/inbox/a.xlsx", { "Orders!D7": 100 }, { output: "/tmp/b.xlsx" })';
    const count = async (bytes) => (await resultsIn(bytes)).flat().filter((value) => value !== STALE).length;
    const { answer: evaluated, ...figures } = await timedCall(await workbookAt(cache, STALE), call, count);
    return { ...figures, evaluated, answer: evaluated >= REACHED, detail: `${evaluated} formulas evaluated` };
  },
  plain: async ({ cache }) =>
    timedCall(await workbookAt(cache, STALE), RECALCULATE, async (bytes) => (await totalIn(bytes)) === TOTAL),
};

export const FORMULA_ROWS = { recalculate, changeOneCell };
