import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import type { Outcome } from "../calls/engine-call.js";
import { calculate } from "../formats/formulas/calculate.js";
import { input } from "../formats/inputs.js";
import { differingCells, pairSheets, shapeDifferences, sheetDifferences } from "../formats/workbook/compare.js";
import { openWorkbook } from "../formats/workbook/open.js";
import { lacksValue, sheetsOf, type Workbook } from "../formats/workbook/workbook.js";
import { lookDifferences, partDifferences } from "../formats/xlsx/compare-parts.js";
import { XlsxWorkbook } from "../formats/xlsx/xlsx-workbook.js";
import type { CellDifference, Differences } from "./api.js";
import type { WorkbookCall } from "./call.js";

/** The cells, and the lines on structure, that are listed unless more are asked for. */
const USUAL_LIMIT = 40;

export async function diff(call: WorkbookCall): Promise<Outcome<Differences>> {
  const given = checkArguments('diff("/inbox/q3.xlsx", "/out/q3.xlsx")', call.args, {
    before: pathArgument,
    after: pathArgument,
    options: optionsOf({ limit: z._default(z.int().check(z.minimum(0)), USUAL_LIMIT) }),
  });
  const open = async (path: string): Promise<Workbook> => {
    const book = await openWorkbook(path, { ...call, bytes: input(call.inputs, path) });
    if (sheetsOf(book).some((sheet) => [...sheet.formulas.values()].some((formula) => lacksValue(sheet, formula))))
      await calculate(book, []);
    return book;
  };
  const [before, after, { limit }] = [await open(given.before), await open(given.after), given.options];
  const pairs = pairSheets(before, after);
  const structure = [...sheetDifferences(before, after, pairs), ...pairs.flatMap(shapeDifferences)];
  if (before instanceof XlsxWorkbook && after instanceof XlsxWorkbook) {
    structure.push(
      ...partDifferences(before.file, after.file, pairs),
      ...lookDifferences(before.file, after.file, pairs),
    );
  }
  // What was typed comes before the results that follow from it.
  const [typed, results]: [CellDifference[], CellDifference[]] = [[], []];
  let totalCells = 0;
  for (const pair of pairs) {
    for (const cell of differingCells(pair, pairs)) {
      const list = cell.formula && cell.formulaBefore === undefined ? results : typed;
      if (list.length < limit) list.push(cell);
      totalCells++;
    }
  }
  const more = structure.splice(Math.max(limit, USUAL_LIMIT)).length;
  if (more > 0) structure.push(`and ${more} more`);
  return { result: { structure, cells: [...typed, ...results].slice(0, limit), totalCells } };
}
