import { child, children, descendants, type XmlElement } from "../../xml/tree.js";
import type { Deck, Slide } from "./deck.js";
import type { Shape, Table } from "./shapes.js";
import { type Paragraph, paragraphTexts } from "./text.js";

/** A paragraph, or a row of a table or of a chart's data. */
interface Entry {
  text: string;
  /** Set for a bullet. */
  level?: number;
}

export interface Content {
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

function oneLine(texts: string[]): string {
  return texts.join(" ").replace(/\s+/g, " ").trim();
}

/** The title placeholder's text. A deck made of text boxes has none, so the largest type near the top stands in. */
function titleOf(shapes: Shape[], slideHeight: number): Paragraph[] {
  const texts = shapes.filter((shape) => !isMarginal(shape) && filledParagraphs(shape).length > 0);
  const stated = texts.find(({ role }) => role === "title");
  if (stated) return filledParagraphs(stated);
  const high = texts.filter(({ frame }) => frame.y < slideHeight * HEADING_BAND);
  const openings = (high.length > 0 ? high : texts).flatMap((shape) => filledParagraphs(shape).slice(0, 1));
  return openings.sort((one, other) => other.runs[0].size - one.runs[0].size).slice(0, 1);
}

function gridOf({ rows }: Table): string[][] {
  return rows.map(({ cells }) =>
    cells.map((cell) => (cell.merged ? "" : oneLine(cell.body.paragraphs.map(({ text }) => text)))),
  );
}

/** The values that a chart keeps of a range of its workbook, by index. Of grouped labels, the innermost. */
function cached(source: XmlElement | undefined): Map<string, string> {
  const found = descendants(descendants(source, "lvl")[0] ?? source, "pt");
  return new Map(found.map((point) => [point.attributes.idx ?? "", child(point, "v")?.text ?? ""]));
}

/** A chart's titles, then a line for each series. */
function chartLines(root: XmlElement): string[] {
  const named = (holder: XmlElement | undefined): string[] => descendants(holder, "v").map(({ text }) => text);
  const titles = descendants(root, "title").map((title) => oneLine([...paragraphTexts(title), ...named(title)]));
  const series = descendants(root, "ser").map((each) => {
    const labels = cached(child(each, "cat") ?? child(each, "xVal"));
    const values = cached(child(each, "val") ?? child(each, "yVal"));
    const pairs = Array.from(values, ([at, value]) => (labels.has(at) ? `${labels.get(at)} = ${value}` : value));
    return [oneLine(named(child(each, "tx"))), pairs.join("; ")].filter(Boolean).join(": ");
  });
  return [...titles, ...series];
}

/** The text of a chart or a SmartArt diagram, which is in a part of its own. */
function linkedLines(deck: Deck, slide: Slide, { element, kind }: Shape): string[] {
  const link = child(element, "graphic", "graphicData")?.children[0]?.attributes[kind === "chart" ? ":id" : ":dm"];
  const part = slide.relationships.find(({ id, external }) => id === link && !external)?.target;
  if (part === undefined || !deck.file.has(part)) return [];
  return (kind === "chart" ? chartLines : paragraphTexts)(deck.file.xml(part));
}

/** The shapes of a notes page that the speaker wrote in. */
export function notesShapes(root: XmlElement): XmlElement[] {
  return descendants(root, "sp").filter((shape) =>
    children(child(shape, "nvSpPr", "nvPr"), "ph").every(({ attributes: { type = "body" } }) => type === "body"),
  );
}

function notesOf(deck: Deck, slide: Slide): string {
  const part = deck.related(slide.part, "notesSlide");
  return part === undefined ? "" : notesShapes(deck.file.xml(part)).flatMap(paragraphTexts).join("\n").trim();
}

/** A slide's words, in the order that a screen reader gives them, with its footer last and without its number. */
export function contentOf(deck: Deck, slide: Slide): Content {
  const shapes = slide.shapes.filter(({ role }) => role !== "sldNum");
  const title = titleOf(shapes, deck.height);
  const entriesOf = (shape: Shape): Entry[] => {
    if (shape.kind === "chart" || shape.kind === "diagram") {
      return linkedLines(deck, slide, shape).map((text) => ({ text }));
    }
    if (shape.table) {
      return gridOf(shape.table).flatMap((cells) => (cells.some(Boolean) ? { text: cells.join(" | ") } : []));
    }
    const paragraphs = shape.body.paragraphs.filter((paragraph) => !title.includes(paragraph));
    return paragraphs.map(({ text, bullet, level }) => (bullet ? { text, level } : { text }));
  };
  const entries = shapes.toSorted((one, other) => +isMarginal(one) - +isMarginal(other)).flatMap(entriesOf);
  return {
    title: oneLine(title.map(({ text }) => text)),
    entries: entries.map((entry) => ({ ...entry, text: entry.text.trim() })).filter(({ text }) => text !== ""),
    tables: shapes.flatMap(({ table }) => (table ? [gridOf(table)] : [])),
    notes: notesOf(deck, slide),
  };
}
