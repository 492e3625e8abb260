import { equationText } from "../text/equations.js";
import { type MarkedPiece, markedText } from "../text/marks.js";
import { inFont } from "../text/symbol-fonts.js";
import type { XmlElement } from "../xml/element.js";

type Maybe = XmlElement | undefined;

/** The codes for which a run's `a:sym` font is used. */
const SYMBOL_CODES = /[\uf020-\uf0ff]+/g;

/** The nearest statement of an attribute, among an element and those that it inherits from. */
export function firstAttribute(elements: readonly Maybe[], name: string): string | undefined {
  return elements.find((element) => element?.attributes[name] !== undefined)?.attributes[name];
}

export function firstChild(elements: readonly Maybe[], names: RegExp): Maybe {
  for (const element of elements) {
    const found = element?.children.find(({ name }) => names.test(name));
    if (found) return found;
  }
  return undefined;
}

/** Thousandths of a percent or, in a strict file, "90%". */
export function fractionOf(value: string | undefined): number {
  return Number.parseFloat(value ?? "") / (value?.endsWith("%") ? 100 : 100_000) || 0;
}

/** The characters of one child of a paragraph: a run, a field, a break or an equation. */
export function pieceText(piece: XmlElement): string {
  if (piece.name === "a:br") return "\n";
  const shown = piece.child("mc:Choice") ?? piece;
  const equations = shown.descendants("m:oMath");
  if (equations.length > 0) return equations.map(equationText).join("\n");
  return shown.descendants("a:t", "m:t").reduce((all, { text }) => all + text, "");
}

/** Whether a run's letters have neither a fill nor an outline that shows. */
export function isInvisible(styles: readonly Maybe[]): boolean {
  const isClear = (fill: Maybe): boolean =>
    fill?.name === "a:noFill" ||
    (fill?.name === "a:solidFill" &&
      fill.descendants("a:alpha").some(({ attributes }) => fractionOf(attributes.val) === 0));
  const line = firstChild([firstChild(styles, /^a:ln$/)], /Fill$/);
  return isClear(firstChild(styles, /Fill$/)) && (!line || isClear(line));
}

function pieceOf(piece: XmlElement, defaults: readonly Maybe[]): MarkedPiece {
  const styles = [piece.child("a:rPr"), ...defaults];
  if (piece.name !== "a:r" && piece.name !== "a:fld") return { text: pieceText(piece) };
  if (isInvisible(styles)) return { text: "" };
  const font = (name: RegExp): string | undefined => firstChild(styles, name)?.attributes.typeface;
  const signs = pieceText(piece).replace(SYMBOL_CODES, (codes) => inFont(codes, font(/^a:sym$/)));
  const baseline = fractionOf(firstAttribute(styles, "baseline"));
  const struck = (firstAttribute(styles, "strike") ?? "noStrike") !== "noStrike";
  const text = signs === pieceText(piece) ? inFont(signs, font(/^a:latin$/)) : signs;
  return { text, raised: baseline > 0, lowered: baseline < 0, struck };
}

/** An `a:p` as the person sees it, with raised and struck text marked. `defaults` are the `a:defRPr` that it inherits. */
export function paragraphText(paragraph: XmlElement, defaults: readonly Maybe[] = []): string {
  return markedText(paragraph.children.map((piece) => pieceOf(piece, defaults)));
}

/** The text of each paragraph anywhere inside an element. */
export function paragraphTexts(holder: Maybe): string[] {
  return holder?.descendants("a:p").map((paragraph) => paragraphText(paragraph)) ?? [];
}

export function oneLine(texts: readonly string[]): string {
  return texts.join(" ").replace(/\s+/g, " ").trim();
}
