import type { XmlElement } from "../xml/element.js";

/** The characters that one child of a paragraph stores: a run, a field, a break or an equation. */
export function charactersOf(piece: XmlElement): string {
  if (piece.name === "a:br") return "\n";
  return (piece.child("mc:Choice") ?? piece).descendants("a:t", "m:t").reduce((all, { text }) => all + text, "");
}

/** The text of each DrawingML paragraph anywhere inside an element. */
export function paragraphTexts(holder: XmlElement | undefined): string[] {
  return holder?.descendants("a:p").map((paragraph) => paragraph.children.map(charactersOf).join("")) ?? [];
}

export function oneLine(texts: readonly string[]): string {
  return texts.join(" ").replace(/\s+/g, " ").trim();
}
