import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { addressOf, areaText, cornerOf, keyOf, overlaps, type Position, quoteSheet } from "../../workbook/address.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { outerXml } from "../../xml/write.js";
import { hasContent } from "../edit/cell-values.js";
import { moveNotes } from "../edit/follow-drawings.js";
import { dropUnusedLinks } from "../edit/follow-sheet.js";
import { changeVml } from "../edit/formula-sites.js";
import { enterCells } from "../edit/grow-tables.js";
import type { SheetEditor } from "../edit/sheet-editor.js";
import { refOf, removeListed } from "../edit/sheet-ranges.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { spellString } from "../strings.js";
import { flag, locate, target, textField, workbookOperation } from "./operation.js";

/** Excel's limits. */
const [MAX_NOTE, MAX_ADDRESS] = [32_767, 2079];
/** Each sheet's old-style shapes are numbered within a block of this many. */
const SHAPE_BLOCK = 1024;
/** A note's box is three columns wide, which is about this many characters. */
const NOTE_LINE = 30;
const LINK_LOOK = { color: "#0563C1", underline: true };

function shapeIds({ file }: WorkbookEditor): number[] {
  const texts = file.parts
    .filter(({ name }) => name.endsWith(".vml"))
    .map((part) => Buffer.from(part.bytes()).toString("latin1"));
  return texts.flatMap((text) => Array.from(text.matchAll(/_x0000_s(\d+)/g), ([, id]) => Number(id)));
}

function noteShape(id: number, { row, column }: Position, text: string): XmlElement {
  const lines = text.split("\n").reduce((sum, line) => sum + Math.ceil(line.length / NOTE_LINE), 2);
  const top = Math.max(row - 1, 0);
  const anchor = [column + 1, 15, top, 10, column + 4, 15, top + Math.min(lines, 30), 10].join(", ");
  return xml`<v:shape id="_x0000_s${id}" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto"
      style="position:absolute;width:144pt;height:${lines * 15}pt;z-index:1;visibility:hidden">
    <v:fill color2="#ffffe1"/><v:shadow on="t" color="black" obscured="t"/><v:path o:connecttype="none"/><v:textbox/>
    <xv:ClientData ObjectType="Note">
      <xv:MoveWithCells/><xv:SizeWithCells/><xv:Anchor>${anchor}</xv:Anchor><xv:AutoFill>False</xv:AutoFill>
      <xv:Row>${row}</xv:Row><xv:Column>${column}</xv:Column>
    </xv:ClientData>
  </v:shape>`;
}

/** Excel draws a note only if the sheet's VML has a box for it, and knows that markup only by these prefixes. */
function addNoteShape(book: WorkbookEditor, { part, root }: SheetEditor, position: Position, text: string): void {
  const taken = shapeIds(book);
  const block = Math.floor(Math.max(0, ...taken) / SHAPE_BLOCK) + 1;
  const spelt = (each: XmlElement): string => outerXml(each).replace(/(<\/?|xmlns:)xv\b/g, "$1x");
  let vml = part.relationship(root.child("x:legacyDrawing")?.attributes["r:id"])?.part;
  if (!vml) {
    const layout = xml`<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="${block}"/></o:shapelayout>`;
    const added = part.add("vmlDrawing", `<xml>${spelt(layout)}</xml>`);
    root.put(element("x:legacyDrawing", { "r:id": added.id }));
    vml = added.part;
  }
  const box = xml`<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe">
    <v:stroke joinstyle="miter"/><v:path gradientshapeok="t" o:connecttype="rect"/>
  </v:shapetype>`;
  changeVml(vml, (old) => {
    let id = Number(/idmap[^>]*data=["'](\d+)/.exec(old)?.[1] ?? block) * SHAPE_BLOCK + 1;
    while (taken.includes(id)) id++;
    const added = (old.includes('id="_x0000_t202"') ? "" : spelt(box)) + spelt(noteShape(id, position, text));
    return old.replace(/<\/xml>\s*$/, () => `${added}</xml>`);
  });
}

export const note = workbookOperation(
  '{ op: "note", sheet: "Costs", at: "B4", text: "Agreed on Tuesday." }',
  {
    ...target,
    text: z.optional(z.string().check(z.minLength(1), z.maxLength(MAX_NOTE))),
    author: z._default(z.string(), ""),
    remove: flag,
  },
  ({ book }, { text, author, remove, ...given }) => {
    if (!text === !remove) throw new TypeError("give text, or remove: true.");
    const { sheet, area } = locate(book, given);
    const position = cornerOf(area);
    moveNotes(sheet, (each) => (keyOf(each) === keyOf(position) ? undefined : each));
    if (!text) return `removed the note on ${book.placeOf(sheet, position)}`;
    const { xml: root } =
      sheet.part.related("comments") ??
      sheet.part.add("comments", xml`<x:comments><x:authors/><x:commentList/></x:comments>`).part;
    const authors = root.ensure("x:authors");
    if (!authors.children.some((each) => each.text === author)) authors.append(element("x:author", {}, author));
    root.ensure("x:commentList").append(
      xml`<x:comment ref="${addressOf(position)}" authorId="${authors.children.findIndex((each) => each.text === author)}">
        <x:text><x:t xml:space="preserve">${spellString(text)}</x:t></x:text>
      </x:comment>`,
    );
    addNoteShape(book, sheet, position, text);
    return `put a note on ${book.placeOf(sheet, position)}`;
  },
);

export const link = workbookOperation(
  '{ op: "link", sheet: "Costs", at: "E2", to: "https://example.com/invoice", text: "Invoice" }',
  {
    ...target,
    to: z.optional(z.string().check(z.minLength(1), z.maxLength(MAX_ADDRESS))),
    text: textField,
    remove: flag,
  },
  ({ book }, { to, text, remove, ...given }) => {
    if (!to === !remove) throw new TypeError("give to, or remove: true.");
    const { sheet, area } = locate(book, given);
    const position = cornerOf(area);
    for (const old of sheet.root.descendants("x:hyperlink")) if (overlaps(area, refOf(old) ?? area)) removeListed(old);
    dropUnusedLinks(sheet);
    if (!to) return `removed the link on ${book.placeOf(sheet, position)}`;
    const isUrl = /^(https?:\/\/|mailto:)/i.test(to) && URL.canParse(to);
    if (!isUrl && /^\w+:(?![A-Z$\d]+$)|^www\./i.test(to))
      throw new RangeError(
        `to must begin with https://, http:// or mailto:, or be a cell such as "Summary!A1", got ${shown(to)}.`,
      );
    const cells = isUrl ? undefined : locate(book, { sheet: book.nameOf(sheet), at: to.replace(/^#/, "") });
    const where = cells
      ? { location: `${quoteSheet(book.nameOf(cells.sheet))}!${areaText(cells.area)}` }
      : { "r:id": sheet.part.link("hyperlink", new URL(to).href).id };
    sheet.root.ensure("x:hyperlinks").append(element("x:hyperlink", { ref: addressOf(position), ...where }));
    if (text !== undefined || !hasContent(sheet.cell(position)))
      enterCells(book, sheet, [[position, { value: text ?? to }]]);
    const cell = sheet.cell(position);
    if (cell) sheet.put(position, { ...cell, style: book.styles.restyled(cell.style, LINK_LOOK) });
    return `linked ${book.placeOf(sheet, position)} to ${to}`;
  },
);
