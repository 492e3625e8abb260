// Word never removes the mark that ends a body, a cell or a section. So when paragraphs are added or deleted there,
// it is the mark before each that is tracked, and the last paragraph stands in for the one before them all.
import type { XmlElement } from "../../xml/element.js";
import { blockBeside } from "../markup.js";
import { marksIn, setFormatting, untrackedFormatting } from "../revisions/marks.js";
import type { Tracker } from "./tracker.js";

function endMarksOf(paragraph: XmlElement): XmlElement[] {
  return paragraph.child("w:pPr", "w:rPr")?.all("w:ins", "w:del", "w:moveFrom", "w:moveTo") ?? [];
}

/** Each of `paragraphs` is inserted or deleted, and hands its mark to the one before. `kept` comes before them. */
export function shiftMarks(tracker: Tracker, kept: XmlElement, paragraphs: readonly XmlElement[]): void {
  const all = [kept, ...paragraphs];
  const isOthers = (paragraph: XmlElement): boolean =>
    paragraph.all("w:pPr").some((properties) => marksIn(properties).some((mark) => !tracker.marks.has(mark)));
  if (all.some(isOthers) || endMarksOf(kept).length > 0) return;
  const marks = paragraphs.map((paragraph) => endMarksOf(paragraph)[0] as XmlElement);
  for (const path of [["w:pPr"], ["w:pPr", "w:rPr"]]) {
    const name = path.at(-1) as string;
    const oldOf = (paragraph: XmlElement): XmlElement[] =>
      untrackedFormatting(paragraph.child(...path, `${name}Change`, name) ?? paragraph.child(...path));
    let [accepted, rejected] = [untrackedFormatting(kept.child(...path)), oldOf(kept)];
    for (const [at, paragraph] of paragraphs.entries()) {
      const [properties, direction] = [paragraph.ensure(...path), marks[at]?.name];
      if (direction === "w:ins") accepted = untrackedFormatting(properties);
      else rejected = oldOf(paragraph);
      if (marks[at + 1]?.name !== direction) tracker.recordFormat(setFormatting(properties, accepted), rejected);
    }
  }
  for (const [at, mark] of marks.entries()) all[at]?.ensure("w:pPr", "w:rPr").add(mark);
  const section = kept.child("w:pPr", "w:sectPr");
  if (section) all.at(-1)?.ensure("w:pPr").add(section);
}

/** Does so wherever this tracker marked the last paragraph of a body, cell, note or text box. */
export function shiftLastMarks(tracker: Tracker): void {
  const isMarked = (block: XmlElement | undefined): block is XmlElement => {
    const marks = block?.name === "w:p" && !block.child("w:pPr", "w:sectPr") ? endMarksOf(block) : [];
    return marks.length === 1 && tracker.marks.has(marks[0] as XmlElement);
  };
  const marked = [...tracker.marks].flatMap((mark) => (mark.parent?.name === "w:rPr" && mark.ancestor("w:p")) || []);
  for (const last of new Set(marked)) {
    if (!isMarked(last) || blockBeside(last, 1)) continue;
    const paragraphs: XmlElement[] = [];
    let before: XmlElement | undefined = last;
    for (; isMarked(before); before = blockBeside(before, -1)) paragraphs.push(before);
    const kept = before as XmlElement | undefined;
    const isBeside = kept?.name === "w:p" && paragraphs.every(({ parent }) => parent === kept.parent);
    if (isBeside && !kept.child("w:pPr", "w:sectPr")) shiftMarks(tracker, kept, paragraphs.reverse());
  }
}
