import { PALETTE } from "../charts/palette.js";
import { EMU_PER_POINT } from "../units.js";
import { element, xml } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";

export const THEME_ACCENTS = 6;

/** A colour of the file's theme, one of our two tints of them, or `#2b6cb0`. */
export type Colour = "tx1" | "bg1" | "tx2" | "bg2" | `accent${number}` | "muted" | "rule" | `#${string}`;

/** Our own theme's colours. The accents are the charts' palette. */
export const THEME_COLOURS: Readonly<Record<string, string>> = {
  tx1: "1F2937",
  bg1: "FFFFFF",
  tx2: "14233C",
  bg2: "EEF2F7",
  ...Object.fromEntries(
    PALETTE.slice(0, THEME_ACCENTS).map((colour, index) => [`accent${index + 1}`, colour.slice(1).toUpperCase()]),
  ),
};

/** Points, in the unit that drawings are stored in. */
export function emu(points: number): number {
  return Math.round(points * EMU_PER_POINT);
}

/** How much of the text's colour each tint keeps, so that they follow a change of theme. */
const TINTS: Partial<Record<Colour, number>> = { muted: 0.75, rule: 0.15 };

/** A share from 0 to 1, as it is stored. */
export function percentage(share: number): number {
  return Math.round(share * 100_000);
}

/** `opacity` is from 0 to 1. */
export function solidFill(colour: Colour, opacity?: number): XmlElement {
  const change = (name: string, share: number): XmlElement => element(name, { val: percentage(share) });
  const tint = TINTS[colour];
  const changes = [
    tint !== undefined && [change("a:lumMod", tint), change("a:lumOff", 1 - tint)],
    opacity !== undefined && change("a:alpha", opacity),
  ];
  const stated = colour.startsWith("#")
    ? element("a:srgbClr", { val: colour.slice(1).toUpperCase() }, changes)
    : element("a:schemeClr", { val: tint ? "tx1" : colour }, changes);
  return element("a:solidFill", {}, stated);
}

/** A shape's line, in points. With no colour it is not drawn. */
export function stroke(colour?: Colour, width = 0): XmlElement {
  return colour ? xml`<a:ln w="${emu(width)}">${solidFill(colour)}<a:round/></a:ln>` : xml`<a:ln><a:noFill/></a:ln>`;
}

/** For a file with no theme: states our own theme's colours wherever one is named. */
export function stateColours(root: XmlElement): void {
  for (const colour of root.descendants("a:schemeClr")) {
    colour.name = "a:srgbClr";
    colour.set({ val: THEME_COLOURS[colour.attributes.val ?? ""] });
  }
}
