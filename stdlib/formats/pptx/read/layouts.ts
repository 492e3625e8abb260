import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { isMarginal, shownText } from "./content.js";
import type { Deck } from "./deck.js";
import { placeholderOf, type Shape, shapeOf, shapesIn } from "./shapes.js";

/** A placeholder that a layout offers. Its shape has a paragraph of each level, in the looks that a slide would get. */
export interface Slot extends Shape {
  /** What the layout has written in it. */
  prompt: string;
  /** The placeholder that a slide gets, with no text. */
  blank: XmlElement;
}

export interface SlideLayout {
  part: Part;
  name: string;
  /** Such as `title`, `obj` or `secHead`. Most that people make have none. */
  type: string | undefined;
  slots: Slot[];
}

export const LIST_LEVELS = 5;

/** Tells apart names that are the same, by a number after the later ones. */
export function uniquelyNamed<Named extends { name: string }>(items: readonly Named[]): Named[] {
  const taken = new Set(items.map(({ name }) => name));
  const counts = new Map<string, number>();
  return items.map((item) => {
    let count = (counts.get(item.name) ?? 0) + 1;
    while (count > 1 && taken.has(`${item.name} (${count})`)) count++;
    counts.set(item.name, count);
    return count === 1 ? item : { ...item, name: `${item.name} (${count})` };
  });
}

export function blankPlaceholder(name: string, { type, idx, orient, sz }: XmlElement["attributes"]): XmlElement {
  return xml`<p:sp><p:nvSpPr><p:cNvPr id="0" name="${name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
    <p:nvPr>${element("p:ph", { type, orient, sz, idx })}</p:nvPr></p:nvSpPr><p:spPr/>
    <p:txBody><a:bodyPr/><a:lstStyle/></p:txBody></p:sp>`;
}

/** How a slide of this layout would show a placeholder. */
export function slotFor(deck: Deck, layout: Part, blank: XmlElement, prompt = ""): Slot {
  const sample = blank.clone();
  for (let level = 0; level < LIST_LEVELS; level++) {
    sample.child("p:txBody")?.append(xml`<a:p><a:pPr lvl="${level}"/><a:r><a:t>x</a:t></a:r></a:p>`);
  }
  return { ...shapeOf(sample, [], { ...deck.designOf(layout).sources, part: layout }), prompt, blank };
}

/** LibreOffice writes no styles for titles and lists. Their looks are only on the prompts of its layouts and masters. */
function promptStyles(shapes: Array<Shape | undefined>): XmlElement[] {
  const paragraphs = shapes.flatMap((shape) => shape?.element.descendants("a:p") ?? []);
  return Array.from({ length: LIST_LEVELS }).flatMap((_, level) => {
    const prompt = paragraphs.find((each) => Number(each.child("a:pPr")?.attributes.lvl ?? 0) === level);
    const looks = prompt?.descendants("a:rPr", "a:endParaRPr")[0]?.clone();
    if (!looks) return [];
    const style = (prompt?.child("a:pPr")?.clone() ?? element("a:pPr")).set({ lvl: undefined });
    style.put(Object.assign(looks.removeAll("a:hlinkClick"), { name: "a:defRPr" }));
    return Object.assign(style, { name: `a:lvl${level + 1}pPr` });
  });
}

export function slotsOf(deck: Deck, layout: Part): Slot[] {
  const { sources } = deck.designOf(layout);
  const offered = (root: XmlElement | undefined): Shape[] =>
    shapesIn(root?.child("p:cSld", "p:spTree"), { ...sources, part: layout }).filter(({ role }) => role !== undefined);
  const unstyled = sources.master?.child("p:txStyles") ? undefined : offered(sources.master);
  const shapes = uniquelyNamed(offered(layout.xml));
  const isDivided = shapes.filter((shape) => shape.role !== "title" && !isMarginal(shape)).length > 1;
  return shapes.map((shape) => {
    const blank = blankPlaceholder(shape.name, placeholderOf(shape.element) ?? {});
    if (unstyled && !isMarginal(shape)) {
      const master = unstyled.find(({ role }) => role === (shape.role === "obj" ? "body" : shape.role));
      blank.ensure("p:txBody", "a:lstStyle").append(...promptStyles([master, shape]));
      // It gives the layouts of every master the places of the first.
      const place = (shape.role === "title" || !isDivided) && master?.element.child("p:spPr", "a:xfrm");
      if (place) blank.ensure("p:spPr").add(place.clone());
    }
    return slotFor(deck, layout, blank, shownText(shape));
  });
}

function layoutName({ xml: root }: Part): string {
  return root.child("p:cSld")?.attributes.name || root.attributes.type || "Layout";
}

/** Every master's layouts, as PowerPoint's "New Slide" lists them. */
export function layoutsOf(deck: Deck): SlideLayout[] {
  const listed = (owner: Part, list: string): Part[] =>
    owner.xml.child(list)?.children.flatMap(({ attributes }) => owner.relationship(attributes["r:id"])?.part ?? []) ??
    [];
  const masters = listed(deck.file.main, "p:sldMasterIdLst");
  const parts = new Set([
    ...masters.flatMap((master) => listed(master, "p:sldLayoutIdLst")),
    ...deck.parts.flatMap((slide) => slide.related("slideLayout") ?? []),
  ]);
  return uniquelyNamed(
    Array.from(parts, (part) => ({
      part,
      name: layoutName(part),
      type: part.xml.attributes.type,
      slots: slotsOf(deck, part),
    })),
  );
}

/** The places for a slide's content: all but its title and what goes in the margin. */
export function contentSlots({ slots }: SlideLayout): Slot[] {
  return slots.filter((slot) => slot.role !== "title" && slot.placed && !isMarginal(slot));
}
