import {
  type Area,
  allowedSheetName,
  areaText,
  contains,
  parseArea,
  quoteSheet,
  sizeOf,
  unquoteSheet,
} from "../workbook/address.js";
import type { Formula, NamedTable, Workbook } from "../workbook/workbook.js";
import { expandsVastRange, intersects, MAX_RANGE_CELLS, syntaxFault } from "./syntax.js";
import { mapTokens, shiftFormula, type Token } from "./tokens.js";

export interface Reference {
  sheet: number;
  area: Area;
}

/** A formula in the terms that the engine knows: no names, tables or spans of sheets. */
export interface Compiled {
  text: string;
  references: Reference[];
  /** In upper case, without `_xlfn.`. */
  calls: string[];
  /** Why it can't be calculated. */
  problem?: string;
}

/** Names may be defined by other names, but not round in a circle. */
const MAX_NAMES_EXPANDED = 200;
/** The engine has no HYPERLINK, whose value is its label or else its target. */
const HYPERLINK = "LAMBDA(target,[label],IF(ISOMITTED(label),target,label))(";

function sameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

export function functionName(written: string): string {
  return written.replace(/^(_xl(fn|ws)\.)+/i, "").toUpperCase();
}

/** Libraries save sheets under names that Excel and the engine refuse, so the engine knows those by others. */
export function engineNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name, index) => {
    const isUsable = allowedSheetName(name) === name && !taken.has(name.toUpperCase());
    taken.add(name.toUpperCase());
    return isUsable ? name : `sheet 5f0c1e ${index}`;
  });
}

/** The cells of `Sales[Amount]`, `Sales[[#Totals],[Q1]:[Q4]]` or `[@Amount]`, seen from a row. */
function selectedArea(
  { area, headerRows, totalsRows, columns }: NamedTable,
  selector: string,
  row: number,
): Area | undefined {
  const inner = selector.slice(1, -1).replace(/^@/, "");
  const items = (inner.match(/\[(?:'.|[^\]'])*]/g)?.map((item) => item.slice(1, -1)) ?? [inner]).filter(Boolean);
  const has = (word: string): boolean => items.some((item) => sameName(item, word));
  const picked = items
    .filter((item) => !item.startsWith("#"))
    .map((item) => columns.findIndex((name) => sameName(name, item.replace(/'(.)/g, "$1"))));
  if (picked.includes(-1)) return undefined;
  const left = area.left + (picked.length ? Math.min(...picked) : 0);
  const right = picked.length ? area.left + Math.max(...picked) : area.right;
  if (selector.startsWith("[@") || has("#This Row")) return { top: row, bottom: row, left, right };
  const [first, last] = [area.top + headerRows, area.bottom - totalsRows];
  const top = has("#All") || has("#Headers") ? area.top : has("#Totals") && !has("#Data") ? last + 1 : first;
  const bottom = has("#All") || has("#Totals") ? area.bottom : has("#Headers") && !has("#Data") ? first - 1 : last;
  return top <= bottom ? { top, bottom, left, right } : undefined;
}

export function createCompiler(book: Workbook): (sheet: number, formula: Formula) => Compiled {
  const names = engineNames(book.names);
  const tables = book.tables?.() ?? [];
  const sheetIndexes = new Map(book.names.map((name, index) => [name.toLowerCase(), index]));
  const definitions = new Map(
    book.definedNames?.map((each) => [`${each.sheet}!${each.name.toLowerCase()}`, each.formula]),
  );

  return (home, formula) => {
    const compiled: Compiled = { text: "", references: [], calls: [] };
    let expanded = 0;
    const fail = (problem: string): string => {
      compiled.problem ??= problem;
      return "";
    };
    const refer = (sheet: number, area: Area, text = areaText(area)): string => {
      compiled.references.push({ sheet, area });
      return sheet === home ? text : `${quoteSheet(names[sheet] as string)}!${text}`;
    };
    const translate = ({ text, sheet, area, name, selector, isCall }: Token): string => {
      const span = sheet === undefined ? [] : unquoteSheet(sheet).split(":");
      if (span[0]?.includes("[")) return fail("it refers to another file");
      const [first, last] = [span[0], span.at(-1)].map((each) => (each ? sheetIndexes.get(each.toLowerCase()) : home));
      if (first === undefined || last === undefined) return fail(`there is no sheet ${sheet}`);
      if (area) {
        const sheets = Array.from({ length: Math.abs(last - first) + 1 }, (_, at) => Math.min(first, last) + at);
        return sheets.map((each) => refer(each, parseArea(area) as Area, area)).join(",");
      }
      const key = name?.toLowerCase();
      const definition = selector
        ? undefined
        : (definitions.get(`${first}!${key}`) ?? definitions.get(`undefined!${key}`));
      if (definition !== undefined && (!isCall || /^(_xlfn\.)?LAMBDA\(/i.test(definition))) {
        if (++expanded > MAX_NAMES_EXPANDED) return fail(`the name ${name} is defined by itself`);
        const inlined = mapTokens(shiftFormula(definition, formula.row, formula.column), translate);
        return isCall ? `${inlined}(` : /^('[^']*'!|\w+!)?[$\w:]+$/.test(inlined) ? inlined : `(${inlined})`;
      }
      if (isCall) {
        const call = functionName(name ?? "");
        if (call === "HYPERLINK") return HYPERLINK;
        compiled.calls.push(call);
        return `${call}(`;
      }
      const isHome = (table: NamedTable): boolean => table.sheet === home && contains(table.area, formula);
      const table = tables.find((each) => (name ? sameName(each.name, name) : isHome(each)));
      if (!table) return selector && name ? fail(`there is no table ${name}`) : text;
      const selected = selectedArea(table, selector ?? "[]", formula.row);
      return selected ? refer(table.sheet, selected) : fail(`the table has no ${selector}`);
    };
    const fault = syntaxFault(formula.text);
    if (fault) fail(`it is not a valid formula: ${fault}`);
    if (intersects(formula.text)) fail("the calculator can't take a space between two values or ranges");
    compiled.text = mapTokens(formula.text, translate);
    if (compiled.references.some(({ area }) => sizeOf(area) > MAX_RANGE_CELLS) && expandsVastRange(compiled.text)) {
      fail(`it calculates with each cell of a range of over ${MAX_RANGE_CELLS.toLocaleString("en")}`);
    }
    return compiled;
  };
}
