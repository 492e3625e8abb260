import { crossReference, readBlocks } from "../../report/blocks.js";
import {
  type Caption,
  type Component,
  everyComponent,
  type FigureComponent,
  type HeadingComponent,
  type ListComponent,
  spansIn,
  type TableComponent,
  wordsIn,
} from "../../report/components.js";
import type { Size } from "../../report/figures.js";
import type { Block } from "../../report/schema.js";
import {
  CODE_PADDING,
  COLOURS,
  type Colours,
  FIGURE_SPACE,
  LIST_INDENT,
  LOOKS,
  QUOTE,
  WORD_TABLE,
} from "../../report/theme.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { prepend, valued } from "../markup.js";
import { contentsOf } from "./contents.js";
import type { Destination } from "./destination.js";
import { drawnFigure } from "./figure.js";
import { type HouseStyle, quoteBar, styleNamed } from "./house-styles.js";
import { newList } from "./numbering.js";
import { bookmarkEnds, SpanWriter } from "./spans.js";
import { tableElement } from "./table.js";
import {
  borderOf,
  emphasis,
  fieldOf,
  type MoreProperties,
  type ParagraphFormat,
  PLAIN,
  runOf,
  spacer,
  twips,
} from "./text.js";

/** Where in the lists and quotes a component is. */
interface Nest {
  room: Size;
  /** In points. */
  indent: number;
  /** How many lists it is in. */
  depth: number;
  isQuoted?: boolean;
  /** The direction of the list or quote that it is in. */
  isLeftward?: boolean;
}

/** In points: what a list's numbers take for each digit, and for their stop and the space after it. */
const MARKER = { digit: 6, rest: 10 } as const;

function indentOf(points: number): XmlElement | false {
  return points > 0 && element("w:ind", { "w:left": twips(points) });
}

/** Turns a spec's blocks into Word's paragraphs and tables, for a new document or a place in an old one. */
export class BlockWriter {
  private readonly to: Destination;
  private readonly spans: SpanWriter;
  private readonly colours: Colours;
  private lastHeading: number | undefined;

  constructor(destination: Destination) {
    this.to = destination;
    this.spans = new SpanWriter(destination.word, destination.part, destination.report);
    this.colours = destination.report?.colours ?? COLOURS;
  }

  /** They are not yet in the document. `follows` says whether anything comes before them, to break the page after. */
  async write(blocks: readonly Block[], follows: boolean): Promise<XmlElement[]> {
    const { word, warnings, room } = this.to;
    const { components } = await readBlocks(blocks, warnings);
    if (components.some((each) => each.kind === "toc" || (each.kind === "table" && each.landscape))) {
      throw new Error(
        "contents and landscape pages are for docx.create, and can't be inserted. Leave out toc and landscape.",
      );
    }
    crossReference(components, warnings, () => word.newId());
    return this.components(components, follows, room);
  }

  async components(components: readonly Component[], follows: boolean, room: Size): Promise<XmlElement[]> {
    const groups: XmlElement[][] = [];
    let isBroken = false;
    for (const component of components) {
      const made = await this.elementsOf(component, { room, indent: 0, depth: 0 });
      const first = made[0]?.child("w:sdtContent", "w:p") ?? made[0];
      if (isBroken && (follows || groups.length > 0)) first?.ensure("w:pPr", "w:pageBreakBefore");
      isBroken = made.length === 0 && (isBroken || component.kind === "pageBreak");
      if (made.length > 0) groups.push(made);
    }
    // In an old document, what follows the break is already there.
    if (isBroken && this.to.around)
      groups.push([element("w:p", {}, element("w:r", {}, element("w:br", { "w:type": "page" })))]);
    return groups.flat();
  }

  private styled(name: HouseStyle): ParagraphFormat {
    return { paragraph: [styleNamed(this.to.word, name)], run: [] };
  }

  private async nested(components: readonly Component[], nest: Nest): Promise<XmlElement[]> {
    const groups: XmlElement[][] = [];
    for (const component of components) groups.push(await this.elementsOf(component, nest));
    return groups.flat();
  }

  private directionOf(components: readonly Component[], { isLeftward }: Nest): boolean {
    return (
      isLeftward ??
      this.spans.isLeftward(
        everyComponent(components)
          .map((each) => wordsIn(spansIn(each)))
          .join(" "),
      )
    );
  }

  private async elementsOf(component: Component, nest: Nest): Promise<XmlElement[]> {
    const { room, indent } = nest;
    switch (component.kind) {
      case "pageBreak":
        return [];
      case "heading":
        return [this.heading(component, nest)];
      case "text":
        return [this.text(component, nest, indentOf(indent))];
      case "list":
        return this.list(component, nest);
      case "quote": {
        const isLeftward = this.directionOf(component.content, nest);
        return this.nested(component.content, { ...nest, indent: indent + QUOTE.indent, isQuoted: true, isLeftward });
      }
      case "code":
        return [
          this.spans.paragraph(
            [{ text: component.text }],
            this.styled("HTML Preformatted"),
            "left",
            indent > 0 && indentOf(indent + CODE_PADDING),
          ),
        ];
      case "rule": {
        const rule = spacer(1, element("w:pBdr", {}, borderOf("w:bottom", this.colours.rule, 1)), indentOf(indent));
        rule
          .child("w:pPr", "w:spacing")
          ?.set({ "w:before": twips(FIGURE_SPACE.before), "w:after": twips(FIGURE_SPACE.after - 1) });
        return [rule];
      }
      case "toc":
        return this.to.pageNumbers ? [contentsOf(this.spans, component, this.to.pageNumbers, room.width)] : [];
      case "table":
        return this.table(component, nest);
      default:
        return [await this.figure(component, nest), ...this.caption(component.caption, nest)];
    }
  }

