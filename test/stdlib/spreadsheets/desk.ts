import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { spreadsheets } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import { tempDir } from "../../support/temp.js";
import { plainOffice } from "../render/office.js";

/** An environment whose `call` runs one binding from inside a script. */
export async function openDesk(options = {}) {
  const adapter = spreadsheets();
  const { env, fs, script, audit } = await createAdapterTestEnv(adapter, options);
  await fs.writeFile(
    "/scripts/call.js",
    'import * as module from "env:spreadsheets";\nexport default ({ name, args }) => module[name](...args);',
  );
  const run = async (name, ...args) => {
    const outcome = await env.runScript("/scripts/call.js", { name, args: args.filter((arg) => arg !== undefined) });
    if (!outcome.ok) throw new Error(outcome.error);
    return outcome;
  };
  const call = async (name, ...args): Promise<any> => (await run(name, ...args)).result;
  let count = 0;
  const put = async (content, extension = "csv") => {
    const path = `/tmp/file-${++count}.${extension}`;
    await fs.writeFile(path, await content);
    return path;
  };
  const verb = (name, input) => env.tools.find((tool) => tool.name === name).do(input);
  return { adapter, env, fs, script, audit, run, call, put, verb };
}

/** A workbook written by exceljs, with these rows on the sheet "Data". */
export async function excel(rows, adjust = (_sheet, _book) => {}) {
  const book = new ExcelJS.Workbook();
  const sheet = book.addWorksheet("Data");
  sheet.addRows(rows);
  adjust(sheet, book);
  return new Uint8Array(await book.xlsx.writeBuffer());
}

export async function openInExcelJs(bytes) {
  return new ExcelJS.Workbook().xlsx.load(bytes);
}

/** Has LibreOffice save a file in other formats, and gives a reader of what it wrote. */
export async function viaLibreOffice(bytes, name: string, ...formats: string[]) {
  const dir = tempDir();
  writeFileSync(join(dir, name), bytes);
  for (const format of formats) await plainOffice(dir, ["--convert-to", format, "--outdir", "out", name]);
  return (output: string) => readFileSync(join(dir, "out", output));
}
