import { RIGHT_TO_LEFT } from "../fonts/scripts.js";
import { type Children, element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { type Colour, solidFill } from "./paint.js";

/** What is left out is inherited. */
export interface TextLook {
  size?: number | undefined;
  bold?: boolean | undefined;
  colour?: Colour | undefined;
  /** `l`, `ctr` or `r`. */
  align?: string | undefined;
}

/** An `a:rPr`, or one of the other elements of that form. */
export function runStyle(name: string, { size, bold, colour }: TextLook, more?: Children): XmlElement {
  const attributes = { sz: size && Math.round(size * 100), b: bold === undefined ? undefined : +bold };
  return element(name, attributes, [colour && solidFill(colour), more]);
}

/** Runs in the style of an `a:rPr`, with a break for each "\n". */
export function styledRuns(text: string, style: XmlElement | undefined): XmlElement[] {
  return text
    .split("\n")
    .flatMap((line, index) => [
      ...(index > 0 ? [element("a:br", {}, style?.clone())] : []),
      ...(line ? [element("a:r", {}, [style?.clone(), element("a:t", {}, line)])] : []),
    ]);
}

/** One `a:p`, in which "\n" is a line break. */
export function textParagraph(text: string, look: TextLook = {}): XmlElement {
  const backwards = RIGHT_TO_LEFT.test(/\p{L}/u.exec(text)?.[0] ?? "");
  const properties = element("a:pPr", {
    algn: look.align ?? (backwards ? "r" : undefined),
    rtl: backwards ? 1 : undefined,
  });
  return element("a:p", {}, [properties, styledRuns(text, runStyle("a:rPr", look)), runStyle("a:endParaRPr", look)]);
}