  private heading({ spans, level, anchor = "", isTarget }: HeadingComponent, { indent }: Nest): XmlElement {
    this.lastHeading = level;
    const format = this.to.around?.heading(level) ?? this.styled(`heading ${level as 1 | 2 | 3 | 4 | 5 | 6}`);
    const paragraph = this.spans.paragraph(spans, format, undefined, indentOf(indent));
    if (!isTarget) return paragraph;
    const [start, end] = bookmarkEnds(this.to.word, anchor);
    prepend(paragraph, [start]);
    return paragraph.append(end);
  }

  private text({ spans }: Extract<Component, { kind: "text" }>, nest: Nest, ...more: MoreProperties): XmlElement {
    const { depth, isQuoted, isLeftward } = nest;
    const usual = this.to.around?.text(this.lastHeading) ?? PLAIN;
    const format =
      isQuoted || depth > 0 ? { ...this.styled(isQuoted ? "Quote" : "List Paragraph"), run: usual.run } : usual;
    const side = isLeftward === undefined ? undefined : isLeftward ? "right" : "left";
    const tight = isQuoted && depth > 0 && element("w:spacing", { "w:after": twips(LOOKS.item.after) });
    const bar = isLeftward && isQuoted && quoteBar("w:right", this.colours);
    if (bar) bar.add(element("w:left", { "w:val": "nil" }));
    return this.spans.paragraph(spans, format, side, isLeftward && element("w:bidi"), bar, tight, ...more);
  }

  private async list({ start, items, isExplicit }: ListComponent, nest: Nest): Promise<XmlElement[]> {
    const { word, around, isOurs } = this.to;
    const isFlat = nest.indent === 0 && items.every((item) => item.length === 1 && item[0]?.kind === "text");
    const continued =
      isFlat && this.lastHeading === undefined ? around?.item(isExplicit ? start !== undefined : undefined) : undefined;
    if (continued || items.length === 0)
      return items.flat().map((item) => this.spans.paragraph(spansIn(item), continued ?? PLAIN));
    const digits = start === undefined ? 0 : `${start + items.length - 1}`.length;
    const step = Math.max(LIST_INDENT, digits * MARKER.digit + MARKER.rest);
    const inner = {
      ...nest,
      indent: nest.indent + step,
      depth: nest.depth + 1,
      isLeftward: this.directionOf(items.flat(), nest),
    };
    const hanging = start === undefined && !nest.isQuoted ? MARKER.rest : step;
    const numbering = newList(word, {
      start,
      depth: nest.depth,
      indent: inner.indent,
      hanging,
      colour: isOurs ? this.colours.link : undefined,
    });
    const groups: XmlElement[][] = [];
    for (const [first, ...rest] of items) {
      const isWorded = first?.kind === "text";
      groups.push([this.text(isWorded ? first : { kind: "text", spans: [] }, inner, numbering)]);
      groups.push(await this.nested(isWorded || !first ? rest : [first, ...rest], inner));
    }
    const made = groups.flat();
    if (nest.depth === 0)
      made
        .at(-1)
        ?.ensure("w:pPr", "w:spacing")
        .set({ "w:after": twips(LOOKS.text.after) });
    return made;
  }

  private caption(caption: Caption | undefined, { indent }: Nest): XmlElement[] {
    if (!caption) return [];
    const paragraph = this.spans.paragraph(caption.spans, this.styled("caption"), undefined, indentOf(indent));
    if (!caption.label) return [paragraph];
    const [{ word, number }, bold] = [caption.label, emphasis("w:b", true)];
    const counted = fieldOf(`SEQ ${word.replace(/[^\p{L}\p{N}]/gu, "_")} \\* ARABIC`, `${number}`, bold);
    const stop = paragraph.child("w:pPr", "w:bidi") ? [...bold, element("w:rtl")] : bold;
    prepend(paragraph, [runOf(`${word} `, bold), ...counted, runOf(". ", stop)]);
    return [paragraph];
  }

  private table(table: TableComponent, nest: Nest): XmlElement[] {
    const { room, indent } = nest;
    const made = tableElement(this.spans, table, {
      width: room.width - indent,
      indent,
      colours: this.colours,
      style: this.to.around?.tableStyle,
    });
    const [caption = spacer(WORD_TABLE.after)] = this.caption(table.caption, nest);
    return [spacer(WORD_TABLE.before, element("w:keepNext")), made, caption];
  }

  private async figure(
    figure: FigureComponent,
    { room, indent, isLeftward = this.spans.isLeftward("") }: Nest,
  ): Promise<XmlElement> {
    const run = await drawnFigure(figure, { ...this.to, room: { ...room, width: room.width - indent } });
    const spacing = element("w:spacing", {
      "w:before": twips(FIGURE_SPACE.before),
      "w:after": figure.caption ? 0 : twips(FIGURE_SPACE.after),
      "w:line": 240,
      "w:lineRule": "auto",
    });
    const more = [
      !!figure.caption && element("w:keepNext"),
      // In a paragraph that runs from right to left, LibreOffice turns a chart's digits round.
      isLeftward && valued("w:jc", "right"),
      spacing,
      indentOf(indent),
    ];
    return this.spans.paragraph([], PLAIN, undefined, ...more).append(run);
  }
}
