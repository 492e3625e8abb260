import { sumBy } from "../../../../src/support/lists.js";
import type { PageTable } from "../tables/grid.js";
import { pageTables } from "../tables/page-tables.js";
import { type PageContent, pageContentOf } from "./content.js";
import type { PdfFile } from "./document.js";
import { type Box, BoxIndex, boxArea, holdsCentre, intersection } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { SCAN_COVER } from "./hidden.js";
import { readMarks } from "./marks.js";
import { objectBounds, type PageObject } from "./objects.js";
import { type Phrase, phrasesOf } from "./phrases.js";
import { inReadingOrder } from "./reading-order.js";
import { rowsOf, type TextRow, textOfRows } from "./rows.js";

/** What a page holds beside the text that it shows. */
export interface Asides {
  comments: Array<{ author: string; text: string; on?: string }>;
  links: Array<{ text: string; url: string }>;
  /** The names of layers that are switched off and have text. */
  layers: string[];
  /** Whether it has other text that a reader doesn't see. */
  hasHiddenText: boolean;
  hasAttachments: boolean;
}

export interface PageText {
  /** Lines, with tabs between a table's cells. */
  text: string;
  /** `scanned` is a page whose words, if it has any, are in a picture. */
  kind: "text" | "scanned" | "empty";
  /** The text outside its tables, with its positions. */
  rows: TextRow[];
  tables: PageTable[];
  asides: Asides;
}

/** A scan may carry a page number or a stamp as real text: this many characters, or any in its margins. */
const STAMP_CHARACTERS = 15;
const MARGIN_SHARE = 0.08;
/** With this many shapes and no text, a page's letters were turned into outlines. */
const OUTLINED_SHAPES = 100;
/** In points. */
const TALLEST_FIELD = 80;

/** With more of its characters unknown than this, a page's text can't be relied on. */
const GARBLED = { share: 0.1, characters: 10 } as const;

export function isGarbled(text: string): boolean {
  return (
    (text.match(/[\ufffd\p{Co}]|[^\P{Cc}\s]/gu)?.length ?? 0) >
    Math.max(GARBLED.characters, GARBLED.share * text.length)
  );
}

/** How much of a page its images take. */
export function pictureShare({ box, objects, shapes }: PageContent): number {
  const images = shapes.filter(({ kind, order }) => kind === "picture" && objects[order]?.kind === "image");
  return sumBy(images, (image) => boxArea(intersection(image.box, box))) / boxArea(box);
}

export function kindOf(content: PageContent): PageText["kind"] {
  const { box, objects, glyphs, hidden } = content;
  const [across, down] = [MARGIN_SHARE * (box.right - box.left), MARGIN_SHARE * (box.top - box.bottom)];
  const middle = { left: box.left + across, bottom: box.bottom + down, right: box.right - across, top: box.top - down };
  if (glyphs.filter((glyph) => holdsCentre(middle, glyph.box)).length > STAMP_CHARACTERS) return "text";
  if (glyphs.length > 0) return pictureShare(content) >= SCAN_COVER ? "scanned" : "text";
  return pictureShare(content) > 0 || (hidden.size === 0 && objects.length >= OUTLINED_SHAPES) ? "scanned" : "empty";
}

function asidesOf({ annotations, glyphs, hidden }: PageContent): Asides {
  const worded = annotations.filter(({ text }) => text);
  const near = new BoxIndex(worded.length > 0 ? glyphs : []);
  const wordsIn = (boxes: Box[]): string =>
    boxes
      .flatMap((box) => {
        const inside = near.meeting(box).filter((glyph) => holdsCentre(box, glyph.box));
        return phrasesOf(inside.sort((one, other) => one.index - other.index)).map(({ text }) => text);
      })
      .join(" ");
  const reasons = [...hidden.values()];
  return {
    // What a text box says is on the page already.
    comments: worded
      .filter(({ kind, text }) => kind !== "link" && !(kind === "words" && isShown(text, glyphs)))
      .map(({ kind, author, text, boxes }) => {
        const on = kind === "highlight" || kind === "strike" ? wordsIn(boxes) : "";
        return { author, text: text.replace(/\r\n?/g, "\n"), ...(on && { on }) };
      }),
    links: worded.filter(({ kind }) => kind === "link").map(({ text, boxes }) => ({ text: wordsIn(boxes), url: text })),
    layers: [...new Set(reasons.flatMap((reason) => (reason.by === "layer" ? [reason.name] : [])))],
    hasHiddenText: reasons.some(({ by }) => by !== "layer" && by !== "clip"),
    hasAttachments: annotations.some(({ kind }) => kind === "attachment"),
  };
}

function isShown(text: string, glyphs: readonly Glyph[]): boolean {
  return glyphs.reduce((all, glyph) => all + glyph.text, "").includes(text.replace(/\s/g, ""));
}

