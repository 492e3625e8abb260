// A report is laid out first and drawn afterwards. So the contents know their page numbers, and the same layout, with
// estimated widths and no drawing, tells on which pages Word will put the headings.
import type { Drawing } from "../../charts/shapes.js";
import type { Inputs } from "../../inputs.js";
import type { Report } from "../compose.js";
import type { Picture } from "../figures.js";
import type { TextLine, Typesetter } from "./typesetter.js";

/** In points from the page's top left corner. */
export interface PageFrame {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What a piece of content is, for a screen reader: one of PDF's standard structure types. */
export interface StructureTag {
  type: string;
  parent?: StructureTag | undefined;
  alt?: string;
}

export interface Pen {
  x: number;
  baseline: number;
  size: number;
  colour: string;
  /** Text with none is decoration, such as a page number. */
  tag?: StructureTag | undefined;
}

export interface Painter {
  text(line: TextLine, pen: Pen): void;
  box(frame: PageFrame, colour: string): void;
  dots(from: number, to: number, baseline: number, colour: string): void;
  picture(picture: Picture, left: number, top: number, tag?: StructureTag): void;
  chart(drawing: Drawing, left: number, top: number, tag: StructureTag): void;
  /** `target` is an address, or `#` and an anchor. */
  link(frame: PageFrame, target: string, words: string, tag: StructureTag | undefined): void;
}

/** What laying out a component needs. */
export interface LayoutSheet {
  report: Report;
  type: Typesetter;
  inputs: Inputs;
  /** The part of the page that it may take. */
  frame: PageFrame;
  /** All of the page inside its margins. */
  page: PageFrame;
  /** What it is a part of. */
  parent?: StructureTag;
  /** How many lists it is in. */
  depth: number;
  isQuoted?: boolean;
  /** The direction of the list or quote that it is in. */
  isLeftward?: boolean;
  /** Whether this is an estimate of Word's layout. */
  forWord: boolean;
  /** By anchor. It is filled before anything is drawn. */
  pageNumbers: Map<string | undefined, number>;
}

/** A frame with less room on the side where its lines start. */
export function indented(frame: PageFrame, points: number, isLeftward: boolean): PageFrame {
  return { ...frame, left: frame.left + (isLeftward ? 0 : points), width: frame.width - points };
}

/** The left edge of something this wide, at the left or the right of a frame. */
export function leftIn(frame: PageFrame, width: number, atRight: boolean): number {
  return frame.left + (atRight ? frame.width - width : 0);
}
