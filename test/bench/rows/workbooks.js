import { existsSync, statSync } from "node:fs";
import { range, roomFor, timed, workbench } from "../tools.js";

export const HEADERS = range(10).map((n) => `column ${n}`);
export const ROW =
  '[n, "Name " + n, "Region " + (n % 7), n % 10, n / 8, new Date(Date.UTC(2026, 0, 1 + (n % 365))), n * 3, "note", n % 2, 0.5]';

/** Made once by exceljs, and shared by the tries. */
export async function workbookAt({ scale, cache }) {
  const path = `${cache}/read-${scale}.xlsx`;
  if (existsSync(path)) return path;
  const { default: ExcelJS } = await import("exceljs");
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({ filename: path, useSharedStrings: true, useStyles: true });
  const sheet = workbook.addWorksheet("Data");
  const rowOf = new Function("n", `return ${ROW}`);
  sheet.addRow(HEADERS).commit();
  for (const n of range(100_000 * scale)) sheet.addRow(rowOf(n)).commit();
  await workbook.commit();
  return path;
}

export const readWorkbook = {
  title: "Read a 100,000 × 10 workbook to records (plain: exceljs)",
  target: { against: "plain", ratio: 0.2 },
  scales: true,
  prepare: workbookAt,
  answer: (scale) => 450_000 * scale,
  async ours(given) {
    const { spreadsheets } = await import("foundry-workbench/stdlib");
    const { env, script } = await workbench({ ...roomFor(given.scale), stdlib: [spreadsheets()] });
    await env.mount(await workbookAt(given), "/inbox/a.xlsx");
    return timed(
      await script(`import { read } from "env:spreadsheets";
      export default async () => (await read("/inbox/a.xlsx")).rows.reduce((sum, row) => sum + row["column 3"], 0)`),
    );
  },
  plain: (given) =>
    timed(async () => {
      const { default: ExcelJS } = await import("exceljs");
      const [sheet] = (await new ExcelJS.Workbook().xlsx.readFile(await workbookAt(given))).worksheets;
      const records = sheet
        .getSheetValues()
        .slice(2)
        .map((row) => Object.fromEntries(HEADERS.map((name, at) => [name, row[at + 1]])));
      return records.reduce((sum, row) => sum + row["column 3"], 0);
    }),
};

const WRITE = `
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Data");
  sheet.addRow(${JSON.stringify(HEADERS)}).font = { bold: true };
  for (let n = 0; n < rows; n++) {
    const row = sheet.addRow(${ROW});
    row.getCell(5).numFmt = "#,##0.00";
    if (n % 2) row.getCell(2).fill = { type: "pattern", pattern: "solid", fgColor: { argb: "FFEEEEEE" } };
  }
  await workbook.xlsx.writeFile(path);
  return statSync(path).size > rows * 20 && sheet.rowCount;`;

export const writeWorkbook = {
  title: "Write a 50,000 × 10 styled workbook with exceljs",
  target: { against: "plain", ratio: 1.2, stallMs: 50 },
  scales: true,
  answer: (scale) => 50_000 * scale + 1,
  async ours({ scale }) {
    const { spreadsheets } = await import("foundry-workbench/stdlib");
    const { script } = await workbench({ ...roomFor(scale), stdlib: [spreadsheets()] });
    const run = await script(
      `import ExcelJS from "exceljs"; import { statSync } from "fs"; export default async ({ rows, path }) => {${WRITE}}`,
    );
    return timed(() => run({ rows: 50_000 * scale, path: "/out/a.xlsx" }));
  },
  plain: ({ scale, dir }) =>
    timed(async () => {
      const write = new (async () => {}).constructor("ExcelJS", "statSync", "rows", "path", WRITE);
      return write((await import("exceljs")).default, statSync, 50_000 * scale, `${dir}/a.xlsx`);
    }),
};
