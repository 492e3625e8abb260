import type { XmlElement } from "../../xml/element.js";
import { ancestry, blockBeside, contentIn, isEmpty, isPoint, valued, within } from "../markup.js";
import { markKind, setFormatting, untrackedFormatting } from "./marks.js";
import { joinToNext, removeCells, removeRow, removeWithHolders, unwrapStructure } from "./removal.js";

const LIVE_NAMES: Readonly<Record<string, string>> = { "w:delText": "w:t", "w:delInstrText": "w:instrText" };

/** Removes a mark from properties, and them too if it was all that they held. */
function unmark(mark: XmlElement): void {
  const { parent } = mark;
  mark.remove();
  if (parent?.children.length === 0 && /^w:(rPr|pPr|trPr|tblPrEx)$/.test(parent.name)) unmark(parent);
}

function settleFormatting(mark: XmlElement, properties: XmlElement, accept: boolean): void {
  if (mark.name === "w:cellMerge") {
    const merge = mark.attributes[accept ? "w:vMerge" : "w:vMergeOrig"];
    properties.removeAll("w:vMerge");
    if (merge) properties.add(valued("w:vMerge", merge === "rest" ? "restart" : "continue"));
  } else if (!accept && mark.name !== "w:numberingChange")
    setFormatting(properties, untrackedFormatting(mark.children[0]));
  unmark(mark);
}

/** Content that stays is no longer marked as deleted, unless a further deletion holds it. */
function keepContent(mark: XmlElement): void {
  const revive = (each: XmlElement): void => {
    each.name = LIVE_NAMES[each.name] ?? each.name;
    if (each.name !== "w:del") each.children.forEach(revive);
  };
  if (mark.name === "w:del") mark.children.forEach(revive);
  mark.replaceWith(...mark.children);
}

/** One pass of accepting or rejecting. What goes is removed from the inside out. */
class Settlement {
  private readonly accept: boolean;
  private readonly cells: XmlElement[] = [];
  private readonly rows = new Set<XmlElement>();
  private readonly controls = new Set<XmlElement>();
  /** From the last to the first, so that each joins one that stays. */
  private readonly paragraphs = new Set<XmlElement>();
  private readonly movedAway = new Set<XmlElement>();
  /** The author and the time of the mark by which a row or a paragraph goes. */
  private readonly stamps = new Map<XmlElement, string>();
  private readonly rangeEnds = new Map<XmlElement, Map<string, XmlElement>>();

  constructor(accept: boolean) {
    this.accept = accept;
  }

  settle(marks: readonly XmlElement[]): void {
    const isRange = (mark: XmlElement): boolean => mark.name.endsWith("RangeStart");
    for (const mark of marks.filter(isRange)) this.settleRange(mark);
    // A cell's old properties come back before its merge is undone.
    const isMerge = (mark: XmlElement): boolean => mark.name === "w:cellMerge";
    for (const mark of marks.toReversed()) if (!isRange(mark) && !isMerge(mark)) this.settleMark(mark);
    for (const mark of marks.filter(isMerge)) this.settleMark(mark);
    removeCells(this.cells);
    // A moved table has no marks on its rows, only on all of their paragraphs.
    for (const row of new Set([...this.movedAway].flatMap((paragraph) => paragraph.ancestor("w:tr") ?? []))) {
      if (within(row, "w:p").every((each) => this.movedAway.has(each) && isEmpty(each))) this.rows.add(row);
    }
    for (const control of this.controls) {
      if (control.parent) control.replaceWith(...contentIn(control.child("w:sdtContent") ?? control));
    }
    // Text joins across a table that goes only if that was a change of its own, as when the two are settled in turn.
    // The empty paragraph that a table needed always goes with it.
    for (const paragraph of this.paragraphs) joinToNext(paragraph);
    const apart = new Set([...this.paragraphs].filter((each) => each.parent && this.isOneChangeWithTable(each)));
    for (const row of this.rows) removeRow(row);
    for (const each of this.paragraphs) if (each.parent && (isEmpty(each) || !apart.has(each))) joinToNext(each);
  }

