import { type PDFDict, type PDFDocument, type PDFPageLeaf, PDFStream } from "@cantoo/pdf-lib";
import { type Box, boxArea, compose, intersection, inverse } from "../read/geometry.js";
import {
  annotationsOf,
  appearanceOf,
  boxAt,
  dictAt,
  dictOf,
  dropAnnotations,
  enclosed,
  isUnseen,
  key,
  matrixOf,
  numbersAt,
  pageResources,
  pageStream,
  repacked,
  textAt,
  unpacked,
  walkObjects,
} from "../syntax/objects.js";
import { decimals } from "../syntax/operations.js";
import { usedResources } from "../syntax/resources.js";
import { Advances } from "./advances.js";
import { type ErasedBox, Eraser } from "./eraser.js";
import { replaceIdleFonts } from "./idle-fonts.js";
import { FRESH } from "./pen.js";
import type { Scrubber } from "./scrub.js";

/** A box to empty, and whether to paint it black: not where nothing showed. */
export type BlackBox = ErasedBox & { isPainted: boolean };

function blackBoxes(marks: readonly BlackBox[]): string {
  const boxes = marks
    .filter(({ isPainted }) => isPainted)
    .map(({ box: { left, bottom, right, top } }) => `${decimals([left, bottom, right - left, top - bottom])} re f`);
  return `/Artifact BMC 0 g\n${boxes.join("\n")}\nEMC`;
}

async function erasePage(
  doc: PDFDocument,
  page: PDFPageLeaf,
  marks: readonly BlackBox[],
  eraser: Eraser,
): Promise<void> {
  const { context } = doc;
  const drawing = { stream: pageStream(page), resources: pageResources(page) };
  const { stream, resources } = (await eraser.erase(drawing, FRESH)) ?? drawing;
  page.set(key("Contents"), context.register(repacked(context, enclosed(stream) + blackBoxes(marks))));
  if (resources) page.set(key("Resources"), resources);
  const share = (box: Box, within: Box): number => boxArea(intersection(box, within)) / boxArea(box);
  // A link's address may say what its words did, and a comment inside an area is part of it.
  dropAnnotations(page, (annotation) => {
    const [kind, place] = [textAt(annotation, "Subtype"), boxAt(annotation, "Rect")];
    const isGone = marks.some(({ box, glyphs }) =>
      kind === "Link" ? Math.max(share(place, box), share(box, place)) > 0.5 : !glyphs && share(place, box) > 0.9,
    );
    return isGone && kind !== "Widget";
  });
  for (const annotation of annotationsOf(page)) {
    // One that is not shown was not searched, and a box could take half of the words out of it.
    const { stream: form, matrix } = (isUnseen(annotation) ? undefined : appearanceOf(annotation)) ?? {};
    const erased =
      form && matrix && (await eraser.form(form, { ...FRESH, matrix }, dictAt(dictAt(doc.catalog, "AcroForm"), "DR")));
    const place = boxAt(annotation, "Rect");
    // No words say what an area holds, so a field or a text box that it touches loses its whole text.
    if (marks.some(({ box, glyphs }) => !glyphs && (erased ? share(place, box) > 0 : share(place, box) > 0.5))) {
      for (const owner of [annotation, annotation.has(key("T")) ? undefined : dictAt(annotation, "Parent")]) {
        for (const name of ["V", "DV", "RV", "Contents", "RC"]) owner?.delete(key(name));
      }
    }
    if (!erased) continue;
    const back = inverse(compose(matrixOf(numbersAt(erased.dict, "Matrix")), matrix));
    const marked = repacked(
      context,
      `${enclosed(unpacked(erased))}${decimals(back)} cm ${blackBoxes(marks)}`,
      erased.dict,
    );
    annotation.set(key("AP"), context.obj({ N: context.register(marked) }));
  }
}

/** Leaves each page and form only what it draws with, so that no picture or form that was replaced is still listed. */
export function pruneResources(doc: PDFDocument): void {
  const pages = doc.getPages().map(({ node }) => [node, usedResources(node)] as const);
  for (const [node, used] of pages) {
    if (used) node.set(key("Resources"), used);
    if (used) replaceIdleFonts(node, used);
    for (
      let parent = dictAt(node, "Parent"), depth = 0;
      parent && depth < 64;
      parent = dictAt(parent, "Parent"), depth++
    )
      parent.delete(key("Resources"));
  }
  const form = dictAt(doc.catalog, "AcroForm");
  const fonts = dictAt(form, "DR")?.get(key("Font"));
  if (fonts) form?.set(key("DR"), doc.context.obj({ Font: fonts }));
  walkObjects(doc.context, (object) => {
    const used =
      dictOf(object)?.has(key("Resources")) && textAt(dictOf(object), "Type") !== "Page" && usedResources(object);
    if (used) dictOf(object)?.set(key("Resources"), used);
    if (used) replaceIdleFonts(object, used);
  });
}

/** An annotation that is not shown was not searched. Its drawing goes if its text had the words. */
function dropStaleDrawings(doc: PDFDocument, scrubber: Scrubber, erased: ReadonlySet<PDFDict | undefined>): void {
  for (const annotation of doc.getPages().flatMap(({ node }) => annotationsOf(node))) {
    const drawings = dictAt(annotation, "AP");
    if (!drawings || erased.has(drawings)) continue;
    const texts = [annotation, dictAt(annotation, "Parent")].flatMap((owner) =>
      ["V", "Contents"].map((name) => textAt(owner, name) ?? ""),
    );
    const isSpelled = drawings
      .keys()
      .map((name) => drawings.lookup(name))
      .some((each) => each instanceof PDFStream && scrubber.isSpelledIn(each));
    const isDrawnText = /Widget|FreeText/.test(textAt(annotation, "Subtype") ?? "") && texts.some(scrubber.isSecret);
    if (isSpelled || isDrawnText) annotation.delete(key("AP"));
  }
}

/** Empties the boxes on each page, in its annotations too, and paints them black. */
export async function eraseAll(
  doc: PDFDocument,
  marks: ReadonlyMap<number, BlackBox[]>,
  scrubber: Scrubber,
): Promise<void> {
  const advances = new Advances();
  const pages = Array.from(marks, ([page, own]) => ({ node: doc.getPage(page - 1).node, own }));
  // With no boxes nothing changes, but every glyph's width is asked for.
  const survey = new Eraser(doc, [], advances, () => false);
  for (const { node } of pages) {
    await survey.erase({ stream: pageStream(node), resources: pageResources(node) }, FRESH);
    for (const { stream } of annotationsOf(node).flatMap((each) => appearanceOf(each) ?? [])) {
      await survey.form(stream, FRESH, dictAt(dictAt(doc.catalog, "AcroForm"), "DR"));
    }
  }
  await advances.measure(doc);
  const drawings = (): Array<PDFDict | undefined> =>
    pages.flatMap(({ node }) => annotationsOf(node).map((each) => dictAt(each, "AP")));
  const before = new Set(drawings());
  for (const { node, own } of pages) await erasePage(doc, node, own, new Eraser(doc, own, advances, scrubber.isSecret));
  dropStaleDrawings(doc, scrubber, new Set(drawings().filter((each) => !before.has(each))));
}
