import { referencesIn, sameName } from "../../formulas/move-references.js";
import { copierOf } from "../../formulas/tokens.js";
import type { Part } from "../../opc/package.js";
import { type Area, areaAt, type Position, parseArea } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { escapeXml, unescapeXml } from "../../xml/escape.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Where a formula is kept. */
export interface FormulaSite {
  /** The sheet that its references mean where they name none. */
  sheet: SheetEditor | undefined;
  kind: "cell" | "name" | "chart" | "table" | "rule" | "link" | "control";
  position?: Position;
  /** The element that holds it, unless a cell does. */
  holder?: XmlElement;
}

/** The hidden name under which Excel keeps the range of a sheet's filter. */
export const FILTER_NAME = "_xlnm._FilterDatabase";

export type Rewrite = (formula: string, site: FormulaSite) => string;

/** The elements whose text is a formula, and the attributes that hold one. */
const FORMULA_TEXTS = new Set(
  `x:formula x:formula1 x:formula2 xm:f x:calculatedColumnFormula x:totalsRowFormula c:f c15:f c15:sqref cx:f cx:nf`.split(
    " ",
  ),
);
const FORMULA_ATTRIBUTES: Readonly<Record<string, readonly string[]>> = {
  "x:cfvo": ["val"],
  "x:hyperlink": ["location"],
  "x:controlPr": ["linkedCell", "listFillRange"],
  "x14:formControlPr": ["fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup"],
  "xdr:sp": ["textlink"],
  "cdr:sp": ["textlink"],
  "a14:cameraTool": ["cellRange"],
};
const VML_FORMULA = /(<(?:\w+:)?Fmla(?:Link|Range|Txbx|Pict|Group)>)([^<]+)/g;

/** Gives each cell of a shared formula its own text, so that any of them can change or move alone. */
export function spellOutShared(sheet: SheetEditor): void {
  const groups = new Map<string | undefined, { origin: Position; copy: ReturnType<typeof copierOf> }>();
  for (const [origin, , { attributes, text }] of sheet.formulaCells("shared")) {
    if (attributes.t === "shared" && text) groups.set(attributes.si, { origin, copy: copierOf(text) });
  }
  for (const [position, cell, formula] of groups.size > 0 ? sheet.formulaCells("shared") : []) {
    const { t, si, ref: _, ...attributes } = formula.attributes;
    const group = t === "shared" ? groups.get(si) : undefined;
    if (!group) continue;
    const text = formula.text || group.copy(position.row - group.origin.row, position.column - group.origin.column);
    sheet.put(position, { ...cell, formula: { text, attributes } });
  }
}

/** The formulas that fill several cells. A `fixed` one can't change its size: only one that spills can. */
export function arraysOn(sheet: SheetEditor): Array<{ area: Area; isFixed: boolean }> {
  return [...sheet.formulaCells("ref=")].flatMap(([, cell, { attributes }]) => {
    const area = attributes.t === "shared" ? undefined : parseArea(attributes.ref ?? "");
    return area ? { area, isFixed: cell.attributes.cm === undefined } : [];
  });
}

export function chartsOf(owner: Part): Part[] {
  return owner
    .allRelated("drawing")
    .flatMap((drawing) => [...drawing.allRelated("chart"), ...drawing.allRelated("chartEx")]);
}

function rewriteTree(root: XmlElement, site: FormulaSite, rewrite: Rewrite): void {
  for (const holder of [root, ...root.descendants()]) {
    const own = { ...site, holder, ...(holder.name === "x:hyperlink" && { kind: "link" as const }) };
    if (FORMULA_TEXTS.has(holder.name) && holder.text) holder.text = rewrite(holder.text, own);
    // A link's place in another file is none of ours.
    for (const name of holder.attributes["r:id"] && own.kind === "link"
      ? []
      : (FORMULA_ATTRIBUTES[holder.name] ?? [])) {
      const text = holder.attributes[name];
      if (text) holder.set({ [name]: rewrite(text, own) });
    }
  }
}

/** A shape's link to a cell is a relationship. */
function rewriteShapeLinks(drawing: Part, site: FormulaSite, rewrite: Rewrite): void {
  for (const { id, uri, type, target } of drawing.relationships) {
    const to = type === "hyperlink" && target.startsWith("#") ? `#${rewrite(target.slice(1), site)}` : target;
    if (to === target) continue;
    drawing.unlink(id);
    drawing.link(uri, to, id);
  }
}

/** VML is often not well formed, so it is changed as text. */
export function changeVml(part: Part, change: (text: string) => string): void {
  const before = Buffer.from(part.bytes()).toString("latin1");
  const after = change(before);
  if (after !== before) part.replace(Buffer.from(after, "latin1"));
}

function rewriteCells(sheet: SheetEditor, rewrite: Rewrite, mayChange: (formula: string) => boolean): void {
  for (const [, , { text, attributes }] of sheet.formulaCells("shared")) {
    if (attributes.t !== "shared" || !text || !mayChange(text)) continue;
    spellOutShared(sheet);
    break;
  }
  for (const [position, cell, formula] of sheet.formulaCells()) {
    if (!formula.text || !mayChange(formula.text)) continue;
    const text = rewrite(formula.text, { sheet, kind: "cell", position });
    if (text !== formula.text) sheet.put(position, { ...cell, formula: { ...formula, text } });
  }
}