  /** Whether a paragraph's mark and the table after it were tracked by one author at one time. */
  private isOneChangeWithTable(paragraph: XmlElement): boolean {
    const rows = blockBeside(paragraph, 1)?.all("w:tr") ?? [];
    return rows.some((row) => this.stamps.get(row) === this.stamps.get(paragraph));
  }

  private goes(mark: XmlElement): boolean {
    return /^(deletion|moveFrom)$/.test(markKind(mark) ?? "") === this.accept;
  }

  /** Such a range says where a move is, or holds one tag of a content control that was added or removed. */
  private settleRange(start: XmlElement): void {
    const root = ancestry(start).at(-1) as XmlElement;
    const keyOf = ({ name, attributes }: XmlElement): string => name.replace(/Start$/, "End") + attributes["w:id"];
    if (!this.rangeEnds.has(root)) {
      const ends = root.descendants().filter(({ name }) => name.endsWith("RangeEnd"));
      this.rangeEnds.set(root, new Map(ends.map((end) => [keyOf(end), end])));
    }
    const end = this.rangeEnds.get(root)?.get(keyOf(start));
    if (end && start.name.startsWith("w:customXml") && this.goes(start)) {
      const [from, to] = [ancestry(start), ancestry(end)];
      const crossed = [...from, ...to].filter((each) => from.includes(each) !== to.includes(each));
      const siblings = start.parent === end.parent ? (start.parent?.children ?? []) : [];
      for (const each of [...crossed, ...siblings.slice(siblings.indexOf(start), siblings.indexOf(end))]) {
        if (each.name === "w:sdt" || each.name === "w:customXml") this.controls.add(each);
      }
    }
    start.remove();
    end?.remove();
  }

  private settleMark(mark: XmlElement): void {
    const { parent } = mark;
    if (!parent) return;
    const [goes, owner] = [this.goes(mark), parent.parent];
    if (markKind(mark) === "formatting") settleFormatting(mark, parent, this.accept);
    else if (parent.name.startsWith("w:") && parent.name.endsWith("Pr")) {
      if (goes && owner) this.condemn(parent, owner, mark);
      unmark(mark);
    } else if (!goes) keepContent(mark);
    else if (mark.ancestor("m:ctrlPr")) unwrapStructure(mark);
    else {
      mark.before(
        ...mark
          .descendants()
          .filter(
            (each) => isPoint(each) && each.ancestor("w:p") === mark.ancestor("w:p") && each.parent?.name !== "w:r",
          ),
      );
      removeWithHolders(mark);
    }
  }

  /** A mark among properties is about what has those properties. */
  private condemn(properties: XmlElement, owner: XmlElement, mark: XmlElement): void {
    const subject = owner.name === "w:pPr" ? owner.parent : owner;
    if (subject && properties.name !== "w:numPr")
      this.stamps.set(subject, `${mark.attributes["w:author"]} ${mark.attributes["w:date"]}`);
    if (properties.name === "w:numPr") unmark(properties);
    else if (properties.name === "w:trPr") this.rows.add(owner);
    else if (properties.name === "w:tcPr") this.cells.push(owner);
    else if (owner.name === "m:ctrlPr") unwrapStructure(mark);
    else if (owner.name === "w:r" || owner.name === "m:r") removeWithHolders(owner);
    else if (owner.parent?.name === "w:p") {
      this.paragraphs.add(owner.parent);
      if (mark.name.startsWith("w:move")) this.movedAway.add(owner.parent);
    }
  }
}

/** Accepts or rejects the changes that these marks record. Give them in the document's order. */
export function settleRevisions(marks: readonly XmlElement[], verdict: "accept" | "reject"): void {
  new Settlement(verdict === "accept").settle(marks);
}
