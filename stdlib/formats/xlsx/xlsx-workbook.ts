import { damaged } from "../damage.js";
import type { OfficePackage, Relationship } from "../opc/office-package.js";
import { type Position, parseArea } from "../workbook/address.js";
import { dateFromSerial, type Value } from "../workbook/values.js";
import type { DefinedName, NamedTable, Workbook } from "../workbook/workbook.js";
import { child, children } from "../xml/tree.js";
import { isOn } from "./markup.js";
import { blankSheet, readSheet, type SheetContext, type XlsxSheet } from "./read-sheet.js";
import { decodeString, readSharedStrings } from "./strings.js";
import { Styles } from "./styles.js";

export type TablePart = NamedTable & { part: string };

/** An xlsx or xlsm file. Each part is parsed when it is first needed. */
export class XlsxWorkbook implements Workbook {
  readonly path: string;
  readonly format: "xlsx" | "xlsm";
  readonly names: string[];
  readonly date1904: boolean;
  readonly definedNames: DefinedName[];
  readonly file: OfficePackage;
  /** Each sheet's part. A chart sheet has no cells, so none. */
  readonly parts: Array<string | undefined>;
  private readonly hidden: boolean[];
  private readonly related: Relationship[];
  private readonly sheets: XlsxSheet[] = [];
  private tableParts: TablePart[] | undefined;
  private context: SheetContext | undefined;

  constructor(file: OfficePackage) {
    const root = file.xml(file.mainPart);
    const listed = children(child(root, "sheets"), "sheet").map(({ attributes }) => attributes);
    if (listed.length === 0) throw damaged(file.path, "it has no sheets");
    this.file = file;
    this.path = file.path;
    this.related = file.relationships(file.mainPart);
    this.format = this.partOf("vbaProject") ? "xlsm" : "xlsx";
    this.names = listed.map(({ name = "" }) => decodeString(name));
    this.hidden = listed.map(({ state = "visible" }) => state !== "visible");
    this.parts = listed.map((sheet) => {
      const link = this.related.find(({ id }) => id === sheet[":id"]);
      if (!link && sheet[":id"]) throw damaged(file.path, `its sheet "${sheet.name}" is missing`);
      return link?.type === "worksheet" ? link.target : undefined;
    });
    this.date1904 = isOn(child(root, "workbookPr")?.attributes.date1904);
    this.definedNames = children(child(root, "definedNames"), "definedName").map(({ attributes, text }) => ({
      name: attributes.name ?? "",
      sheet: attributes.localSheetId === undefined ? undefined : Number(attributes.localSheetId),
      formula: text,
    }));
  }

  /** The workbook's own part of a type, such as `styles`. */
  partOf(type: string): string | undefined {
    return this.related.find((link) => link.type === type && this.file.has(link.target))?.target;
  }

  get styles(): Styles {
    return this.sheetContext().styles;
  }

  sheet(index: number): XlsxSheet {
    this.sheets[index] ??= this.parse(index);
    return this.sheets[index];
  }

  shownAs(sheet: number, { row, column }: Position, number: number): Value {
    const { dateKind } = this.styles.at(this.sheet(sheet).styles[row]?.[column]);
    return dateKind ? dateFromSerial(number, dateKind, this.date1904) : number;
  }

  tables(): TablePart[] {
    this.tableParts ??= this.parts.flatMap((sheetPart, sheet) => {
      const links = sheetPart ? this.file.relationships(sheetPart).filter(({ type }) => type === "table") : [];
      return links.flatMap(({ target: part }) => {
        const table = this.file.xml(part);
        const { displayName: name = "", ref = "", headerRowCount = "1", totalsRowCount = "0" } = table.attributes;
        const area = parseArea(ref);
        const listed = children(child(table, "tableColumns"), "tableColumn");
        const columns = listed.map(({ attributes }) => decodeString(attributes.name ?? ""));
        const [headerRows, totalsRows] = [Number(headerRowCount), Number(totalsRowCount)];
        return area ? [{ name, sheet, area, headerRows, totalsRows, columns, part }] : [];
      });
    });
    return this.tableParts;
  }

  private parse(index: number): XlsxSheet {
    const sheet = blankSheet(this.names[index] ?? "", this.hidden[index] ?? false);
    const part = this.parts[index];
    if (part === undefined) return sheet;
    const context = this.sheetContext();
    this.file.reading(part, () => readSheet(this.file, part, sheet, context));
    return sheet;
  }

  private sheetContext(): SheetContext {
    if (this.context) return this.context;
    const { file } = this;
    const [strings, styles] = [this.partOf("sharedStrings"), this.partOf("styles")];
    this.context = {
      path: this.path,
      strings: strings ? file.reading(strings, () => readSharedStrings(file, strings)) : [],
      styles: styles ? file.reading(styles, () => new Styles(file.text(styles))) : new Styles(),
      date1904: this.date1904,
    };
    return this.context;
  }
}
