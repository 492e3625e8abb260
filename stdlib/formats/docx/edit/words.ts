// Changing the words of one paragraph.

import { sharedLength } from "../../text/shared-length.js";
import { isSymbolFont } from "../../text/symbol-fonts.js";
import type { XmlElement } from "../../xml/element.js";
import { fieldsIn, instructionOf } from "../fields.js";
import { plainText, valAt, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { runOf } from "../write/text.js";
import { plainPunctuation } from "./find.js";
import { hunksBetween, wordTokens } from "./hunks.js";
import type { Passage } from "./passage.js";
import type { Tracker } from "./tracker.js";

/** Their text is typed, not worked out, so it can change while they stay. */
const TYPED_FIELDS = /^(?:hyperlink|formtext)\b/i;
const HOLDERS = ["w:hyperlink", "w:fldSimple", "w:sdt", "w:p"];

/** The format for new words beside a run: its own, but not a symbol font or the grey of a prompt. */
export function formatBeside({ word, last }: Passage, run: XmlElement | undefined): XmlElement[] {
  const isPrompt = !!run?.ancestor("w:sdt")?.child("w:sdtPr", "w:showingPlcHdr");
  const properties = isPrompt
    ? run?.ancestor("w:sdt")?.child("w:sdtPr", "w:rPr")
    : (run ?? last.child("w:pPr"))?.child("w:rPr");
  const isSymbol = !!run && isSymbolFont(word.styles.fontOf(run) ?? "");
  return untrackedFormatting(properties).filter(
    ({ name }) => !(isSymbol && name === "w:rFonts") && name !== "w:vanish",
  );
}

/** The link, control or field that a run is the very start or end of, as its outermost element on that side. */
function edgeAround({ paragraphs }: Passage, run: XmlElement, side: "before" | "after"): XmlElement | undefined {
  const end = side === "after" ? -1 : 0;
  const field = fieldsIn(paragraphs).findLast(({ result }) => result.at(end) === run);
  const link = run.ancestor("w:hyperlink");
  return link && within(link, "w:r").at(end) === run ? link : field?.elements.at(end);
}

/** A phrase with the spaces that keep it from running into its neighbours. One word may be a prefix or an ending. */
export function spacedAt(whole: string, offset: number, text: string): string {
  if (!/\S\s+\S/.test(text)) return text;
  const gap = (left: string, right: string): string =>
    /[\p{Lu}\p{Ll}\d%)\].,;:!?”]$/u.test(left) && /^[\p{Lu}\p{Ll}\d\p{Sc}(“]/u.test(right) && !/^s\b/.test(right)
      ? " "
      : "";
  return gap(whole.slice(0, offset), text) + text + gap(text, whole.slice(offset));
}

/** Inserts text at an offset, as part of the words before it (`side` is "after") or of those after it. */
export function insertWords(
  tracker: Tracker,
  passage: Passage,
  offset: number,
  text: string,
  side: "before" | "after",
): void {
  const neighbour = passage.cut(offset, side);
  const edge = neighbour && edgeAround(passage, neighbour, side);
  const across = passage.runAt(side === "after" ? offset : offset - 1);
  // Words that go next to a link or a raised figure are neither.
  const isSpecial = !!edge || !!valAt(neighbour, "w:rPr", "w:vertAlign");
  const format = formatBeside(passage, isSpecial && across ? across : neighbour);
  const run = runOf(text, isSpecial ? format.filter(({ name }) => !/^w:(vertAlign|rStyle)$/.test(name)) : format);
  if (neighbour) tracker.place(edge ?? neighbour, side, run);
  else (within(passage.last, "w:sdtContent")[0] ?? passage.last).append(run);
  tracker.markAll(run, "w:ins");
}

