// Adding and removing whole paragraphs and tables.
import type { Size } from "../../report/figures.js";
import { TWIPS_PER_POINT } from "../../units.js";
import type { XmlElement } from "../../xml/element.js";
import { blockBeside, blocksIn, containerOf, runsOn, within } from "../markup.js";
import { roomIn, sectionsIn } from "../sections.js";
import type { WordFile } from "../word-file.js";
import { shiftMarks } from "./last-marks.js";
import type { Tracker } from "./tracker.js";

/** In points: Word's own margins inside a cell. */
const CELL_MARGINS = 11;

/** The space for content beside a block: that of its cell, or of its section's pages. */
export function roomAt({ body }: WordFile, block: XmlElement): Size {
  const order = body.descendants("w:p", "w:tbl", "w:sectPr");
  const sections = new Set(sectionsIn(body));
  const page = roomIn(order.slice(Math.max(order.indexOf(block), 0)).find((each) => sections.has(each)));
  const { "w:w": width, "w:type": unit } = block.ancestor("w:tc")?.child("w:tcPr", "w:tcW")?.attributes ?? {};
  const row = block.ancestor("w:tr");
  if (!row) return page;
  const whole =
    unit === "dxa" && Number(width) > 0 ? Number(width) / TWIPS_PER_POINT : page.width / within(row, "w:tc").length;
  return { ...page, width: Math.max(whole - CELL_MARGINS, CELL_MARGINS) };
}

export function insertBlocks(
  tracker: Tracker,
  anchor: XmlElement,
  side: "before" | "after",
  blocks: XmlElement[],
): void {
  // Beside a content control, and not in it, if the anchor is at its edge.
  let outer = anchor;
  while (outer.parent?.name === "w:sdtContent" && blocksIn(outer.parent).at(side === "after" ? -1 : 0) === anchor) {
    const control = outer.parent.parent as XmlElement;
    if (within(control, "w:tc").some((cell) => cell === containerOf(anchor))) break;
    outer = control;
  }
  outer[side](...blocks);
  for (const block of blocks) tracker.markAll(block, "w:ins");
  if (side === "after" && blocks.length > 0 && anchor.child("w:pPr", "w:sectPr")) {
    shiftMarks(
      tracker,
      anchor,
      blocks.filter(({ name }) => name === "w:p"),
    );
  }
}

function isGoing(block: XmlElement): boolean {
  return block.name === "w:p" ? runsOn(block) : block.name === "w:tbl" && within(block, "w:tr").length === 0;
}

/** The nearest block on one side that stays when changes are accepted. */
function stayingBeside(block: XmlElement, step: 1 | -1): XmlElement | undefined {
  let found = blockBeside(block, step);
  while (found && isGoing(found)) found = blockBeside(found, step);
  return found;
}

/** A paragraph is only emptied if it ends a section, keeps two tables apart or is all that a cell has left. */
export function deleteBlocks(tracker: Tracker, blocks: readonly XmlElement[]): void {
  for (const block of blocks) {
    const isNeeded = (): boolean =>
      stayingBeside(block, 1)?.name !== "w:p" &&
      (stayingBeside(block, -1) ? stayingBeside(block, -1)?.name !== "w:p" : !stayingBeside(block, 1));
    if (block.name === "w:p" && (block.child("w:pPr", "w:sectPr") || isNeeded())) {
      for (const run of within(block, "w:r", "w:sdt", "m:oMathPara", "m:oMath")) tracker.markAll(run, "w:del");
    } else tracker.markAll(block, "w:del");
  }
}

/** The paragraphs and tables from one paragraph to another. A table that either is in counts whole. */
export function blocksBetween(first: XmlElement, last: XmlElement): XmlElement[] {
  const lineOf = (block: XmlElement | undefined): XmlElement[] =>
    block ? [block, ...lineOf(block.ancestor("w:tbl"))] : [];
  for (const from of lineOf(first)) {
    const to = lineOf(last).find((each) => containerOf(each) === containerOf(from));
    const all = to ? blocksIn(containerOf(from)) : [];
    if (to && all.indexOf(to) >= all.indexOf(from)) return all.slice(all.indexOf(from), all.indexOf(to) + 1);
  }
  throw new Error("through must come after the paragraph, and in the same body, header, note or text box.");
}
