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
import summarise from "./skills/summarise-a-table.md?raw";

export interface SpreadsheetsOptions {
  /** The file last read stays parsed for a few seconds if it has no more cells than this. Default 1,000,000. */
  cacheCells?: number;
  /** Accepted for upstream's sake. Every sheet is scanned without building a tree, whatever its size. */
  streamBytes?: number;
}

type Engine = typeof import("./spreadsheets.offload.js");

const ENGINE = new URL("./spreadsheets.offload.js", import.meta.url);

function isWorkbook(bytes: Uint8Array): boolean {
  const kind = ooxmlKind(bytes);
  return kind === "xlsx" || kind === "ods" || hasOleStream(bytes, "Workbook");
}

/**
 * `env:spreadsheets`: reads, profiles, writes and updates workbooks and CSV files, and lets scripts import exceljs.
 *
 * @example createWorkingEnvironment({ stdlib: [spreadsheets()] })
 */
export function spreadsheets({ cacheCells = 1_000_000 }: SpreadsheetsOptions = {}): Adapter {
  /** A binding that has the engine do its work. The engine checks the arguments, so a bad path gets that far. */
  const binding =
    (name: keyof Engine, fs: EnvFs, ctx: AdapterContext) =>
    async <Result>(...args: unknown[]): Promise<Result> => {
      const [path] = args;
      const bytes = typeof path === "string" && path !== "" ? await fs.readBytes(path) : undefined;
      const call: Call = { args, bytes, cacheCells };
      const { result, file, warnings = [] } = await ctx.offload<Outcome>(ENGINE, name, [call]);
      if (file) await fs.writeFile(file.path, file.bytes);
      for (const warning of warnings) ctx.warn(warning);
      return result as Result;
    };

  return defineAdapter({
    name: "spreadsheets",
    description: "Read, profile, clean, write and update xlsx, xls, ods and CSV tables",
    types: `${types}\n${UNLOCK_TYPES}`,
    docs,
    skills: [{ name: "summarise-a-table", summary: "Clean a table and total it by group", body: summarise }],
    handles: { extensions: [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv"], detect: isWorkbook },
    repeatable: true,
    libraries: [exceljsLibrary],
    reexports: { Workbook: { library: "exceljs", member: "Workbook" } },
    create: (fs, ctx) =>
      ({
        describe: binding("describe", fs, ctx),
        sheets: binding("sheets", fs, ctx),
        read: binding("read", fs, ctx),
        readRows: binding("readRows", fs, ctx),
        unlock: unlockBinding(fs, ctx),
      }) satisfies typeof Api & typeof import("../shared/unlock/api.js"),
  });
}
