import { graphicLines } from "../../drawing/graphic.js";
import { oneLine } from "../../drawing/read-text.js";
import type { Deck, Slide } from "./deck.js";
import { graphicDataOf, type Shape, type SlideGrid } from "./shapes.js";
import type { Paragraph } from "./text.js";

/** A paragraph, or a row of a table or of a chart's data. */
interface Entry {
  text: string;
  /** Set for an item of a list. */
  level?: number;
  /** Its text starts with its number. */
  numbered?: boolean | undefined;
}

export interface SlideMatter {
  title: string;
  entries: Entry[];
  tables: string[][][];
  notes: string;
}

/** The share of a slide's height in which a heading starts. */
const HEADING_BAND = 0.25;

export function isMarginal({ role }: Shape): boolean {
  return role === "ftr" || role === "dt" || role === "sldNum";
}

export function filledParagraphs({ body }: Pick<Shape, "body">): Paragraph[] {
  return body.paragraphs.filter(({ text }) => text.trim() !== "");
}

export function shownText(shape: Pick<Shape, "body">): string {
  return oneLine(shape.body.paragraphs.map(({ text }) => text));
}

/** The title placeholder. A deck made of text boxes has none, so the largest type near the top stands in. */
export function headingOf({ height }: Deck, { shapes }: Slide): Shape | undefined {
  const texts = shapes.filter((shape) => !isMarginal(shape) && filledParagraphs(shape).length > 0);
  const shown = texts.filter(({ hidden }) => !hidden);
  const high = shown.filter(({ frame }) => frame.y < height * HEADING_BAND);
  const sizeOf = (shape: Shape): number => filledParagraphs(shape)[0]?.runs[0].size ?? 0;
  return (
    texts.find(({ role }) => role === "title") ??
    (high.length > 0 ? high : shown).sort((one, other) => sizeOf(other) - sizeOf(one))[0]
  );
}

export function cellTexts({ rows }: SlideGrid): string[][] {
  return rows.map(({ cells }) => cells.map((cell) => (cell.merged ? "" : shownText(cell))));
}

/** The shapes of a slide's notes page that the speaker wrote in. */
export function notesShapes(deck: Deck, { part }: Pick<Slide, "part">): Shape[] {
  const page = part.related("notesSlide");
  return page ? deck.slideIn(page).shapes.filter(({ role = "body" }) => role === "body" || role === "obj") : [];
}

/** A slide's words, in the order that a screen reader gives them, then its footer and what its layout prints. */
export function matterOf(deck: Deck, slide: Slide): SlideMatter {
  const isShown = ({ role, hidden }: Shape): boolean => role !== "sldNum" && !hidden;
  const shapes = slide.shapes.filter(isShown).sort((one, other) => +isMarginal(one) - +isMarginal(other));
  const printed = slide.decoration.filter((shape) => isShown(shape) && !isPageNumber(shape));
  const heading = headingOf(deck, slide);
  const title = heading ? filledParagraphs(heading).slice(0, heading.role === "title" ? undefined : 1) : [];
  const entriesOf = ({ part, element, table, body }: Shape): Entry[] => {
    if (table) return cellTexts(table).flatMap((cells) => (cells.some(Boolean) ? { text: cells.join(" | ") } : []));
    return (
      graphicLines(part, graphicDataOf(element)) ??
      body.paragraphs
        .filter((paragraph) => !title.includes(paragraph))
        .map(({ text, bullet, level, numbered }) => (bullet ? { text, level, numbered } : { text }))
    );
  };
  const entries = [...shapes, ...printed].flatMap(entriesOf);
  const notes = notesShapes(deck, slide).flatMap(({ body }) => body.paragraphs.map(({ text }) => text));
  return {
    title: oneLine(title.map(({ text }) => text)),
    entries: entries.map((entry) => ({ ...entry, text: entry.text.trim() })).filter(({ text }) => text !== ""),
    tables: shapes.flatMap(({ table }) => (table ? [cellTexts(table)] : [])),
    notes: notes.join("\n").trim(),
  };
}

/** A layout keeps only a stand-in for the number. */
function isPageNumber({ element }: Shape): boolean {
  return element.descendants("a:fld").some(({ attributes }) => attributes.type === "slidenum");
}
