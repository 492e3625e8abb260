// A section is a stretch of pages with one set-up. Its `w:sectPr` is in its last paragraph, or last in the body.
import type { Size } from "../report/figures.js";
import { TWIPS_PER_POINT } from "../units.js";
import type { XmlElement } from "../xml/element.js";

/** In twentieths of a point: the page and margins that Word uses where a file states none. */
const UNSTATED = { width: 12_240, height: 15_840, margin: 1440, gap: 720 } as const;

export function sectionsIn(body: XmlElement): XmlElement[] {
  return body.descendants("w:sectPr").filter(({ parent }) => parent?.name !== "w:sectPrChange");
}

/** Each section's references to headers and footers, with those that it takes over from the section before. */
export function marginalsOf(sections: readonly XmlElement[]): Array<Map<string, XmlElement>> {
  const current = new Map<string, XmlElement>();
  return sections.map((section) => {
    for (const each of section.all("w:headerReference", "w:footerReference")) {
      current.set(`${each.name} ${each.attributes["w:type"] ?? "default"}`, each);
    }
    return new Map(current);
  });
}

/** The space for text in one of a section's columns. */
export function roomIn(section: XmlElement | undefined): Size {
  const stated = (name: string, attribute: string, otherwise: number): number => {
    const value = Math.abs(Number(section?.child(name)?.attributes[attribute]));
    return Number.isNaN(value) ? otherwise : value;
  };
  const inside = (side: string, whole: number, ...margins: string[]): number =>
    margins.reduce((left, margin) => left - stated("w:pgMar", margin, UNSTATED.margin), stated("w:pgSz", side, whole));
  const columns = stated("w:cols", "w:num", 1) || 1;
  const width =
    inside("w:w", UNSTATED.width, "w:left", "w:right") - (columns - 1) * stated("w:cols", "w:space", UNSTATED.gap);
  return {
    width: width / columns / TWIPS_PER_POINT,
    height: inside("w:h", UNSTATED.height, "w:top", "w:bottom") / TWIPS_PER_POINT,
  };
}
