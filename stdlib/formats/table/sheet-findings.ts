import type { TableFinding, TableFindingKind } from "../../spreadsheets/api.js";
import { areaText, contains, overlaps } from "../workbook/address.js";
import { isBlank } from "../workbook/values.js";
import { lacksValue, type Sheet, type Workbook } from "../workbook/workbook.js";
import type { TableLayout } from "./layout.js";
import { exampleOf, wordedFinding } from "./wording.js";

/** How many other tables a message names. */
const TABLES_NAMED = 6;

/** What is wrong around a table. `all` is the sheet's tables, and `guessed` that no option said where the header is. */
export function sheetFindings(
  book: Workbook,
  sheet: Sheet,
  layout: TableLayout,
  all: TableLayout[],
  guessed: boolean,
): TableFinding[] {
  const about = (kind: TableFindingKind, rows: number[], example?: string): TableFinding[] => {
    const [row] = rows;
    if (row === undefined) return [];
    return [
      wordedFinding({ kind, count: rows.length, row: row + 1, example: example ?? exampleOf(sheet.rows[row] ?? []) }),
    ];
  };
  const fields = sheet.rows[layout.headerRow]?.length ?? Number.POSITIVE_INFINITY;
  const overflows = (row: number): boolean =>
    Number(sheet.rows[row]?.length) > fields && sheet.rows[row]?.slice(fields).every(isBlank) === false;
  const unknown = [...sheet.formulas.values()].filter((each) => lacksValue(sheet, each) && contains(layout.area, each));
  const others = all.filter(({ area }) => !overlaps(area, layout.area));
  const named = others.slice(0, TABLES_NAMED).map((each) => `${all.indexOf(each) + 1} at ${areaText(each.area)}`);
  return [
    ...about("hidden-sheet", sheet.hidden ? layout.rows : []),
    ...about("no-header", guessed && layout.headerRow === -1 ? layout.rows.slice(0, 1) : []),
    ...about("possible-record", guessed && layout.header.isDoubtful ? [layout.headerRow] : []),
    ...about(
      "other-tables",
      others.map(({ area }) => area.top),
      named.join(", "),
    ),
    ...about(
      "extra-cells",
      book.untyped?.delimiter && layout.area.right >= fields ? layout.rows.filter(overflows) : [],
    ),
    ...about(
      "formulas-without-values",
      unknown.map(({ row }) => row),
      `=${unknown[0]?.text}`,
    ),
  ];
}
