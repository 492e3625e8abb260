import type { Inputs } from "../../inputs.js";
import type { Part } from "../../opc/package.js";
import type { Picture, Size } from "../../report/figures.js";
import type { Block, Span } from "../../report/schema.js";
import { gridOf } from "../../report/tables/grid.js";
import { FIGURE_SPACE, LOOKS, POINTS_PER_PIXEL } from "../../report/theme.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import type { WordFile } from "../word-file.js";
import { figureRun, pictureGraphic } from "./figure.js";
import { type HouseStyle, styleNamed } from "./house-styles.js";
import { newList } from "./numbering.js";
import { tableOf } from "./table.js";
import { type ParagraphFormat, paragraphOf, twips } from "./text.js";

type FigureBlock = Extract<Block, { chart: unknown } | { image: unknown }>;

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
}

const PLAIN: ParagraphFormat = { paragraph: [], run: [] };

/** A table has no space or page break of its own, so an empty paragraph of an exact height carries them. */
export function spacer(points: number, keepNext = false): XmlElement {
  const spacing = element("w:spacing", { "w:before": 0, "w:after": 0, "w:line": twips(points), "w:lineRule": "exact" });
  return paragraphOf([], PLAIN, keepNext && element("w:keepNext"), spacing);
}

/** Turns a spec's blocks into Word's paragraphs and tables, for a new document or a place in an old one. */
export class BlockWriter {
  private readonly to: Destination;
  private lastHeading: number | undefined;

  constructor(destination: Destination) {
    this.to = destination;
  }

  /** They are not yet in the document. `follows` says whether anything comes before them, to break the page after. */
  async write(blocks: readonly Block[], follows: boolean): Promise<XmlElement[]> {
    const groups: XmlElement[][] = [];
    let isBroken = false;
    for (const block of blocks) {
      const made = await this.elementsOf(block);
      if (isBroken && (follows || groups.length > 0)) made[0]?.ensure("w:pPr", "w:pageBreakBefore");
      isBroken = made.length === 0 && (isBroken || ("pageBreak" in block && block.pageBreak));
      if (made.length > 0) groups.push(made);
    }
    // In an old document, what follows the break is already there.
    if (isBroken && this.to.around)
      groups.push([element("w:p", {}, element("w:r", {}, element("w:br", { "w:type": "page" })))]);
    return groups.flat();
  }

  styled(name: HouseStyle): ParagraphFormat {
    return { paragraph: [styleNamed(this.to.word, name)], run: [] };
  }

  private async elementsOf(block: Block): Promise<XmlElement[]> {
    const { word, around, room, warnings } = this.to;
    if ("pageBreak" in block) return [];
    if ("heading" in block) {
      this.lastHeading = block.level;
      return [
        paragraphOf([{ text: block.heading }], around?.heading(block.level) ?? this.styled(`heading ${block.level}`)),
      ];
    }
    if ("text" in block) return [paragraphOf(block.text, around?.text(this.lastHeading) ?? PLAIN)];
    if ("bullets" in block) return this.list(block.bullets, block.numbered);
    const caption = block.caption ? paragraphOf([{ text: block.caption }], this.styled("caption")) : undefined;
    if (!("table" in block)) return [await this.figure(block), ...(caption ? [caption] : [])];
    const grid = gridOf(block.table, warnings);
    if (grid.columns.length === 0) return [];
    const table = tableOf(word, grid, { width: room.width, captioned: !!caption, style: around?.tableStyle });
    return [spacer(2, true), table, caption ?? spacer(FIGURE_SPACE.after - 4)];
  }

  private list(items: Span[][], numbered: boolean | undefined): XmlElement[] {
    const { word, around, isOurs = false } = this.to;
    const continued = this.lastHeading === undefined ? around?.item(numbered) : undefined;
    if (continued || items.length === 0) return items.map((spans) => paragraphOf(spans, continued ?? PLAIN));
    const paragraph = [styleNamed(word, "List Paragraph"), newList(word, !!numbered, isOurs)];
    const format = { paragraph, run: around?.text(this.lastHeading)?.run ?? [] };
    const spaceAfter = element("w:spacing", { "w:after": twips(LOOKS.text.after) });
    return items.map((spans, at) => paragraphOf(spans, format, at === items.length - 1 && spaceAfter));
  }

  /** The libraries for pictures and charts are large, and most edits need neither. */
  private async pictureOf(block: FigureBlock): Promise<Picture> {
    const { inputs, room, warnings } = this.to;
    const { chartOf, pictureOf } = await import("../../report/figures.js");
    if ("image" in block) return pictureOf(block, inputs, room, warnings);
    const drawing = chartOf(block, room, warnings);
    const bytes = Buffer.from(await (await import("../../charts/png.js")).chartPng(drawing));
    return { type: "png", bytes, width: drawing.width * POINTS_PER_PIXEL, height: drawing.height * POINTS_PER_PIXEL };
  }

  private async figure(block: FigureBlock): Promise<XmlElement> {
    const picture = await this.pictureOf(block);
    const description = block.caption ?? ("chart" in block ? (block.chart.title ?? "") : "");
    const spacing = element("w:spacing", {
      "w:before": twips(FIGURE_SPACE.before),
      "w:after": block.caption ? 0 : twips(FIGURE_SPACE.after),
      "w:line": 240,
      "w:lineRule": "auto",
    });
    const run = figureRun(pictureGraphic(this.to.part, picture), picture, this.to.word.newId(), description);
    return paragraphOf([], PLAIN, !!block.caption && element("w:keepNext"), spacing).append(run);
  }
}