/** Rewrites the formulas of one sheet and all that is on it. `mayChange` spares cells a closer look. */
export function rewriteSheet(
  book: WorkbookEditor,
  index: number,
  rewrite: Rewrite,
  mayChange: (formula: string, sheet: SheetEditor) => boolean,
): void {
  const part = book.partOf(index);
  if (!part) return;
  const sheet = book.hasCells(index) ? book.sheet(index) : undefined;
  const each = (parts: Part[], kind: FormulaSite["kind"]): void => {
    for (const { xml } of parts) rewriteTree(xml, { sheet, kind }, rewrite);
  };
  if (sheet) {
    rewriteCells(sheet, rewrite, (formula) => mayChange(formula, sheet));
    rewriteTree(sheet.root, { sheet, kind: "rule" }, rewrite);
  }
  const [drawings, charts] = [part.allRelated("drawing"), chartsOf(part)];
  each(part.allRelated("table"), "table");
  each(charts, "chart");
  each(
    [...drawings, ...part.allRelated("ctrlProp"), ...charts.flatMap((chart) => chart.allRelated("chartUserShapes"))],
    "control",
  );
  for (const drawing of drawings) rewriteShapeLinks(drawing, { sheet, kind: "link" }, rewrite);
  const inVml = (_: string, open: string, text: string): string => {
    const formula = unescapeXml(Buffer.from(text, "latin1").toString());
    const after = rewrite(formula, { sheet, kind: "control" });
    return open + (after === formula ? text : Buffer.from(escapeXml(after)).toString("latin1"));
  };
  for (const vml of part.allRelated("vmlDrawing")) changeVml(vml, (text) => text.replace(VML_FORMULA, inVml));
}

/** Rewrites every formula that the workbook keeps anywhere. */
export function rewriteFormulas(
  book: WorkbookEditor,
  rewrite: Rewrite,
  mayChange: (formula: string, sheet: SheetEditor) => boolean,
): void {
  for (const index of book.tabs.keys()) rewriteSheet(book, index, rewrite, mayChange);
  for (const holder of book.definedNames) {
    const scope = Number(holder.attributes.localSheetId);
    const sheet = book.hasCells(scope) ? book.sheet(scope) : undefined;
    holder.text = rewrite(holder.text, { sheet, kind: "name", holder });
  }
}

/** Calls `visit` with every formula, and changes nothing. A shared formula is given once, as its first cell has it. */
export function visitFormulas(
  book: WorkbookEditor,
  visit: (formula: string, site: FormulaSite) => void,
  matters: (formula: string, sheet: SheetEditor) => boolean,
): void {
  for (const sheet of book.sheets) {
    for (const [position, , { text }] of sheet.formulaCells())
      if (matters(text, sheet)) visit(text, { sheet, kind: "cell", position });
  }
  const look: Rewrite = (formula, site) => {
    visit(formula, site);
    return formula;
  };
  rewriteFormulas(book, look, () => false);
}

/** A quick test of whether a formula may name a sheet, a table or the like. */
export function mentioning(name: string): (formula: string) => boolean {
  const spelt = name.replaceAll("'", "''").toLowerCase();
  return (formula) => formula.toLowerCase().includes(spelt);
}

/** Marks the formulas that use a stale name, by themselves or through another. */
export function markUsersOfNames(book: WorkbookEditor): void {
  const names = new Set(book.staleNames);
  book.staleNames.clear();
  if (names.size === 0) return;
  const uses = (formula: string, used: string): boolean =>
    mentioning(used)(formula) && referencesIn(formula).some(({ body }) => sameName(body.replace(/\[.*/s, ""), used));
  for (const used of names) {
    for (const { text, attributes } of book.definedNames) if (uses(text, used)) names.add(attributes.name ?? "");
  }
  for (const sheet of book.sheets) {
    for (const [position, , { text, attributes }] of sheet.formulaCells()) {
      if (![...names].some((used) => uses(text, used))) continue;
      book.mark(sheet, parseArea(attributes.ref ?? "") ?? areaAt(position), "stale");
    }
  }
}

/** A place that keeps a formula, for a message. */
export function siteName(book: WorkbookEditor, { sheet, kind, position, holder }: FormulaSite): string {
  if (sheet && position) return book.placeOf(sheet, position);
  if (kind === "name") return `the name ${holder?.attributes.name?.replace("_xlnm.", "")}`;
  return `a ${kind}${sheet ? ` on ${book.nameOf(sheet)}` : ""}`;
}

/** Records that a formula now refers to something deleted. */
export function reportLoss(book: WorkbookEditor, site: FormulaSite): void {
  const { sheet, kind, position, holder } = site;
  if (sheet && position) book.mark(sheet, areaAt(position), "broken");
  else if (holder?.attributes.name !== FILTER_NAME) book.broken.add(siteName(book, site));
  if (kind === "name") book.staleNames.add(holder?.attributes.name ?? "");
}

/** Has a formula calculated again, or those that use it if it is a name's. */
export function markStale(book: WorkbookEditor, { sheet, position, kind, holder }: FormulaSite): void {
  if (sheet && position) book.mark(sheet, areaAt(position), "stale");
  else if (kind === "name") book.staleNames.add(holder?.attributes.name ?? "");
}
