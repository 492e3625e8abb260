import { PDFStream } from "@cantoo/pdf-lib";
import { shown } from "../../../../src/support/arguments.js";
import { type Editable, loadForEditing, savePdf } from "../edit/editable.js";
import { withPdf } from "../read/document.js";
import { type Search, search } from "../read/find.js";
import { inverse, type Matrix, transformed } from "../read/geometry.js";
import type { Wording } from "../read/search.js";
import { walkObjects } from "../syntax/objects.js";
import { type BlackBox, eraseAll, pruneResources } from "./pages.js";
import { requireSearched } from "./scans.js";
import { Scrubber } from "./scrub.js";

export interface Redaction {
  wordings: readonly Wording[];
  /** In points from the top left corner of the page as it is shown. */
  areas: ReadonlyArray<{ page: number; x: number; y: number; width: number; height: number }>;
  /** Pages that can't be searched, and that the caller has looked at. */
  checkedPages: readonly number[];
}

export interface Redacted {
  bytes: Uint8Array;
  /** How often each of the wordings was on the pages. */
  matches: Array<{ text: string; count: number; pages: number[] }>;
  /** Where else they were. */
  elsewhere: string[];
  /** The wordings that were nowhere. */
  unmatched: string[];
  /** What was left out because it can't be searched. */
  dropped: string[];
  /** The pages with large pictures, in which no words were looked for. */
  pictured: number[];
}

/** Taking words out can show a second copy that lay under them, or bring two halves together. */
const MOST_ROUNDS = 3;

function marksOf({ occurrences, shown: matrices }: Search, areas: Redaction["areas"]): Map<number, BlackBox[]> {
  const marks = new Map<number, BlackBox[]>();
  const add = (page: number, mark: BlackBox): unknown => marks.get(page)?.push(mark) ?? marks.set(page, [mark]);
  for (const { page, lines, isHidden } of occurrences)
    for (const line of lines) add(page, { ...line, isPainted: !isHidden });
  for (const { page, x, y, width, height } of areas) {
    const box = transformed(
      { left: x, bottom: y, right: x + width, top: y + height },
      inverse(matrices.get(page) as Matrix),
    );
    add(page, { box, isPainted: true });
  }
  return marks;
}

/** Reads the objects of a finished file, and names a kind that still has the words. */
async function leftIn(bytes: Uint8Array, wordings: readonly Wording[]): Promise<string | undefined> {
  const doc = await loadForEditing(bytes);
  const scrubber = new Scrubber(doc, wordings);
  scrubber.scrub();
  walkObjects(doc.context, (object) => {
    if (object instanceof PDFStream && scrubber.isSpelledIn(object)) scrubber.places.add("patterns or stamps");
  });
  return [...scrubber.places][0];
}

/** A copy of a file without some words, or what is in some areas. It is read again, and refused if any of them is left. */
export async function redacted(
  source: Editable,
  given: Uint8Array,
  { wordings, areas, checkedPages }: Redaction,
): Promise<Redacted> {
  const { path } = source;
  const pages = source.doc.getPages().map((_, at) => at + 1);
  const searchIn = (bytes: Uint8Array): Promise<Search> => withPdf(bytes, path, (pdf) => search(pdf, pages, wordings));
  const first = await searchIn(given);
  const pictured = wordings.length > 0 ? await requireSearched(given, path, first, checkedPages) : [];
  const scrubber = new Scrubber(source.doc, wordings);
  let [bytes, found] = [given, first];
  for (let round = 0; round === 0 || (round < MOST_ROUNDS && found.occurrences.length > 0); round++) {
    const doc = round === 0 ? source.doc : await loadForEditing(bytes);
    await eraseAll(doc, marksOf(found, round === 0 ? areas : []), scrubber);
    if (round === 0) scrubber.scrub();
    pruneResources(doc);
    bytes = await savePdf(doc);
    found = await searchIn(bytes);
  }
  const [left] = found.occurrences;
  const place = left ? `page ${left.page}` : await leftIn(bytes, wordings);
  if (place) {
    throw new Error(
      `${path} was not redacted, because ${left ? shown(left.wording.text) : "the words"} could not be taken out of its ${place}. Nothing was written. Ask for the document that it was made from.`,
    );
  }
  const matches = wordings.map((wording) => {
    const own = first.occurrences.filter((each) => each.wording === wording);
    return { text: wording.text, count: own.length, pages: [...new Set(own.map(({ page }) => page))] };
  });
  const unmatched = wordings
    .filter((wording, at) => matches[at]?.count === 0 && !scrubber.found.has(wording))
    .map(({ text }) => text);
  return { bytes, matches, elsewhere: [...scrubber.places], unmatched, dropped: [...scrubber.dropped], pictured };
}
