import { damaged } from "../damage.js";
import type { Package, Part } from "../opc/package.js";
import { type Position, parseArea } from "../workbook/address.js";
import type { Value } from "../workbook/values.js";
import type { DefinedName, NamedTable, Workbook } from "../workbook/workbook.js";
import { isTrue } from "../xml/values.js";
import { blankSheet, readSheet, type SheetContext, type XlsxSheet } from "./read-sheet.js";
import { numberAs, readStyles } from "./read-styles.js";
import { decodeString, readSharedStrings } from "./strings.js";

export type TablePart = NamedTable & { part: Part };

/** exceljs, which scripts use, stores a formula as it is typed. It signs each file with builds of two different Excels. */
export function isByExcelJs({ xml }: Part): boolean {
  return (
    xml.child("x:fileVersion")?.attributes.rupBuild === "9303" && xml.child("x:calcPr")?.attributes.calcId === "171027"
  );
}

function hasFilter(table: Part): boolean {
  return (table.xml.child("x:autoFilter")?.all("x:filterColumn") ?? []).some(({ children }) => children.length > 0);
}

/** An xlsx or xlsm file. Each part is parsed when it is first needed. */
export class XlsxWorkbook implements Workbook {
  readonly path: string;
  readonly format: "xlsx" | "xlsm";
  readonly names: string[];
  readonly date1904: boolean;
  readonly hasStoredFormulas: boolean;
  readonly roundsAsShown: boolean;
  readonly definedNames: DefinedName[];
  readonly file: Package;
  /** Each sheet's part. A chart sheet has no cells, so none. */
  readonly parts: Array<Part | undefined>;
  private readonly hidden: boolean[];
  private readonly sheets: XlsxSheet[] = [];
  private tableParts: TablePart[] | undefined;
  private context: SheetContext | undefined;

  constructor(file: Package) {
    const { main } = file;
    const listed = (main.xml.child("x:sheets")?.all("x:sheet") ?? []).map(({ attributes }) => attributes);
    if (listed.length === 0) throw damaged(file.path, "it has no sheets");
    this.file = file;
    this.path = file.path;
    this.format = main.related("vbaProject") ? "xlsm" : "xlsx";
    this.names = listed.map(({ name = "" }) => decodeString(name));
    this.hidden = listed.map(({ state = "visible" }) => state !== "visible");
    this.parts = listed.map(({ name, "r:id": id }) => {
      const link = main.relationship(id);
      if (!link && id !== "") throw damaged(file.path, `its sheet "${name}" is missing`);
      return link?.type === "worksheet" ? file.require(link.target) : undefined;
    });
    this.date1904 = isTrue(main.xml.child("x:workbookPr")?.attributes.date1904);
    this.roundsAsShown = !isTrue(main.xml.child("x:calcPr")?.attributes.fullPrecision ?? "1");
    this.hasStoredFormulas = !isByExcelJs(main);
    this.definedNames = (main.xml.child("x:definedNames")?.all("x:definedName") ?? []).map(({ attributes, text }) => ({
      name: attributes.name ?? "",
      sheet: attributes.localSheetId === undefined ? undefined : Number(attributes.localSheetId),
      formula: text,
    }));
  }

  sheet(index: number): XlsxSheet {
    this.sheets[index] ??= this.parse(index);
    return this.sheets[index];
  }

  shownAs(sheet: number, { row, column }: Position, number: number): Value {
    const { appearances, styles } = this.sheet(sheet);
    return numberAs(number, appearances[styles[row]?.[column] ?? 0], this.date1904);
  }

  tables(): TablePart[] {
    this.tableParts ??= this.parts.flatMap((sheetPart, sheet) =>
      (sheetPart?.allRelated("table") ?? []).flatMap((part) => {
        const { displayName: name = "", ref = "", headerRowCount = "1", totalsRowCount = "0" } = part.xml.attributes;
        const area = parseArea(ref);
        const listed = part.xml.child("x:tableColumns")?.all("x:tableColumn") ?? [];
        const columns = listed.map(({ attributes }) => decodeString(attributes.name ?? ""));
        const [headerRows, totalsRows] = [Number(headerRowCount), Number(totalsRowCount)];
        return area ? [{ name, sheet, area, headerRows, totalsRows, columns, part }] : [];
      }),
    );
    return this.tableParts;
  }

  private parse(index: number): XlsxSheet {
    const sheet = blankSheet(this.names[index] ?? "", this.hidden[index] ?? false);
    const part = this.parts[index];
    if (part === undefined) return sheet;
    const { main } = this.file;
    this.context ??= {
      path: this.path,
      strings: readSharedStrings(main.related("sharedStrings")),
      styles: readStyles(main.related("styles")),
      date1904: this.date1904,
    };
    const { context } = this;
    part.reading(() => readSheet(part, sheet, context));
    sheet.isFiltered ||= sheet.hiddenRows.size > 0 && part.allRelated("table").some(hasFilter);
    return sheet;
  }
}
