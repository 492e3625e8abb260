// A mark is one element that records a tracked change, such as `w:ins` or `w:rPrChange`.
import type { XmlElement } from "../../xml/element.js";
import { primaryChildren, valAt } from "../markup.js";
import type { WordFile } from "../word-file.js";

export type MarkKind = "insertion" | "deletion" | "moveFrom" | "moveTo" | "formatting";

const NAMES: Readonly<Record<MarkKind, string>> = {
  insertion: "ins cellIns customXmlInsRangeStart",
  deletion: "del cellDel customXmlDelRangeStart",
  moveFrom: "moveFrom moveFromRangeStart customXmlMoveFromRangeStart",
  moveTo: "moveTo moveToRangeStart customXmlMoveToRangeStart",
  formatting: `rPrChange pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange trPrChange tcPrChange
    numberingChange cellMerge`,
};
const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [`w:${name}`, kind as MarkKind])),
);

export function markKind({ name }: XmlElement): MarkKind | undefined {
  return KINDS.get(name);
}

/** The marks at and below an element, in order. The old properties that a mark holds have none of their own. */
export function marksIn(parent: XmlElement, found: XmlElement[] = []): XmlElement[] {
  const kind = markKind(parent);
  if (kind) found.push(parent);
  if (kind !== "formatting") for (const child of primaryChildren(parent)) marksIn(child, found);
  return found;
}

/** The roots of the parts that can have marks, with a word for each. */
export function markedRoots(word: WordFile): Array<{ where: string; root: XmlElement }> {
  const others = ["comments", "styles", "numbering"].flatMap((kind) =>
    word.main.allRelated(kind).map((part) => ({ kind, part })),
  );
  return [...word.stories, ...others].map(({ kind, part }) => ({ where: kind, root: part.xml }));
}

export function allMarks(word: WordFile): XmlElement[] {
  return markedRoots(word).flatMap(({ root }) => marksIn(root));
}

/** What a properties element holds beside the formatting that its change records. */
const UNRECORDED: Readonly<Record<string, readonly string[]>> = {
  "w:pPr": ["w:rPr", "w:sectPr"],
  "w:rPr": ["w:ins", "w:del", "w:moveFrom", "w:moveTo"],
  "w:sectPr": ["w:headerReference", "w:footerReference"],
  "w:trPr": ["w:ins", "w:del"],
  "w:tcPr": ["w:cellIns", "w:cellDel", "w:cellMerge"],
};

/** The children of `w:pPr`, `w:rPr` or the like that are formatting, which a tracked change replaces. */
export function formattingIn(properties: XmlElement | undefined): XmlElement[] {
  if (!properties) return [];
  const others = [`${properties.name}Change`, ...(UNRECORDED[properties.name] ?? [])];
  return properties.children.filter(({ name }) => !others.includes(name));
}

/** Copies of the formatting in a `w:pPr`, `w:rPr` or the like, with none of the tracked changes in it. */
export function untrackedFormatting(properties: XmlElement | undefined): XmlElement[] {
  const copies = formattingIn(properties).map((each) => each.clone());
  for (const mark of copies.flatMap((each) => marksIn(each))) mark.remove();
  return copies;
}

/** Puts copies of other formatting in place of that which the properties have. */
export function setFormatting(properties: XmlElement, formatting: readonly XmlElement[]): XmlElement {
  const own = formattingIn(properties);
  // Numbering that stays keeps the marks that say who added it.
  const numbering = properties.child("w:numPr");
  const isSame = (each: XmlElement): boolean =>
    each.name === numbering?.name &&
    ["w:ilvl", "w:numId"].every((name) => valAt(each, name) === valAt(numbering, name));
  const copies = formatting.map((each) => (numbering && isSame(each) ? numbering : each.clone()));
  const others = properties.children.filter((each) => !own.includes(each));
  const comesFirst = (each: XmlElement): boolean =>
    /^w:(rPr|sectPr)$/.test(properties.name) && !each.name.endsWith("Change");
  return properties.setChildren([
    ...others.filter(comesFirst),
    ...copies,
    ...others.filter((each) => !comesFirst(each)),
  ]);
}

/** For the second half of a mark that an edit has split, the mark that it was part of when the file was opened. */
export const splitFrom = new WeakMap<XmlElement, XmlElement>();
