import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { graphicPart } from "../../drawing/graphic.js";
import { percentage } from "../../drawing/paint.js";
import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { setNotes } from "../edit/notes.js";
import { isMarginal } from "../read/content.js";
import { shapeTreeOf } from "../read/deck.js";
import { contentSlots, type SlideLayout, type Slot } from "../read/layouts.js";
import { graphicDataOf, placeholderOf } from "../read/shapes.js";
import { flowed, type SlideContent, slotted } from "./compose.js";
import { fittedParagraph } from "./fitting.js";
import { addShapes, canvas, type Drawn, filled, masterColours, slideNumber } from "./markup.js";
import { type DeckTemplate, holdsText, largestSlot } from "./stage.js";
import { textItemsOf, textPanel } from "./text-panel.js";

/** The smallest type, in points, for the texts that can't be continued on another slide. */
const LEAST = { title: 14, subtitle: 12, footer: 7 };
/** Of the text's colour, as the ground of a card. */
const CARD_OPACITY = 0.12;

/** Some templates have a dark picture behind light text, and don't say so in their theme. Figures follow the text. */
function inkLike({ body }: Slot, roots: Array<XmlElement | undefined>): void {
  const ink = body.paragraphs[0]?.fill?.children[0];
  if (!ink || !/^(bg[12]|lt[12]|[E-F].[E-F].[E-F].)$/i.test(ink.attributes.val ?? "")) return;
  for (const colour of roots.flatMap((root) => root?.descendants("a:schemeClr") ?? [])) {
    const { val } = colour.attributes;
    const isFaint = val === "bg2" || colour.ancestor("c:majorGridlines") !== undefined;
    const isText = val === "tx1" || (val === "accent1" && colour.ancestor("a:rPr") !== undefined);
    if (!isText && !isFaint) continue;
    colour.replaceWith(ink.clone().append(...(isFaint ? [element("a:alpha", { val: percentage(CARD_OPACITY) })] : [])));
  }
}

/** Makes slides from a deck's own layouts. They have yet to be given a place in the show. */
export class SlideMaker {
  private readonly template: DeckTemplate;
  private readonly warnings: Set<string>;
  private readonly footer: string | undefined;

  /** Without a `footer`, slides get what their neighbour has in its margins, or else what their layout has. */
  constructor(template: DeckTemplate, warnings: Set<string>, footer?: string) {
    this.template = template;
    this.warnings = warnings;
    this.footer = footer;
  }

  cover(title: string, subtitle: string | undefined): Part {
    const layout = this.template.layoutFor("title");
    const shapes = [this.fitted(layout, "ctrTitle", title, LEAST.title, "spec.title")];
    if (subtitle) shapes.push(this.fitted(layout, "subTitle", subtitle, LEAST.subtitle, "spec.subtitle"));
    return this.slide(layout, shapes);
  }

  /** The slides for one slide of a spec. The notes go with the first. */
  *slides(content: SlideContent): Generator<Part> {
    const { template } = this;
    const layout = this.layoutOf(content);
    const named = this.namedTexts(layout, content);
    const free = contentSlots(layout).filter((slot) => !named.has(slot));
    const stage = template.stage(layout, content.layout ? largestSlot(free) : template.mainSlot(layout));
    const whole = content.layout ? slotted(content, free, stage, this.warnings) : undefined;
    let { title, notes } = content;
    let extras = [...named.values()];
    for (const drawn of whole ? [whole] : flowed(content, stage, this.warnings)) {
      const part = this.slide(layout, title ? [this.fitted(layout, "title", title, LEAST.title, "its title")] : []);
      const shapes = [...extras, ...drawn].map((draw) => draw(part));
      addShapes(shapeTreeOf(part), [...shapes, ...this.margins(layout)]);
      const figures = shapes.filter((shape) => shape.name !== "p:sp" || !placeholderOf(shape));
      const text = template.mainSlot(template.layoutFor("obj")) ?? stage.body;
      inkLike(content.layout ? stage.body : text, [
        ...figures,
        ...figures.map((each) => graphicPart(part, graphicDataOf(each))?.xml),
      ]);
      if (notes) setNotes(template.deck, part, notes);
      yield part;
      [title, notes, extras] = [content.title && `${content.title} (continued)`, undefined, []];
    }
  }

  private layoutOf(content: SlideContent): SlideLayout {
    const { layout, chart, table, picture, metric = [], placeholders } = content;
    if (layout) return this.template.named(layout);
    if (textItemsOf(content).length > 0 || placeholders) return this.template.layoutFor("obj");
    return this.template.layoutFor(chart || table || picture || [metric].flat().length > 0 ? "titleOnly" : "secHead");
  }

  private namedTexts(layout: SlideLayout, { placeholders = {} }: SlideContent): Map<Slot, Drawn> {
    const slots = contentSlots(layout).filter(holdsText);
    const entries = Object.entries(placeholders).map(([name, text]): [Slot, Drawn] => {
      const slot = slots.find((each) => each.name === name);
      if (!slot) {
        const names = slots.map((each) => each.name);
        const offer =
          names.length > 0 ? `Besides its title, it has ${names.map(shown).join(", ")}.` : "Choose another layout.";
        throw new RangeError(
          `the layout ${shown(layout.name)} has no placeholder for text named ${shown(name)}.${didYouMean(name, names)} ${offer}`,
        );
      }
      const panel = textPanel(textItemsOf(Array.isArray(text) ? { bullets: text } : { body: text }), slot);
      if (!panel.fits(slot.frame))
        throw new RangeError(`the text for ${shown(name)} is too long for its placeholder. Shorten it.`);
      return [slot, panel.draw(slot.frame).shapes[0] as Drawn];
    });
    return new Map(entries);
  }

  private fitted(
    layout: SlideLayout,
    type: Parameters<DeckTemplate["slot"]>[1],
    text: string,
    least: number,
    what: string,
  ): XmlElement {
    const slot = this.template.slot(layout, type);
    return filled(slot.blank, [fittedParagraph(text, slot, least, what)]);
  }

  private slide(layout: SlideLayout, shapes: XmlElement[]): Part {
    const { part } = this.template.deck.file.main.add("slide", element("p:sld", {}, [canvas(shapes), masterColours()]));
    part.link("slideLayout", layout.part);
    return part;
  }

  private margins(layout: SlideLayout): XmlElement[] {
    const { footer, template } = this;
    const slotOf = (role: string | undefined): Slot | undefined => layout.slots.find((slot) => slot.role === role);
    if (footer === undefined && template.model && layout.type !== "title") {
      return template.model.shapes.filter(isMarginal).flatMap(({ role, element: shape }) => {
        const copy = shape.clone();
        for (const link of copy.descendants("a:hlinkClick", "a:hlinkMouseOver", "a:blipFill", "p:custDataLst"))
          link.remove();
        const blank = slotOf(role)?.blank;
        if (layout.part === template.model?.layout) return copy;
        return blank ? filled(blank, copy.descendants("a:p")) : [];
      });
    }
    const [text, number] = [footer || slotOf("ftr")?.prompt.replace(/^[<‹].*[>›]$/, ""), slotOf("sldNum")];
    const shapes = text ? [this.fitted(layout, "ftr", text, LEAST.footer, "spec.footer")] : [];
    return number ? [...shapes, filled(number.blank, [slideNumber("")])] : shapes;
  }
}
