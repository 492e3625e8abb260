import type { Inputs } from "../../inputs.js";
import type { Part } from "../../opc/package.js";
import type { Report } from "../../report/compose.js";
import type { Size } from "../../report/figures.js";
import type { WordFile } from "../word-file.js";
import type { ParagraphFormat } from "./text.js";

/** How the content around a place is set. Where it gives nothing, named styles are used. */
export interface Surroundings {
  /** `afterHeading` is the level of a new heading that the text comes under. */
  text(afterHeading?: number): ParagraphFormat | undefined;
  heading(level: number): ParagraphFormat | undefined;
  /** Of the list that new items would continue. */
  item(numbered: boolean | undefined): ParagraphFormat | undefined;
  tableStyle: string | undefined;
}

/** Where blocks are written. */
export interface Destination {
  word: WordFile;
  part: Part;
  /** The space inside the margins, or inside the cell. */
  room: Size;
  inputs: Inputs;
  warnings: Set<string>;
  /** Whether the document has our look, colours and all. */
  isOurs?: boolean;
  around?: Surroundings;
  /** Of a new document. */
  report?: Report;
  /** Where its headings are expected, by anchor, if it has contents. */
  pageNumbers?: ReadonlyMap<string | undefined, number> | undefined;
}
