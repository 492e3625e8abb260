// What a section, from {{#name}} to {{/name}}, repeats or leaves out.
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { ancestry, containerOf, contentIn, isPoint, plainText, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { removeBlock } from "../revisions/removal.js";
import { propertiesOf } from "../write/text.js";
import { TAG_NUMBER } from "./tags.js";

/** The children of their nearest common ancestor, from the one that holds `first` to the one that holds `last`. */
function siblingsFrom(first: XmlElement, last: XmlElement): XmlElement[] {
  const [one, other] = [ancestry(first), ancestry(last)];
  const from = one.find(({ parent }) => parent && other.slice(1).includes(parent)) as XmlElement;
  const siblings = from.parent?.children ?? [];
  return siblings.slice(siblings.indexOf(from), siblings.findIndex((each) => other.includes(each)) + 1);
}

/** A run that shows nothing, as a space after a tag doesn't. A tag has no content, and is not blank. */
function isBlank(run: XmlElement): boolean {
  const content = contentIn(run);
  return (
    run.name === "w:r" &&
    content.length > 0 &&
    content.every((each) => isPoint(each) || each.name === "w:t") &&
    !plainText(run).trim()
  );
}

/** The runs of a paragraph or row that show something, or are tags. */
function filledRuns(parent: XmlElement): XmlElement[] {
  return within(parent, "w:r", "m:oMath").filter(
    (run) => !isBlank(run) && (contentIn(run).length > 0 || TAG_NUMBER in run.attributes),
  );
}

/** Moves what a tag's paragraph has on one side of it into a paragraph of its own. */
function splitOff(tag: XmlElement, side: "before" | "after"): void {
  const paragraph = tag.ancestor("w:p") as XmlElement;
  if (filledRuns(paragraph).at(side === "before" ? 0 : -1) === tag) return;
  const content = contentIn(paragraph);
  const at = content.findIndex((each) => ancestry(tag).includes(each));
  const moved = side === "before" ? content.slice(0, at) : content.slice(at + 1);
  paragraph[side](element("w:p", {}, [propertiesOf("w:pPr", ...untrackedFormatting(paragraph.child("w:pPr"))), moved]));
}

/**
 * Removes a section's two tags, and gives the neighbours that it spans: runs, paragraphs and tables, or rows. A
 * paragraph or row that held only a tag is among `spent`, for the caller to remove when it has no more use for the place.
 */
export function takeSection(
  open: XmlElement,
  close: XmlElement,
  isOwnLine: (paragraph: XmlElement) => boolean,
): { span: XmlElement[]; spent: XmlElement[] } {
  const [first, last] = [open.ancestor("w:p"), close.ancestor("w:p")] as [XmlElement, XmlElement];
  const rows = [open.ancestor("w:tr"), close.ancestor("w:tr")];
  const runs = filledRuns(first);
  const isInline = first === last && !(runs[0] === open && runs.at(-1) === close && isOwnLine(first));
  if (isInline) {
    const span = siblingsFrom(open, close);
    const marker = element("w:r");
    span[0]?.before(marker);
    for (const tag of [open, close]) tag.remove();
    return { span: [marker, ...span.filter(({ parent }) => parent)], spent: [marker] };
  }
  const isRows =
    containerOf(first) !== containerOf(last) && rows[0] && rows[0].ancestor("w:tbl") === rows[1]?.ancestor("w:tbl");
  if (!isRows && containerOf(first) !== containerOf(last)) {
    throw new Error(
      "a section of the template starts and ends in different places. Put both of its tags in one table, or both outside it.",
    );
  }
  if (!isRows) {
    splitOff(open, "before");
    splitOff(close, "after");
  }
  const ends = (isRows ? rows : [first, last]) as [XmlElement, XmlElement];
  const span = siblingsFrom(...ends);
  for (const tag of [open, close]) {
    const paragraph = tag.ancestor("w:p") as XmlElement;
    tag.remove();
    if (isRows && filledRuns(paragraph).length === 0) removeBlock(paragraph);
  }
  return {
    span,
    spent: [...new Set(ends)].filter((end) => filledRuns(end).length === 0 && !end.child("w:pPr", "w:sectPr")),
  };
}
