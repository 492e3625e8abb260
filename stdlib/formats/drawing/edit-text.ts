import type { Replacer } from "../text/replace-text.js";
import { sharedLength } from "../text/shared-length.js";
import { element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { xmlSafe } from "../xml/escape.js";
import { pieceText } from "./read-text.js";
import { styledRuns } from "./write-text.js";

/** A paragraph to write. With no level, it has that of the one it replaces. */
export interface NewParagraph {
  text: string;
  level?: number;
}

/** Stands for a break, a field or an equation, so that nothing matches across it. */
const BARRIER = "\0";

/** Replaces text in an `a:p`, across its runs. Gives whether any was. */
export function replaceInParagraph(paragraph: XmlElement, replacer: Replacer): boolean {
  const pieces = paragraph.children.filter((piece) => pieceText(piece) !== "");
  const before = pieces.map((piece) => (piece.name === "a:r" ? pieceText(piece) : BARRIER));
  const after = replacer.replace(before);
  const changed = pieces.filter((run, index) => run.name === "a:r" && after[index] !== before[index]);
  for (const run of changed) {
    const text = xmlSafe(after[pieces.indexOf(run)] ?? "").replace(/\r\n?/g, "\n");
    // A paragraph with no text keeps its looks in its end mark.
    if (after.join("") === "") keepLooks(paragraph, run.child("a:rPr"));
    run.replaceWith(...styledRuns(text, run.child("a:rPr")));
  }
  return changed.length > 0;
}

function keepLooks(paragraph: XmlElement, style: XmlElement | undefined): void {
  if (style) paragraph.put(Object.assign(plainStyle(style), { name: "a:endParaRPr" }));
}

/** A run's looks, without what belongs to its words. */
function plainStyle(style: XmlElement): XmlElement {
  const copy = style.clone().removeAll("a:hlinkClick", "a:hlinkMouseOver");
  copy.name = "a:rPr";
  return copy.set({ baseline: undefined, strike: undefined, err: undefined });
}

/** Other text in a paragraph's looks. With `keep`, the words that stay at its start and end keep their own. */
function rewritten(model: XmlElement, text: string, keep: boolean): XmlElement {
  const runs = model.all("a:r", "a:fld");
  const isPlain = model.children.every((piece) => piece.name === "a:r" || pieceText(piece) === "");
  const old = keep && isPlain ? runs.map(pieceText).join("") : "";
  const words = (whole: string): string[] => whole.match(/\s+|\S+/g) ?? [];
  const start = sharedLength(words(old), words(text));
  const end = sharedLength(words(old.slice(start)).reverse(), words(text.slice(start)).reverse());
  const between = (from: number, to: number): Array<{ text: string; style: XmlElement | undefined }> => {
    let at = 0;
    return runs.flatMap((run) => {
      const own = pieceText(run);
      const piece = own.slice(Math.max(0, from - at), Math.max(0, to - at));
      at += own.length;
      return piece ? { text: piece, style: run.child("a:rPr") } : [];
    });
  };
  const replaced = between(start, old ? old.length - end : Infinity).sort(
    (one, other) => other.text.length - one.text.length,
  );
  const style =
    (replaced[0] ?? between(0, start).at(-1) ?? between(0, Infinity)[0])?.style ?? model.child("a:endParaRPr");
  const middle = { text: text.slice(start, text.length - end), style: style && plainStyle(style) };
  const pieces = [...between(0, start), middle, ...between(old.length - end, old.length)];
  const content = pieces.map((piece) => styledRuns(piece.text, piece.style));
  const paragraph = element("a:p", {}, [model.child("a:pPr")?.clone(), content, model.child("a:endParaRPr")?.clone()]);
  if (text === "") keepLooks(paragraph, style);
  return paragraph;
}

function levelOf(paragraph: XmlElement): number {
  return Number(paragraph.child("a:pPr")?.attributes.lvl) || 0;
}

/** Replaces all the text of a shape, a cell or a chart's `c:tx`. Each paragraph looks like an old one of its level. */
export function rewriteText(holder: XmlElement, paragraphs: readonly NewParagraph[]): void {
  const body =
    holder.all("p:txBody", "a:txBody", "c:rich", "cx:rich")[0] ??
    holder.add(element(holder.name === "a:tc" ? "a:txBody" : "p:txBody", {}, element("a:bodyPr")));
  const all = body.all("a:p");
  const written = all.filter((paragraph) => paragraph.children.some(pieceText));
  const old = written.length > 0 ? written : [all[0] ?? element("a:p")];
  const made = (paragraphs.length > 0 ? paragraphs : [{ text: "" }]).map(({ text, level }, index) => {
    const suits = (paragraph: XmlElement): boolean => level === undefined || levelOf(paragraph) === level;
    const earlier = old.slice(0, index + 1);
    const model = earlier.findLast(suits) ?? old.find(suits);
    if (model) return rewritten(model, text, model === old[index]);
    // No paragraph has this level, so it gets what its layout gives the level.
    const paragraph = rewritten(earlier.at(-1) as XmlElement, text, false);
    const properties = paragraph.ensure("a:pPr");
    const step = -Number(properties.attributes.indent) || 0;
    const marL =
      step > 0
        ? Math.max(step, Number(properties.attributes.marL ?? 0) + step * ((level ?? 0) - levelOf(paragraph)))
        : undefined;
    properties.set({ lvl: level, marL });
    return paragraph;
  });
  body.removeAll("a:p").append(...made);
}
