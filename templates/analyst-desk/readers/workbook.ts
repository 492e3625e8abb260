import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Element } from "@xmldom/xmldom";
import JSZip from "jszip";
import { all, childrenOf, openPackage, type Part } from "./office.js";
import { runProgram, withFile } from "./program.js";

interface Style {
  /** Its number format's code. Empty for General. */
  format: string;
  /** Bold, or on a fill. */
  standsOut: boolean;
}

export interface Cell extends Style {
  address: string;
  value: string | number | Date;
  formula: string | undefined;
  /** Its column's, in digits. */
  width: number;
}

export interface Sheet {
  name: string;
  rows: Cell[][];
  /** An Excel table, which styles its own header. */
  hasTable: boolean;
}

const DEFAULT_WIDTH = 9;
const DAY_MS = 86_400_000;
/** Stand-ins for the formats that Excel knows by number, with the same length and kind. */
const BUILT_IN_FORMATS: Array<[ids: number[], code: string]> = [
  [[1], "0"],
  [[2], "0.00"],
  [[3, 5, 6, 37, 38, 41, 42], "#,##0"],
  [[4, 7, 8, 39, 40, 43, 44], "#,##0.00"],
  [[14, 15, 16, 17, 22], "yyyy-mm-dd"],
];

/** The visible sheets. Some libraries save formulas with no value, or with 0: LibreOffice then calculates them. */
export async function readWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  const { sheets, paths } = await parse(bytes);
  const formulas = sheets.flatMap(({ rows }) => rows.flat()).filter(({ formula }) => formula !== undefined);
  if (formulas.length === 0 || formulas.some(({ value }) => value)) return sheets;
  return (await parse(await calculated(bytes, paths))).sheets;
}

async function calculated(bytes: Uint8Array, sheetPaths: string[]): Promise<Uint8Array> {
  // LibreOffice trusts a saved value, so those go first.
  const zip = await JSZip.loadAsync(bytes);
  for (const path of sheetPaths) {
    const xml = (await zip.file(path)?.async("string")) ?? "";
    zip.file(path, xml.replace(/(?<=<\/f>)<v>0?<\/v>/g, ""));
  }
  return withFile("answer.xlsx", await zip.generateAsync({ type: "uint8array" }), async (path, dir) => {
    const profile = `-env:UserInstallation=${pathToFileURL(join(dir, "profile"))}`;
    await runProgram("soffice", [profile, "--headless", "--convert-to", "xlsx", "--outdir", join(dir, "out"), path]);
    return readFile(join(dir, "out", "answer.xlsx"));
  });
}

async function parse(bytes: Uint8Array): Promise<{ sheets: Sheet[]; paths: string[] }> {
  const book = await openPackage(bytes, "workbook");
  const strings = all((await book.related("sharedStrings"))[0]?.root, "si").map(textOf);
  const styles = stylesOf((await book.related("styles"))[0]);
  const isFrom1904 = ["1", "true"].includes(all(book.root, "workbookPr")[0]?.getAttribute("date1904") ?? "");
  const dayZero = isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);

  const valueOfCell = (cell: Element, format: string): Cell["value"] => {
    const [type, saved] = [cell.getAttribute("t") || "n", all(cell, "v")[0]?.textContent ?? ""];
    if (type === "s") return strings[Number(saved)] ?? "";
    if (type === "inlineStr") return textOf(cell);
    if (type === "d") return new Date(saved.slice(0, 10));
    if (type !== "n" || saved === "") return saved;
    const isDate = /[dy]/i.test(format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
    return isDate ? new Date(dayZero + Math.floor(Number(saved)) * DAY_MS) : Number(saved);
  };

  const [sheets, paths]: [Sheet[], string[]] = [[], []];
  for (const entry of all(book.root, "sheet")) {
    const { root, path } = await book.follow(entry);
    paths.push(path);
    if (/hidden/i.test(entry.getAttribute("state") ?? "")) continue;
    const widthAt = widthsOf(root);
    const cellOf = (cell: Element): Cell => {
      const address = cell.getAttribute("r") ?? "";
      const style = styles[Number(cell.getAttribute("s"))] ?? { format: "", standsOut: false };
      const formula = all(cell, "f")[0]?.textContent ?? undefined;
      return { ...style, address, formula, value: valueOfCell(cell, style.format), width: widthAt(address) };
    };
    const rows = all(root, "row").map((row) => all(row, "c").map(cellOf));
    sheets.push({ name: entry.getAttribute("name") ?? "", rows, hasTable: all(root, "tablePart").length > 0 });
  }
  return { sheets, paths };
}

function textOf(parent: Element): string {
  return all(parent, "t")
    .map(({ textContent }) => textContent)
    .join("");
}

function numberAt(element: Element | undefined, attribute: string): number {
  return Number(element?.getAttribute(attribute));
}

function stylesOf(part: Part | undefined): Style[] {
  const list = (name: string): Element[] => childrenOf(all(part?.root, name)[0]);
  const [fonts, fills, formats] = [list("fonts"), list("fills"), list("numFmts")];
  return list("cellXfs").map((style) => {
    const id = numberAt(style, "numFmtId");
    const own = formats.find((format) => numberAt(format, "numFmtId") === id)?.getAttribute("formatCode");
    const code = own ?? BUILT_IN_FORMATS.find(([ids]) => ids.includes(id))?.[1] ?? "";
    const bold = all(fonts[numberAt(style, "fontId")], "b")[0];
    const pattern = all(fills[numberAt(style, "fillId")], "patternFill")[0]?.getAttribute("patternType");
    const isBold = bold !== undefined && !["0", "false"].includes(bold.getAttribute("val") ?? "");
    return { format: code === "General" ? "" : code, standsOut: isBold || pattern === "solid" };
  });
}

function widthsOf(sheet: Element): (address: string) => number {
  const columns = all(sheet, "col");
  const usual = numberAt(all(sheet, "sheetFormatPr")[0], "defaultColWidth") || DEFAULT_WIDTH;
  return (address) => {
    const at = [...address.replace(/\d+/, "")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    const column = columns.find((col) => numberAt(col, "min") <= at && at <= numberAt(col, "max"));
    return numberAt(column, "width") || usual;
  };
}