/** Puts a run, or nothing, in place of a stretch. A field that loses all its text goes too, or Word would refill it. */
export function swapWords(
  tracker: Tracker,
  passage: Passage,
  start: number,
  end: number,
  make?: (format: XmlElement[]) => XmlElement,
): void {
  const runs = passage.isolate(start, end);
  const [first] = runs;
  if (!first) return;
  const emptied = fieldsIn(passage.paragraphs).filter(
    (field) =>
      field.result.some((run) => runs.includes(run)) &&
      field.result.every((run) => runs.includes(run) || !plainText(run)) &&
      !(field.form || (make && TYPED_FIELDS.test(instructionOf(field)) && field.result.includes(first))),
  );
  const doomed = new Set([...runs, ...emptied.flatMap(({ elements }) => elements)]);
  const all = passage.paragraphs.flatMap((paragraph) => within(paragraph, "w:r")).filter((run) => doomed.has(run));
  const run = make?.(formatBeside(passage, first));
  if (run) {
    const simple = emptied.find(({ elements: [only] }) => only === first.ancestor("w:fldSimple"))?.elements[0];
    tracker.place(
      simple ?? all.findLast((each) => each.ancestor(...HOLDERS) === first.ancestor(...HOLDERS)) ?? first,
      "after",
      run,
    );
  }
  for (const each of new Set([...all, ...runs])) tracker.markAll(each, "w:del");
  if (run) tracker.markAll(run, "w:ins");
}

/** A stretch to delete, with the space that would be left doubled, first, last or before a full stop. */
export function withSpace(whole: string, start: number, end: number): [start: number, end: number] {
  const [before, after] = [whole.slice(0, start), whole.slice(end)];
  if (/^\s|\s$/.test(whole.slice(start, end))) return [start, end];
  if (before.endsWith(" ") && /^(?:$|[ )]|[.,;:!?](?!\w))/.test(after)) return [start - 1, end];
  return /(?:^|[(\t])$/.test(before) && after.startsWith(" ") ? [start, end + 1] : [start, end];
}

/** Deletes a stretch, with the pictures, equations and references to notes that stand inside it. */
export function deleteWords(tracker: Tracker, passage: Passage, start: number, end: number): void {
  const runs = passage.isolate(start, end);
  const all = passage.paragraphs.flatMap((paragraph) => within(paragraph, "w:r", "m:oMath"));
  const inside = all.slice(all.indexOf(runs[0] as XmlElement), all.indexOf(runs.at(-1) as XmlElement));
  const isObject = ({ name }: XmlElement): boolean => /^(w:(\w+noteReference|drawing|pict|object)|m:r)$/.test(name);
  for (const each of inside) if (each.descendants().some(isObject)) tracker.markAll(each, "w:del");
  swapWords(tracker, passage, start, end);
}

/**
 * Makes a stretch say `text`, and changes only the words that differ. The document's own quotes and spaces stay,
 * unless they are all that differs from `quoted`, the stretch as the caller gave it.
 */
export function replaceWords(
  tracker: Tracker,
  passage: Passage,
  start: number,
  end: number,
  text: string,
  quoted?: string,
): void {
  const [old, now] = [wordTokens(passage.text.slice(start, end)), wordTokens(text)];
  const asQuoted = quoted === undefined ? [] : wordTokens(quoted);
  const isAligned = asQuoted.length === old.length && plainPunctuation(quoted ?? "") !== plainPunctuation(text);
  for (const { oldStart, oldEnd, newStart, newEnd } of hunksBetween(isAligned ? asQuoted : old, now).reverse()) {
    let [from, to] = [oldStart, oldEnd].map((at) => start + old.slice(0, at).join("").length) as [number, number];
    let words = now.slice(newStart, newEnd).join("");
    const heightAt = (at: number): string | undefined => valAt(passage.runAt(at), "w:rPr", "w:vertAlign");
    // Replaced as one word, 10⁶ would come back as 107.
    if (to > from && heightAt(from) !== heightAt(to - 1)) {
      const head = sharedLength([...passage.text.slice(from, to - 1)], [...words]);
      const tail = sharedLength(
        [...passage.text.slice(from + head + 1, to)].reverse(),
        [...words.slice(head)].reverse(),
      );
      [from, to, words] = [from + head, to - tail, words.slice(head, words.length - tail)];
    }
    if (to > from) swapWords(tracker, passage, from, to, words ? (format) => runOf(words, format) : undefined);
    else insertWords(tracker, passage, from, words, from === start && end > start ? "before" : "after");
  }
}
