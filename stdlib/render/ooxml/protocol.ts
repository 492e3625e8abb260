import type { Area } from "../../formats/workbook/address.js";

export type OoxmlFormat = "docx" | "pptx" | "xlsx";

/** `scale` is pixels to the point, lowered to meet `maxWidth`. */
export interface Zoom {
  scale: number;
  maxWidth: number;
}

/** One page of a workbook. */
export interface SheetPage {
  sheet: number;
  area: Area;
  /** Of a chart's own sheet, which has no cells, in a screen's pixels. */
  chart?: { width: number; height: number };
  /** How many of the first rows and columns are repeated beside the area. */
  frozen: { rows: number; columns: number };
  /** By `keyOf`, the figures that are too wide for their cells. */
  tooWide?: Set<number>;
}

/** RGBA, row by row. */
export interface DrawnPage {
  width: number;
  height: number;
  data: Uint8Array;
  /** The characters on it that no font has. */
  missing: string[];
  /** Why part of it is not there. */
  faults: string[];
}

/** Of pages, slides or sheets. */
export interface PageCount {
  count: number;
  isEstimate?: boolean;
}

/** What the viewer's thread does. It holds one file. */
export interface ViewerCalls {
  open(format: OoxmlFormat, bytes: Uint8Array): Promise<void>;
  /** Lays out at least this many pages, if there are so many. */
  layOut(pages: number): Promise<PageCount>;
  /** A number is the index of a page or slide. */
  draw(page: number | SheetPage, zoom: Zoom): Promise<DrawnPage>;
}

export type ViewerReply = { value: unknown } | { failure: string; code: unknown };
