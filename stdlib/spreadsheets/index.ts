import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import { heldLimits } from "../../src/support/held-limits.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { runEngine } from "../calls/engine-call.js";
import { inPathOrder } from "../calls/path-turns.js";
import { tieOut } from "../calls/tie-out.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import { validated } from "../calls/validated.js";
import type { Source } from "../formats/inputs.js";
import { hasOleStream, ooxmlKind } from "../formats/opc/kind.js";
import { exceljsLibrary } from "../libraries/index.js";
import types from "./api.d.ts?raw";
import type * as Api from "./api.js";
import docs from "./README.md?raw";
import buildWorkbook from "./skills/build-a-workbook.md?raw";
import editWorkbook from "./skills/edit-a-workbook.md?raw";
import summarise from "./skills/summarise-a-table.md?raw";
import type { BindingName } from "./spreadsheets.offload.js";

export interface SpreadsheetsOptions {
  /** The file last read stays parsed for a few seconds if it has no more cells than this. Default 1,000,000. */
  cacheCells?: number;
}

const ENGINE = new URL("./spreadsheets.offload.js", import.meta.url);
const WORKBOOK_TYPES = `/** The real exceljs 4, also importable as "exceljs". Its paths are in the tree. */
export const Workbook: typeof import("exceljs").Workbook;
`;

function isWorkbook(bytes: Uint8Array): boolean {
  const kind = ooxmlKind(bytes);
  return kind === "xlsx" || kind === "ods" || hasOleStream(bytes, "Workbook");
}

/** The files that a call starts from: the one that its first argument names, and the pictures of its operations. */
async function inputsOf(name: BindingName, [path, second, options]: unknown[], fs: EnvFs): Promise<unknown[]> {
  if (name === "diff") return [path, second];
  const operations: unknown = name === "edit" ? second : Object(options).operations;
  const pictures = Array.isArray(operations) ? operations.map((each) => each?.op === "picture" && each.path) : [];
  const isNew = name === "append" ? !(typeof path === "string" && (await fs.exists(path))) : name.startsWith("write");
  return isNew ? pictures : [path, ...pictures];
}

async function sourceOf(path: string, fs: EnvFs): Promise<Source> {
  return { bytes: await fs.readBytes(path), maxFileBytes: heldLimits(fs.limits).file.bytes };
}

/** The second argument is rows, which only the engine looks at. */
function withRows<Binding extends object>(binding: Binding): Binding {
  return Object.assign(binding, { passesOn: 1 });
}

function bindings(fs: EnvFs, ctx: AdapterContext, cacheCells: number): typeof Api {
  const settings = { cacheCells, maxFileBytes: heldLimits(fs.limits).file.bytes };
  const bind =
    <Result>(name: BindingName) =>
    (...args: unknown[]): Promise<Result> =>
      inPathOrder(ctx, args, async () =>
        runEngine(fs, ctx, ENGINE, "run", [name, args, settings], await inputsOf(name, args, fs)),
      );
  return {
    describe: bind("describe"),
    sheets: bind("sheets"),
    read: bind("read"),
    readRows: bind("readRows"),
    write: withRows(bind("write")),
    writeSheets: withRows(bind("writeSheets")),
    edit: bind("edit"),
    diff: bind("diff"),
    toCsv: bind("toCsv"),
    fromCsv: bind("fromCsv"),
    append: withRows(bind("append")),
    update: bind("update"),
    recalculate: bind("recalculate"),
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
    description: "Read, profile, clean, write and edit xlsx, xls, ods and CSV tables",
    types: `${types}\n${WORKBOOK_TYPES}\n${UNLOCK_TYPES}`,
    docs,
    skills: [
      { name: "summarise-a-table", summary: "Clean a table and total it by group", body: summarise },
      { name: "build-a-workbook", summary: "Write a new workbook with formulas and a chart", body: buildWorkbook },
      {
        name: "edit-a-workbook",
        summary: "Change an existing workbook: cells, rows, formats, charts",
        body: editWorkbook,
      },
    ],
    handles: { extensions: [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv"], detect: isWorkbook },
    repeatable: true,
    libraries: [exceljsLibrary],
    reexports: { Workbook: { library: "exceljs", member: "Workbook" } },
    create: (fs, ctx) => ({ ...bindings(fs, ctx, cacheCells), unlock: unlockBinding(fs, ctx) }),
    tieOut,
    check: validated(async (path, fs, ctx, originals) =>
      ctx.offload(ENGINE, "check", [path, await sourceOf(path, fs), originals]),
    ),
    text: async (path, fs, ctx) => ctx.offload(ENGINE, "text", [path, await sourceOf(path, fs)]),
  });
}
