import { writeFile } from "env:fs";
import { readRows, sheets } from "env:spreadsheets";

type Args = { path: string; sheet: number; encoding?: string; rowsAPage: number; raw: boolean };

const MOST_COLUMNS = 200;

/** Cuts a sheet into pages of rows, so that it is read only once. */
export default async function grid({ path, sheet, encoding, rowsAPage, raw }: Args): Promise<object> {
  const rows = await readRows(path, { sheet, encoding, raw });
  const dir = `/tmp/sheet-${sheet}-${encoding ?? "own"}`;
  const pages = Math.max(1, Math.ceil(rows.length / rowsAPage));
  for (let page = 1; page <= pages; page++) {
    const some = rows.slice((page - 1) * rowsAPage, page * rowsAPage).map((row) => row.slice(0, MOST_COLUMNS));
    await writeFile(`${dir}/${page}.json`, JSON.stringify(some));
  }
  const isWide = rows.some((row) => row.length > MOST_COLUMNS);
  const note = isWide
    ? `These are the first ${MOST_COLUMNS} columns.`
    : rows.length === 0
      ? "This sheet is empty."
      : undefined;
  return { dir, pages, sheets: raw || encoding ? [] : await sheets(path), note };
}
