import { type Calculation, calculate, type SheetCell } from "../../formulas/calculate.js";
import type { Problems } from "../../formulas/report.js";
import {
  type Area,
  areaAt,
  areaText,
  contains,
  cornerOf,
  keyOf,
  placeOf,
  positionOf,
  positionsIn,
  sizeOf,
} from "../../workbook/address.js";
import { type Formula, type Sheet, valueAt } from "../../workbook/workbook.js";
import { storedValue } from "../cell-xml.js";
import { markSpills } from "../spills.js";
import { XlsxWorkbook } from "../xlsx-workbook.js";
import { cellWith, release, styleAt, valueIn } from "./cell-values.js";
import { markUsersOfNames, spellOutShared } from "./formula-sites.js";
import type { StoredFormula } from "./stored-row.js";
import type { TroubledCell, WorkbookEditor } from "./workbook-editor.js";

const PROBLEM_KINDS = ["failed", "unchecked", "errors"] as const;

function storedFormula({ text, area }: Formula, old: StoredFormula | undefined): StoredFormula {
  if (old?.attributes.t === "shared") return old;
  return { text, attributes: { ...old?.attributes, t: area && "array", ref: area && areaText(area) } };
}

function store(book: WorkbookEditor, view: XlsxWorkbook, index: number, cells: readonly SheetCell[]): void {
  const [sheet, calculated] = [book.sheet(index), view.sheet(index)];
  for (const key of Float64Array.from(cells, keyOf).sort()) {
    const [position, formula] = [positionOf(key), calculated.formulas.get(key)];
    const [type, markup] = storedValue(valueAt(calculated, position), true, book.date1904);
    if (formula && !formula.area && sheet.putResult(position, formula.text, type, markup)) {
      book.mark(sheet, areaAt(position), "calculated");
      continue;
    }
    if (formula?.area && sheet.cell(position)?.formula?.attributes.t === "shared") spellOutShared(sheet);
    const old = sheet.cell(position);
    const stored = formula && storedFormula(formula, old?.formula);
    const cell = cellWith(book, styleAt(sheet, position), valueAt(calculated, position), stored);
    const isSame = old?.value === cell.value && old.attributes.t === cell.attributes.t;
    const { formula: was, attributes } = old ?? {};
    if (
      isSame &&
      was?.text === stored?.text &&
      was?.attributes.ref === stored?.attributes.ref &&
      attributes?.cm === formula?.metadata
    )
      continue;
    if (attributes?.t === "s") release(book, old);
    sheet.put(position, { ...cell, attributes: { ...cell.attributes, cm: formula?.metadata } });
    book.mark(sheet, areaAt(position), "calculated");
  }
}

function flagFormulas({ formulas }: Sheet, area: Area): void {
  const near =
    sizeOf(area) < formulas.size
      ? Array.from(positionsIn(area), (cell) => formulas.get(keyOf(cell)))
      : formulas.values();
  for (const formula of near) if (formula && contains(area, formula)) formula.isStale = true;
}

/** Keeps a workbook's values up to date through its edits, and what there is to say about them. */
export class Calculator {
  private readonly book: WorkbookEditor;

  constructor(book: WorkbookEditor) {
    this.book = book;
  }

  /** The workbook as it stands, to read. */
  view(): XlsxWorkbook {
    this.book.flush();
    return new XlsxWorkbook(this.book.file);
  }

  /** Calculates what the changes so far reach, or every formula. */
  async update(everything = false): Promise<void> {
    const { book } = this;
    markUsersOfNames(book);
    const pending = book.changed.filter(({ isCalculated }) => !isCalculated);
    if ((everything || pending.length > 0) && book.sheets.some((sheet) => sheet.mayHaveFormulas)) {
      const indexes = new Map(book.sheets.map((sheet) => [sheet, book.indexOf(sheet)]));
      const areas = pending.flatMap(({ sheet, area }) =>
        indexes.has(sheet) ? { ...area, sheet: indexes.get(sheet) as number } : [],
      );
      const view = this.view();
      for (const { sheet, area, how } of pending) {
        if (how && how !== "inserted" && indexes.has(sheet))
          flagFormulas(view.sheet(indexes.get(sheet) as number), area);
      }
      await this.run(view, everything ? "all" : areas);
    }
    for (const change of book.changed) change.isCalculated = true;
  }

  /** Calculates a view, and stores what changed on each sheet but those that the caller will write itself. */
  async run(
    view: XlsxWorkbook,
    changed: Parameters<typeof calculate>[1],
    spared: readonly number[] = [],
  ): Promise<void> {
    const { book } = this;
    const calculation = await calculate(view, changed);
    if (calculation.altered.length > 0) markSpills(book.file, view);
    for (const index of view.names.keys()) {
      const cells = spared.includes(index) ? [] : calculation.altered.filter(({ sheet }) => sheet === index);
      if (cells.length > 0) store(book, view, index, cells);
    }
    this.noteProblems(calculation);
  }

  /** What is still wrong, where it now stands. A later operation may have moved, replaced or mended a formula. */
  problems(): Problems {
    const { book } = this;
    const problems: Problems = { failed: [], unchecked: [], errors: [] };
    const names = new Map(book.sheets.map((sheet) => [sheet, book.nameOf(sheet)]));
    for (const { sheet, area, kind, formula, reason } of book.troubled) {
      const [name, position] = [names.get(sheet), cornerOf(area)];
      const cell = sheet.cell(position);
      if (name === undefined || !cell?.formula) continue;
      const isValueless = valueIn(book, cell) === null;
      if (kind === "errors" ? cell.attributes.t !== "e" : isValueless !== (kind === "failed")) continue;
      const { text } = cell.formula;
      problems[kind].push({ where: placeOf(name, position), formula: text ? `=${text}` : formula, reason });
    }
    return problems;
  }

  private noteProblems(calculation: Calculation): void {
    const { book } = this;
    const sheets = book.tabs.map((_, index) => (book.hasCells(index) ? book.sheet(index) : undefined));
    const found = PROBLEM_KINDS.flatMap((kind) =>
      calculation[kind].flatMap(({ cell, formula, reason }) => {
        const sheet = sheets[cell.sheet];
        return sheet ? { sheet, area: areaAt(cell), kind, formula, reason } : [];
      }),
    );
    const idOf = (cell: SheetCell): string => `${cell.sheet} ${keyOf(cell)}`;
    const cells = [calculation.altered, ...PROBLEM_KINDS.map((kind) => calculation[kind].map(({ cell }) => cell))];
    const latest = new Set(book.troubled.length > 0 ? cells.flat().map(idOf) : []);
    const isOld = ({ sheet, area }: TroubledCell): boolean =>
      !latest.has(idOf({ sheet: sheets.indexOf(sheet), ...cornerOf(area) }));
    book.troubled = [...book.troubled.filter(isOld), ...found];
  }
}
