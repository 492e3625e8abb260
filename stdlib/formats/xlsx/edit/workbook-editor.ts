import { shown } from "../../../../src/support/arguments.js";
import type { ProblemKind } from "../../formulas/report.js";
import type { Package, Part } from "../../opc/package.js";
import { type Area, allowedSheetName, MAX_NAME_LENGTH, type Position, placeOf } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { decodeString, readSharedStrings, spellString } from "../strings.js";
import { SheetEditor } from "./sheet-editor.js";
import { bareStyles, StyleSheet } from "./style-sheet.js";

/** Cells that an edit has changed. It follows them as rows and columns move. */
export interface ChangedCells {
  sheet: SheetEditor;
  area: Area;
  /**
   * Values were `written` over others or `added` where there were none.
   * A `stale` formula means something else now, and a `broken` one has lost a reference.
   */
  how?: "written" | "added" | "inserted" | "stale" | "calculated" | "broken" | undefined;
  isCalculated?: boolean;
}

/** A formula that a calculation could not evaluate, or that gave an error. It too follows its cell. */
export interface TroubledCell extends ChangedCells {
  kind: ProblemKind;
  formula: string;
  reason: string;
}

/** A workbook that is being changed: its sheets and styles, and a record of what the changes have reached. */
export class WorkbookEditor {
  readonly file: Package;
  /** The workbook part's XML. */
  readonly root: XmlElement;
  readonly date1904: boolean;
  changed: ChangedCells[] = [];
  /** Cells that may now need a wider column, though their values are the same. */
  restyled: ChangedCells[] = [];
  troubled: TroubledCell[] = [];
  /** What the operation in hand did beside what it was asked, in a few words each. */
  effects: string[] = [];
  /** Names and tables that now mean something else, until the formulas that use them are marked as changed. */
  readonly staleNames = new Set<string>();
  /** What has lost a reference, other than cells. */
  readonly broken = new Set<string>();
  readonly warnings = new Set<string>();
  /** The shared strings of cells that were emptied or deleted. */
  readonly released = new Set<number>();
  private readonly editors = new Map<Part, SheetEditor>();
  private styleSheet: StyleSheet | undefined;
  private sharedStrings: string[] | undefined;

  constructor(file: Package) {
    this.file = file;
    this.root = file.main.xml;
    this.date1904 = isTrue(this.root.child("x:workbookPr")?.attributes.date1904);
  }

  /** The `sheet` elements, in the order of the tabs. */
  get tabs(): XmlElement[] {
    return this.root.child("x:sheets")?.all("x:sheet") ?? [];
  }

  get names(): string[] {
    return this.tabs.map(({ attributes }) => decodeString(attributes.name ?? ""));
  }

  get definedNames(): XmlElement[] {
    return this.root.child("x:definedNames")?.all("x:definedName") ?? [];
  }

  get styles(): StyleSheet {
    const { main } = this.file;
    this.styleSheet ??= new StyleSheet((main.related("styles") ?? main.add("styles", bareStyles()).part).xml);
    return this.styleSheet;
  }

  get strings(): readonly string[] {
    this.sharedStrings ??= readSharedStrings(this.file.main.related("sharedStrings")).texts;
    return this.sharedStrings;
  }

  /** Those with cells, which a chart's own sheet has not. */
  get sheets(): SheetEditor[] {
    return this.tabs.flatMap((_, index) => (this.hasCells(index) ? this.sheet(index) : []));
  }

  partOf(index: number): Part | undefined {
    return this.file.main.relationship(this.tabs[index]?.attributes["r:id"])?.part;
  }

  hasCells(index: number): boolean {
    return this.file.main.relationship(this.tabs[index]?.attributes["r:id"])?.type === "worksheet";
  }

  sheet(index: number): SheetEditor {
    const part = this.hasCells(index) ? this.partOf(index) : undefined;
    if (!part) throw new RangeError(`the sheet ${shown(this.names[index])} is a chart, and has no cells.`);
    const editor = this.editors.get(part) ?? new SheetEditor(part);
    this.editors.set(part, editor);
    return editor;
  }

