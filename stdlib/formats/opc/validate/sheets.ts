import { shown } from "../../../../src/support/arguments.js";
import { formulaFault } from "../../formulas/parse.js";
import { type Area, areaText, columnOf, MAX_COLUMNS, MAX_ROWS, parseArea } from "../../workbook/address.js";
import { unescapeXml } from "../../xml/escape.js";
import { plainRowPattern } from "./plain-rows.js";
import type { PartRule, ReportFault } from "./rule.js";

const FORMULAS = new Set([
  "x:f",
  "x:formula",
  "x:formula1",
  "x:formula2",
  "x:definedName",
  "x:calculatedColumnFormula",
]);
const SCANNED_ROWS = 1000;
const IN_ORDER = "Write each row once, from the top, and each of its cells once, from the left.";
const FORMULA_TEXT = /<f(?: [^>]*)?>([^<]+)<\/f>/g;

/** Formulas that differ only in their digits have one syntax, so a column that was filled down is parsed once. */
function faultFinder(): (formula: string) => string | undefined {
  const faults = new Map<string, string | undefined>();
  return (formula) => {
    const shape = formula.replace(/\d+/g, "1");
    if (!faults.has(shape)) faults.set(shape, formulaFault(formula));
    return faults.get(shape);
  };
}

export function parsingFormulas(report: ReportFault): PartRule {
  const faultOf = faultFinder();
  let cell: string | undefined;
  return {
    open(name, tag): void {
      if (name === "x:definedName") cell = tag.attribute("name");
      else if (name === "x:c") cell = tag.attribute("r");
    },
    close(name, tag): void {
      const text = FORMULAS.has(name) && !tag.empty && tag.textBefore();
      if (!text) return;
      const fault = faultOf(text);
      if (fault === undefined) return;
      const place = cell && (name === "x:f" || name === "x:definedName") ? ` in ${cell}` : "";
      const fix = "Mend it, with English function names and commas between arguments.";
      report("formula", `has the formula ${shown(text)}${place}, which doesn't parse: ${fault}`, fix);
    },
  };
}

/** `lengths` says how many shared strings and cell formats the workbook has. */
export function soundCells(lengths: { strings: number; styles: number }, report: ReportFault): PartRule {
  let [row, column] = [0, -1];
  let address: string | undefined;
  let type: string | undefined;
  const place = (): string => address ?? `a cell of row ${row}`;
  let plainRow: RegExp | undefined;
  const faultOf = faultFinder();
  const parses = (markup: string): boolean => {
    FORMULA_TEXT.lastIndex = 0;
    for (let found = FORMULA_TEXT.exec(markup); found; found = FORMULA_TEXT.exec(markup)) {
      if (faultOf(unescapeXml(found[1] as string))) return false;
    }
    return true;
  };
  return {
    passOverRows(text, start, prefixes): number {
      // A small sheet is scanned sooner than the pattern is compiled.
      if (row < SCANNED_ROWS) return start;
      plainRow ??= plainRowPattern(lengths, prefixes.has("x14ac"));
      plainRow.lastIndex = start;
      for (let end = start; ; end = plainRow.lastIndex) {
        const found = plainRow.exec(text);
        const next = Number(found?.[1]);
        if (!(found && next > row && next <= MAX_ROWS)) return end;
        // A search is as quick as its first character is rare.
        if (found[0].includes("f>") && !parses(found[0])) return end;
        row = next;
      }
    },
    open(name, tag, parent): void {
      if (name === "x:c" && parent === "x:row") {
        address = tag.attribute("r");
        type = tag.attribute("t");
        const next = address === undefined ? column + 1 : columnOf(address);
        const isInRow = address === undefined || Number(address.slice(next < 26 ? 1 : next < 702 ? 2 : 3)) === row;
        if (!(next > column && next < MAX_COLUMNS && isInRow)) {
          report("cell-order", `has ${place()} out of order, in row ${row}`, IN_ORDER);
        }
        column = next;
        if (Number(tag.attribute("s") ?? 0) >= Math.max(1, lengths.styles)) {
          report("style", `gives ${place()} a style that the workbook doesn't have`, "Set its format through edit.");
        }
      } else if (name === "x:row" && parent === "x:sheetData") {
        const next = Number(tag.attribute("r") ?? row + 1);
        if (!(next > row && next <= MAX_ROWS))
          report("row-order", `has row ${next} out of order, after row ${row}`, IN_ORDER);
        [row, column] = [next, -1];
      }
    },
    close(name, tag): void {
      if (name !== "x:v" || tag.empty || (type !== undefined && type !== "n" && type !== "s")) return;
      const text = tag.textBefore();
      if (Number(text) < (type === "s" && text ? lengths.strings : Infinity) && Number(text) > -Infinity) return;
      const what = type === "s" ? "a shared string that the workbook doesn't have" : `${shown(text)} as its number`;
      report("value", `gives ${place()} ${what}`, "Write a finite number or a text there, or leave it empty.");
    },
  };
}

export function separateMerges(report: ReportFault): PartRule {
  const merges: Area[] = [];
  return {
    open(name, tag): void {
      const area = name === "x:mergeCell" && parseArea(tag.attribute("ref") ?? "");
      if (area) merges.push(area);
    },
    end(): void {
      // Going down the sheet, the merges that a row crosses are at most one for each column.
      let crossed: Area[] = [];
      for (const area of merges.sort((a, b) => a.top - b.top)) {
        if (crossed.at(-1)?.top !== area.top) crossed = crossed.filter(({ bottom }) => bottom >= area.top);
        const other = crossed.find(({ left, right }) => left <= area.right && area.left <= right);
        if (!other) crossed.push(area);
        else
          report(
            "merge",
            `has the merged ranges ${areaText(other)} and ${areaText(area)}, which overlap`,
            "Unmerge one.",
          );
      }
    },
  };
}