/** Each table is written where its first words were painted, and the text between is laid out as it comes. */
function laidOut(phrases: Phrase[], tableAt: ReadonlyMap<Phrase, PageTable>): Pick<PageText, "text" | "rows"> {
  const parts: Array<Phrase[] | PageTable> = [[]];
  for (const phrase of phrases) {
    const table = tableAt.get(phrase);
    if (table) parts.push(table, []);
    else (parts.at(-1) as Phrase[]).push(phrase);
  }
  const rows: TextRow[][] = [];
  const texts = parts.map((part) => {
    if (!Array.isArray(part)) return part.rows.map((cells) => cells.join("\t").replace(/\t+$/, "")).join("\n");
    rows.push(rowsOf(part));
    return textOfRows(rows.at(-1) as TextRow[]);
  });
  return { text: texts.filter(Boolean).join("\n\n"), rows: rows.flat() };
}

/** The small forms that a page draws last are fields that were flattened, or stamps. */
function flattenedIn({ page, objects }: PageContent): PageObject[] {
  const own = objects.filter(({ parent }) => !parent);
  const isField = (object: PageObject): boolean => {
    const { top, bottom } = objectBounds(page.engine, object);
    return object.kind === "form" && top - bottom < TALLEST_FIELD;
  };
  const last = own.findLastIndex((object) => !isField(object));
  return last < 0 ? [] : own.slice(last + 1);
}

/** `firstAnnotation` is the order of the first object that came from an annotation. */
function read(content: PageContent, firstAnnotation?: number): PageText {
  const flattened = flattenedIn(content);
  const firstNote = firstAnnotation ?? flattened[0]?.order ?? Infinity;
  // A phrase that runs off the page is kept whole, since half a number reads as another number.
  const isOnPage = ({ glyphs }: Phrase): boolean => glyphs.some((glyph) => holdsCentre(content.box, glyph.box));
  const onPage = content.phrases.every(isOnPage)
    ? content.glyphs
    : content.phrases.filter(isOnPage).flatMap(({ glyphs }) => glyphs);
  const { glyphs, ticks, shapes } = readMarks(onPage, content.shapes, content.annotations);
  const found = pageTables(glyphs.concat(ticks), shapes);
  const owners = new Map<Glyph, PageTable>();
  for (const { table, glyphs: own } of found) for (const glyph of own) owners.set(glyph, table);
  const tableAt = new Map<Phrase, PageTable>();
  const placed = new Set<PageTable>();
  const phrasesAmong = (some: readonly Glyph[]): Phrase[] => {
    const stretches: Phrase[][] = [];
    let loose: Glyph[] = [];
    for (const glyph of some) {
      const table = owners.get(glyph);
      if (!table) loose.push(glyph);
      if (!table || placed.has(table)) continue;
      const marker = { ...glyph, ...table.place, text: "", glyphs: [] };
      placed.add(table);
      tableAt.set(marker, table);
      stretches.push(phrasesOf(loose), [marker]);
      loose = [];
    }
    return [...stretches, phrasesOf(loose)].flat();
  };
  const isUnchanged = glyphs === content.glyphs && found.length === 0 && firstNote === Infinity;
  const own =
    isUnchanged && !glyphs.some(({ struck }) => struck)
      ? content.phrases
      : phrasesAmong(glyphs.filter(({ object }) => object.order < firstNote));
  const isForm = flattened.length > 2 || content.annotations.some(({ kind }) => kind === "field" || kind === "tick");
  const notes = [glyphs.filter(({ object }) => object.order >= firstNote), ticks].flatMap(phrasesAmong);
  return {
    ...laidOut(inReadingOrder(own, notes, isForm), tableAt),
    kind: kindOf(content),
    tables: found.map(({ table }) => table),
    asides: asidesOf(content),
  };
}

/**
 * Gives `use` a page with the words of its fields, stamps and text boxes made part of it, from the object numbered
 * `firstNote`. That changes the open file, in memory, so do it once for a page. `inspect` is shown the page as it was.
 */
export function withNotes<Result>(
  pdf: PdfFile,
  page: number,
  use: (content: PageContent, firstNote?: number) => Result,
  inspect?: (content: PageContent) => void,
): Result {
  const first = pdf.withPage(page, (open) => {
    const content = pageContentOf(pdf, open);
    inspect?.(content);
    if (!content.annotations.some(({ kind }) => kind === "words" || kind === "field")) return { result: use(content) };
    // They show once the page is loaded again.
    open.engine.c.FPDFPage_Flatten(open.handle, 0);
    return { content };
  });
  if (!first.content) return first.result;
  const { annotations, objects } = first.content;
  return pdf.withPage(page, (open) => use(pageContentOf(pdf, open, annotations), objects.length));
}

/** What a reader sees on a page, in reading order, with the values in its form fields. */
export function pageText(pdf: PdfFile, page: number, inspect?: (content: PageContent) => void): PageText {
  return withNotes(pdf, page, read, inspect);
}
