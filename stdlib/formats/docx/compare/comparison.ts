import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { hunksBetween } from "../edit/hunks.js";
import type { Direction, Tracker } from "../edit/tracker.js";
import { cellsOf } from "../grid.js";
import { blockBeside, plainText, prepend, signatureOf, textBoxesIn, valAt, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { alignByKey, likeness, wordSetOf } from "./align.js";
import type { Importer } from "./importer.js";
import { type ComparedFile, contentKey } from "./keys.js";
import { cutRun, joinRuns, runText, type Unit, unitsIn } from "./units.js";

/** Texts that share less of their words than this are not versions of each other. */
const ALIKE = 0.3;
/** The score of a pair that has only its place in common. Any real likeness outweighs it. */
const SAME_PLACE = 0.001;
/** Word changes these by itself. */
const NOISE = /^w:(?:lang|noProof|cnfStyle)$/;

/** What all the parts of two files are compared with. */
export interface Comparing {
  tracker: Tracker;
  importer: Importer;
  /** The sections that were found to be the same one, old and new. */
  sections: Array<[XmlElement, XmlElement]>;
  warnings: Set<string>;
}

interface Block {
  element: XmlElement;
  key: string;
  words: Set<string>;
}

function described(block: XmlElement, side: ComparedFile): Block {
  const key = contentKey(block, side, true);
  // Blank paragraphs are all alike. Like spaces between words, they don't keep two changes apart.
  const isBlank = key === contentKey(element("w:p"), side, true);
  const paragraphs = block.name === "w:p" ? [block] : within(block, "w:p");
  return { element: block, key: isBlank ? " " : key, words: wordSetOf(paragraphs.map(plainText).join(" ")) };
}

/** What two blocks must have in common for one to be changed into the other. */
function shapeOf(block: XmlElement): string {
  if (block.name === "w:tr") return `${cellsOf(block).length} ${within(block, "w:tc").length}`;
  if (block.name === "w:tbl") return `table ${block.child("w:tblGrid")?.all("w:gridCol").length}`;
  return `${block.name} ${!!block.child("w:pPr", "w:sectPr")} ${valAt(block, "w:sdtPr", "w:tag")}`;
}

function score(old: Block, now: Block): number {
  const [one, other] = [old.element, now.element];
  if (shapeOf(one) !== shapeOf(other) || one.name === "w:altChunk") return 0;
  const shared = likeness(old.words, now.words);
  if (shared >= ALIKE) return shared;
  if (one.name !== "w:p") return one.name === "w:tr" && shared === 0 ? 0 : SAME_PLACE;
  const isPeer =
    valAt(one, "w:pPr", "w:pStyle") === valAt(other, "w:pPr", "w:pStyle") && !old.words.size === !now.words.size;
  return isPeer || (!blockBeside(one, 1) && !blockBeside(other, 1)) ? SAME_PLACE : 0;
}

/** Marks in a part of the new file how it differs from a part of the old. */
export class PartComparison {
  private readonly shared: Comparing;
  private readonly old: ComparedFile;
  private readonly now: ComparedFile;

  constructor(shared: Comparing, old: ComparedFile, now: ComparedFile) {
    [this.shared, this.old, this.now] = [shared, old, now];
  }

  /** Of two bodies, cells, notes, headers, text boxes or controls. */
  blocks(old: XmlElement, now: XmlElement): void {
    const blocksOf = (parent: XmlElement): XmlElement[] =>
      parent.all("w:p", "w:tbl", "w:sdt", "w:customXml", "w:altChunk");
    this.sequence(blocksOf(old), blocksOf(now), now);
  }

  /** Of the `w:pPr`, `w:rPr` or the like down a path from each. */
  format(old: XmlElement, now: XmlElement, ...path: string[]): void {
    const { importer, tracker } = this.shared;
    const [before, after] = [untrackedFormatting(old.child(...path)), untrackedFormatting(now.child(...path))];
    const listOf = (format: XmlElement[]): string | undefined =>
      valAt(
        format.find(({ name }) => name === "w:numPr"),
        "w:numId",
      );
    const keyFor = (format: XmlElement[], { word }: ComparedFile): string =>
      format
        .filter(({ name }) => !NOISE.test(name))
        .map((each) =>
          each.name === "w:numPr"
            ? `${valAt(each, "w:ilvl")} ${importer.listKey(word, listOf(format))}`
            : signatureOf(each),
        )
        .sort()
        .join("");
    const lists = [listOf(before), listOf(after)];
    if (keyFor(before, this.old) !== keyFor(after, this.now))
      tracker.recordFormat(
        now.ensure(...path),
        before.map((each) => this.bring(each)),
      );
    else if (lists[0] && lists[1]) importer.pairLists(lists[0], lists[1]);
  }

  private bring(source: XmlElement): XmlElement {
    return this.shared.importer.bring(source, this.old.part, this.now.part);
  }

  private sequence(old: readonly XmlElement[], now: readonly XmlElement[], parent: XmlElement): void {
    const { tracker, warnings } = this.shared;
    const steps = alignByKey(
      old.map((each) => described(each, this.old)),
      now.map((each) => described(each, this.now)),
      score,
    );
    // Marked last, since marking a control puts more beside it.
    const marked: Array<[XmlElement, Direction]> = [];
    let previous: XmlElement | undefined;
    for (const [before, after] of steps) {
      if (before && after) this.pair(before.element, after.element);
      else if ((before ?? after)?.element.name === "w:altChunk") {
        warnings.add(
          "the files differ in an embedded file that only Word can expand, and that is not marked. Have both saved again from Word.",
        );
      } else if (after) marked.push([after.element, "w:ins"]);
      else {
        const copy = this.bring(before.element);
        if (previous) previous.after(copy);
        else if (now[0]) now[0].before(copy);
        else parent.add(copy);
        marked.push([copy, "w:del"]);
        previous = copy;
      }
      previous = after?.element ?? previous;
    }
    for (const [block, direction] of marked) tracker.markAll(block, direction);
  }

  private pair(old: XmlElement, now: XmlElement): void {
    if (now.name === "w:p") {
      this.inline(old, now);
      this.format(old, now, "w:pPr");
      this.format(old, now, "w:pPr", "w:rPr");
      const [one, other] = [old.child("w:pPr", "w:sectPr"), now.child("w:pPr", "w:sectPr")];
      if (one && other) this.shared.sections.push([one, other]);
    } else if (now.name === "w:tbl") {
      this.format(old, now, "w:tblPr");
      this.format(old, now, "w:tblGrid");
      now.child("w:tblGrid", "w:tblGridChange")?.set({ "w:author": undefined, "w:date": undefined });
      this.sequence(within(old, "w:tr"), within(now, "w:tr"), now);
    } else if (now.name === "w:tr") {
      const cells = within(old, "w:tc");
      this.format(old, now, "w:tblPrEx");
      this.format(old, now, "w:trPr");
      for (const [at, cell] of within(now, "w:tc").entries()) {
        this.format(cells[at] as XmlElement, cell, "w:tcPr");
        this.blocks(cells[at] as XmlElement, cell);
      }
    } else this.blocks(old.child("w:sdtContent") ?? old, now.child("w:sdtContent") ?? now);
  }

  /** Of two paragraphs, links or controls in a line. */
  private inline(old: XmlElement, now: XmlElement): void {
    const isPlain = (parent: XmlElement): boolean =>
      parent.descendants("w:footnoteReference", "w:endnoteReference").length === 0;
    if (
      signatureOf(old) === signatureOf(now) &&
      isPlain(now) &&
      contentKey(old, this.old, true) === contentKey(now, this.now, true)
    )
      return;
    const [before, after] = [unitsIn(this.old, old), unitsIn(this.now, now)];
    const hunks = hunksBetween(
      before.map(({ key }) => key),
      after.map(({ key }) => key),
    );
    const changed: Array<[XmlElement[], XmlElement[]]> = [];
    const same: Array<[Unit, Unit]> = [];
    let [a, b] = [0, 0];
    for (const hunk of [...hunks, { oldStart: before.length, oldEnd: 0, newStart: 0, newEnd: 0 }]) {
      while (a < hunk.oldStart) same.push([before[a++] as Unit, after[b++] as Unit]);
      const deleted = before.slice(a, hunk.oldEnd).flatMap(({ elements }) => elements.map((each) => this.bring(each)));
      const last = after[b - 1]?.elements.at(-1);
      if (last) last.after(...deleted);
      else prepend(now, deleted);
      changed.push([deleted, after.slice(b, hunk.newEnd).flatMap(({ elements }) => elements)]);
      [a, b] = [hunk.oldEnd, hunk.newEnd];
    }
    for (const [deleted, inserted] of changed) {
      for (const each of deleted) this.shared.tracker.markAll(each, "w:del");
      for (const each of inserted) this.shared.tracker.markAll(each, "w:ins");
    }
    for (const [one, other] of same) this.sameUnit(one.elements, other.elements);
    joinRuns(now);
  }

  /** They say the same, but may differ in format or inside. */
  private sameUnit(old: XmlElement[], now: XmlElement[]): void {
    const isCutAlike =
      old.length === now.length && old.every((run, at) => runText(run) === runText(now[at] as XmlElement));
    const letters = (side: ComparedFile, runs: XmlElement[]): XmlElement[] =>
      isCutAlike ? runs : runs.flatMap((run) => (runText(run) ? cutRun(side, run, [...(runText(run) ?? "")]) : []));
    const olds = letters(this.old, old);
    for (const [at, after] of letters(this.now, now).entries()) {
      const before = olds[at];
      if (!before || before.name !== after.name || after.name.startsWith("m:")) continue;
      if (after.name !== "w:r") {
        this.inline(before.child("w:sdtContent") ?? before, after.child("w:sdtContent") ?? after);
        continue;
      }
      this.format(before, after, "w:rPr");
      const boxes = textBoxesIn(before);
      for (const [index, box] of textBoxesIn(after).entries()) this.blocks(boxes[index] ?? element(box.name), box);
      this.notes(before, after);
    }
  }

  private notes(old: XmlElement, now: XmlElement): void {
    const [one, other] = [
      this.old.word.noteOf(old.children.at(-1) ?? old),
      this.now.word.noteOf(now.children.at(-1) ?? now),
    ];
    if (!one || !other || old.ancestor(one.name)) return;
    const inNotes = ({ word }: ComparedFile): ComparedFile => ({
      word,
      part: word.main.related(`${one.name.slice(2)}s`) as Part,
    });
    new PartComparison(this.shared, inNotes(this.old), inNotes(this.now)).blocks(one, other);
  }
}
