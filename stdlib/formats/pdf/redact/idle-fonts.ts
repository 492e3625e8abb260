// An embedded font usually holds just the letters that it sets, so one that set only the removed words spells them.
import { type PDFDict, type PDFObject, PDFPageLeaf, PDFStream } from "@cantoo/pdf-lib";
import { dictAt, dictOf, key, pageStream, textAt, unpacked } from "../syntax/objects.js";
import { operationsIn } from "../syntax/operations.js";
import { Advances } from "./advances.js";
import { FRESH, SHOWING, TextPen } from "./pen.js";

const STAND_IN = { Type: "Font", Subtype: "Type1", BaseFont: "Helvetica" };

/** The fonts that a stream draws with or hands to a form. Nothing, if a form or a font may draw with any of them. */
function busyFonts(stream: string, resources: PDFDict): Set<PDFDict | undefined> | undefined {
  const pen = new TextPen(FRESH, resources, new Advances());
  const busy = new Set<PDFDict | undefined>();
  for (const operation of operationsIn(stream)) {
    const { operator, operands } = operation;
    pen.follow(operation);
    const { font } = pen.state;
    const object = operator === "Do" ? dictAt(dictAt(resources, "XObject"), operands[0]?.text ?? "") : undefined;
    const form = textAt(object, "Subtype") === "Form" ? object : undefined;
    const isDrawn = SHOWING.has(operator) && operands.some(({ kind, text }) => kind === "string" && text !== "");
    const drawer = isDrawn && font?.has(key("CharProcs")) ? font : form;
    if (drawer && !drawer.has(key("Resources"))) return undefined;
    if (form || isDrawn) busy.add(font);
  }
  return busy;
}

/** Puts a standard font in place of each that a page or form still selects, but draws nothing with. */
export function replaceIdleFonts(owner: PDFObject, resources: PDFDict): void {
  const stream = owner instanceof PDFPageLeaf ? pageStream(owner) : owner instanceof PDFStream && unpacked(owner);
  const fonts = dictAt(resources, "Font");
  const busy = stream && fonts ? busyFonts(stream, resources) : undefined;
  for (const name of busy && fonts ? fonts.keys() : []) {
    const font = dictOf(fonts?.lookup(name));
    // A vertical font also says which way the gaps that were left go.
    const isHorizontal = !textAt(font, "Encoding")?.endsWith("-V");
    if (isHorizontal && !busy?.has(font)) fonts?.set(name, resources.context.obj(STAND_IN));
  }
}
