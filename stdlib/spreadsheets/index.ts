import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { exceljsLibrary } from "../shared/libraries/index.js";
import { hasOleStream, ooxmlKind } from "../shared/ooxml/kind.js";
import { UNLOCK_TYPES, unlockBinding } from "../shared/unlock/binding.js";
import types from "./api.d.ts?raw";
import type * as Api from "./api.js";
import type { Call, Outcome } from "./call.js";
import docs from "./README.md?raw";
import buildWorkbook from "./skills/build-a-workbook.md?raw";
import editWorkbook from "./skills/edit-a-workbook.md?raw";
import summarise from "./skills/summarise-a-table.md?raw";
import type { BindingName } from "./spreadsheets.offload.js";

export interface SpreadsheetsOptions {
  /** The file last read stays parsed for a few seconds if it has no more cells than this. Default 1,000,000. */
  cacheCells?: number;
  /** Accepted for upstream's sake. Every sheet is scanned without building a tree, whatever its size. */
  streamBytes?: number;
}

const ENGINE = new URL("./spreadsheets.offload.js", import.meta.url);
const WORKBOOK_TYPES = `/** The real exceljs 4, also importable as "exceljs". Its paths are in the tree. */
export const Workbook: typeof import("exceljs").Workbook;
`;

function isWorkbook(bytes: Uint8Array): boolean {
  const kind = ooxmlKind(bytes);
  return kind === "xlsx" || kind === "ods" || hasOleStream(bytes, "Workbook");
}

/** The file that a call starts from. The engine checks the arguments, so a bad path gets that far. */
async function inputOf(name: BindingName, path: unknown, fs: EnvFs): Promise<Uint8Array | undefined> {
  if (typeof path !== "string" || path === "" || name === "write" || name === "writeSheets") return undefined;
  return name === "append" && !(await fs.exists(path)) ? undefined : fs.readBytes(path);
}

function bindings(fs: EnvFs, ctx: AdapterContext, cacheCells: number): typeof Api {
  const perform = async (name: BindingName, args: unknown[]): Promise<unknown> => {
    const call: Call = { args, bytes: await inputOf(name, args[0], fs), cacheCells };
    const { result, file, warnings = [] } = await ctx.offload<Outcome>(ENGINE, "run", [name, call]);
    if (file) await fs.writeFile(file.path, file.bytes);
    for (const warning of warnings) ctx.warn(warning);
    return result;
  };
  const bind =
    <Result>(name: BindingName) =>
    (...args: unknown[]): Promise<Result> =>
      perform(name, args) as Promise<Result>;
  // Two changes to one file, as under `Promise.all`, must not both start from its old bytes.
  let lastChange: Promise<unknown> = Promise.resolve();
  const bindInTurn =
    (name: BindingName) =>
    (...args: unknown[]): Promise<string> => {
      const change = lastChange.then(() => perform(name, args));
      lastChange = change.catch(() => {});
      return change as Promise<string>;
    };
  return {
    describe: bind("describe"),
    sheets: bind("sheets"),
    read: bind("read"),
    readRows: bind("readRows"),
    write: bind("write"),
    writeSheets: bind("writeSheets"),
    toCsv: bind("toCsv"),
    fromCsv: bind("fromCsv"),
    append: bindInTurn("append"),
    update: bindInTurn("update"),
    recalculate: bindInTurn("recalculate"),
  };
}

/**
 * `env:spreadsheets`: reads, profiles, writes and updates workbooks and CSV files, and lets scripts import exceljs.
 *
 * @example createWorkingEnvironment({ stdlib: [spreadsheets()] })
 */
export function spreadsheets({ cacheCells = 1_000_000 }: SpreadsheetsOptions = {}): Adapter {
  return defineAdapter({
    name: "spreadsheets",
    description: "Read, profile, clean, write and update xlsx, xls, ods and CSV tables",
    types: `${types}\n${WORKBOOK_TYPES}\n${UNLOCK_TYPES}`,
    docs,
    skills: [
      { name: "summarise-a-table", summary: "Clean a table and total it by group", body: summarise },
      { name: "build-a-workbook", summary: "Write a styled workbook with formulas", body: buildWorkbook },
      { name: "edit-a-workbook", summary: "Change cells and keep charts, macros and styles", body: editWorkbook },
    ],
    handles: { extensions: [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv"], detect: isWorkbook },
    repeatable: true,
    libraries: [exceljsLibrary],
    reexports: { Workbook: { library: "exceljs", member: "Workbook" } },
    create: (fs, ctx) => ({ ...bindings(fs, ctx, cacheCells), unlock: unlockBinding(fs, ctx) }),
    check: async (path, fs, ctx) => ctx.offload(ENGINE, "check", [path, await fs.readBytes(path)]),
    text: async (path, fs, ctx) => ctx.offload(ENGINE, "text", [path, await fs.readBytes(path)]),
  });
}