  /** -1 once it has been deleted. */
  indexOf({ part }: SheetEditor): number {
    return this.tabs.findIndex(({ attributes }) => this.file.main.relationship(attributes["r:id"])?.part === part);
  }

  nameOf(sheet: SheetEditor): string {
    return this.names[this.indexOf(sheet)] ?? "";
  }

  placeOf(sheet: SheetEditor, position: Position): string {
    return placeOf(this.nameOf(sheet), position);
  }

  /** Throws unless a sheet may be given this name. `own` is the index of a sheet that may have it already. */
  checkSheetName(name: string, own?: number): void {
    const mended = allowedSheetName(name);
    if (mended !== name) {
      const rule = `1 to ${MAX_NAME_LENGTH} characters, without \\ / ? * [ ] or :`;
      throw new RangeError(`Excel refuses the sheet name ${shown(name)}: a name is ${rule}. Use ${shown(mended)}.`);
    }
    if (this.names.some((other, index) => index !== own && other.toLowerCase() === name.toLowerCase())) {
      throw new RangeError(`two sheets are named ${shown(name)}, ignoring case. Rename one.`);
    }
  }

  /** Lists a part, which the workbook is related to by `id`, as the last sheet. */
  addTab(name: string, id: string): number {
    this.checkSheetName(name);
    const sheetId = Math.max(0, ...this.tabs.map(({ attributes }) => Number(attributes.sheetId) || 0)) + 1;
    this.root.ensure("x:sheets").append(element("x:sheet", { name: spellString(name), sheetId, "r:id": id }));
    this.forgetTitles();
    return this.tabs.length - 1;
  }

  /** Gives a name a formula, or removes it. With `sheet`, only that sheet sees it. */
  define(name: string, formula: string | undefined, sheet?: number): XmlElement | undefined {
    const localSheetId = sheet?.toString();
    const old = this.definedNames.find(
      ({ attributes }) =>
        attributes.name?.toLowerCase() === name.toLowerCase() && attributes.localSheetId === localSheetId,
    );
    if (formula === undefined) {
      old?.remove();
      if (this.definedNames.length === 0) this.root.removeAll("x:definedNames");
      return old;
    }
    const defined = old ?? this.root.ensure("x:definedNames").add(element("x:definedName", { name, localSheetId }));
    defined.text = formula;
    return defined;
  }

  /** Records cells as changed, so that what uses them is brought up to date. Neighbours become one area. */
  mark(sheet: SheetEditor, area: Area, how?: ChangedCells["how"]): void {
    const { changed } = this;
    let latest: ChangedCells = { sheet, area, how };
    for (let before = changed.at(-1); before; before = changed.at(-1)) {
      const { top, left, bottom, right } = before.area;
      const next = latest.area;
      const isBeside = top === next.top && bottom === next.bottom && right + 1 === next.left;
      const isUnder = left === next.left && right === next.right && bottom + 1 === next.top;
      if (before.sheet !== sheet || before.how !== how || before.isCalculated || !(isBeside || isUnder)) break;
      before.area = { top, left, bottom: next.bottom, right: next.right };
      latest = before;
      changed.pop();
    }
    changed.push(latest);
  }

  /** It lists the cells that have formulas. Excel rebuilds a missing one, but calls a wrong one damage. */
  dropCalculationChain(): void {
    const { main } = this.file;
    for (const { id, type } of main.relationships) if (type === "calcChain") main.unlink(id);
  }

  /** The properties list the sheets' names, which Excel writes anew when it saves. */
  forgetTitles(): void {
    this.file.root.related("extended-properties")?.xml.removeAll("ep:HeadingPairs", "ep:TitlesOfParts");
  }

  /** Brings the package up to date. */
  flush(): void {
    for (const editor of this.editors.values()) editor.flush();
  }
}
