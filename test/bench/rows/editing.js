import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { range, timed, workbench } from "../tools.js";
import { HEADERS, ROW, workbookAt } from "./workbooks.js";

const RECORDS = 500_000;
/** Short values, so that their CSV is within the default limit on a file. */
const RECORD =
  '[n, "N" + n, "R" + (n % 7), n % 10, (n % 800) / 8, "2026-01-" + (10 + (n % 20)), n % 300, "note", n % 2, 0.5]';
const recordOf = new Function("n", `return ${RECORD}`);

async function scriptOf(source, file) {
  const { spreadsheets } = await import("foundry-workbench/stdlib");
  const { env, script } = await workbench({ stdlib: [spreadsheets()] });
  if (file) await env.mount(file, `/inbox/a.${file.split(".").at(-1)}`);
  return script(`import { edit, fromCsv, write } from "env:spreadsheets"; import { statSync } from "fs";
    export default async () => { ${source} };`);
}

function csvAt({ cache }) {
  const path = `${cache}/records.csv`;
  if (!existsSync(path)) writeFileSync(path, [HEADERS, ...range(RECORDS).map(recordOf)].join("\n"));
  return path;
}

/** Writes rows with exceljs's streaming writer. Their sixth value is a date. */
async function streamed(path, count, rowAt) {
  const { default: ExcelJS } = await import("exceljs");
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({ filename: path, useStyles: true });
  const sheet = workbook.addWorksheet("Data");
  sheet.addRow(HEADERS).commit();
  for (let n = 0; n < count; n++) {
    const row = rowAt(n);
    sheet.addRow(row.with(5, new Date(row[5]))).commit();
    // Or its zip would never drain.
    if (n % 1000 === 0) await new Promise(setImmediate);
  }
  await workbook.commit();
  return statSync(path).size > count * 20;
}

const IS_WRITTEN = `return statSync("/out/a.xlsx").size > ${RECORDS * 20}`;

const insertRow = {
  title: "Insert a row at the top of a 100,000 × 10 sheet (plain: exceljs)",
  target: { against: "plain", ratio: 0.3 },
  prepare: workbookAt,
  answer: () => true,
  async ours(given) {
    const source = `const n = 0;
      const { changes } = await edit("/inbox/a.xlsx", [{ op: "insertRows", at: 2, rows: [${ROW}] }], { output: "/out/a.xlsx" });
      return changes.length === 1;`;
    return timed(await scriptOf(source, await workbookAt(given)));
  },
  plain: (given) =>
    timed(async () => {
      const { default: ExcelJS } = await import("exceljs");
      const workbook = await new ExcelJS.Workbook().xlsx.readFile(await workbookAt(given));
      await workbook.xlsx.writeFile(`${given.dir}/a.xlsx`);
      return true;
    }),
};

const writeRecords = {
  title: "Write 500,000 × 10 records to xlsx (plain: exceljs, streaming)",
  target: { against: "plain", ratio: 0.5 },
  answer: () => true,
  async ours() {
    const fields = HEADERS.map((name, at) => `"${name}": row[${at}]`).join(", ");
    const source = `const records = Array.from({ length: ${RECORDS} }, (_, n) => { const row = ${RECORD}; return { ${fields} }; });
      await write("/out/a.xlsx", records); ${IS_WRITTEN}`;
    return timed(await scriptOf(source));
  },
  plain: ({ dir }) => timed(() => streamed(`${dir}/a.xlsx`, RECORDS, recordOf)),
};

const convertRecords = {
  title: "fromCsv of the same records (plain: split, and exceljs, streaming)",
  target: { against: "plain", ratio: 0.5 },
  prepare: csvAt,
  answer: () => true,
  ours: async (given) =>
    timed(await scriptOf(`await fromCsv("/inbox/a.csv", "/out/a.xlsx"); ${IS_WRITTEN}`, csvAt(given))),
  plain: (given) =>
    timed(() => {
      const lines = readFileSync(csvAt(given), "utf8").split("\n");
      const typed = (text) => (Number.isNaN(Number(text)) ? text : Number(text));
      return streamed(`${given.dir}/a.xlsx`, RECORDS, (n) => lines[n + 1].split(",").map(typed));
    }),
};

export const EDITING_ROWS = { insertRow, writeRecords, convertRecords };
