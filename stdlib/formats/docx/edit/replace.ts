import type { Replacer } from "../../text/replace-text.js";
import { escapeXml, xmlSafe } from "../../xml/escape.js";
import { child, type XmlEdit, type XmlElement } from "../../xml/tree.js";
import { charactersOf, isRead } from "../read/markup.js";

/** A text box is saved twice, for new readers and old. Both copies change, and only the first is counted. */
interface Replacers {
  counted: Replacer;
  fallback: Replacer;
}

/** The elements of a paragraph's own text, without those of its text boxes and equations. */
function piecesOf(element: XmlElement): XmlElement[] {
  return element.children.filter(isRead).flatMap((each) => {
    if (each.name === "p" || each.name === "oMath") return [];
    return charactersOf(each) === undefined ? piecesOf(each) : each;
  });
}

function markupFor(text: string, prefix: string): string {
  return xmlSafe(text)
    .split(/(\t|\r\n?|\n)/)
    .map((piece, index) => {
      if (index % 2 === 1) return piece === "\t" ? `<${prefix}tab/>` : `<${prefix}br/>`;
      return piece && `<${prefix}t xml:space="preserve">${escapeXml(piece)}</${prefix}t>`;
    })
    .join("");
}

function paragraphEdits(paragraph: XmlElement, replacer: Replacer): XmlEdit[] {
  const pieces = piecesOf(paragraph);
  const before = pieces.map((piece) => charactersOf(piece) ?? "");
  return replacer.replace(before).flatMap((text, index) => {
    const { start, end, prefix } = pieces[index] as XmlElement;
    return text === before[index] ? [] : { start, end, text: markupFor(text, prefix) };
  });
}

function textEdits(element: XmlElement, replacer: Replacer, replacers: Replacers): XmlEdit[] {
  const own = element.name === "p" ? paragraphEdits(element, replacer) : [];
  const inner = element.children
    .filter(isRead)
    .flatMap((each) => textEdits(each, each.name === "Fallback" ? replacers.fallback : replacer, replacers));
  return own.concat(inner);
}

/** Word refills a bound content control from its data when it opens the file, which would undo a change. */
function unbindings(element: XmlElement, edits: readonly XmlEdit[]): XmlEdit[] {
  const inner = element.children.flatMap((each) => unbindings(each, edits));
  const changed = element.name === "sdt" && edits.some(({ start }) => start > element.start && start < element.end);
  const ties = changed ? ["dataBinding", "showingPlcHdr"].flatMap((name) => child(element, "sdtPr", name) ?? []) : [];
  return inner.concat(ties.map(({ start, end }) => ({ start, end, text: "" })));
}

/** The edits that replace text throughout one part. */
export function replacementsIn(root: XmlElement, replacers: Replacers): XmlEdit[] {
  const edits = textEdits(root, replacers.counted, replacers);
  return edits.concat(unbindings(root, edits));
}
