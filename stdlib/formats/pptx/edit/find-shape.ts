import { shown } from "../../../../src/support/arguments.js";
import { didYouMean } from "../../../../src/support/suggest.js";
import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import { addShapes, filled } from "../create/markup.js";
import { headingOf, shownText } from "../read/content.js";
import { type Deck, type Slide, shapeTreeOf } from "../read/deck.js";
import { kindName, namedShapes } from "../read/inventory.js";
import { type Slot, slotsOf } from "../read/layouts.js";
import { placeholderOf, type Shape } from "../read/shapes.js";

/** In an error. */
const MAX_LISTED = 20;

/** Which shapes can be given each kind of thing. */
const TAKES = {
  text: (shape: Shape) => shape.element.name === "p:sp",
  table: ({ kind }: Shape) => kind === "table",
  chart: ({ kind }: Shape) => kind === "chart",
  picture: (shape: Shape) =>
    kindName(shape) === "picture" ||
    shape.fill?.name === "a:blipFill" ||
    (shape.role === "obj" && shape.kind === "shape" && !shownText(shape)),
  shape: () => true,
};

function listed(shapes: Shape[]): string {
  const names = shapes.slice(0, MAX_LISTED).map((shape) => `${shown(shape.name)} (${kindName(shape)})`);
  return names.join(", ") || "nothing";
}

/** The placeholders that a slide's layout offers, and that it doesn't have. */
function unusedSlots(deck: Deck, { layout, shapes }: Slide): Slot[] {
  const key = ({ role, element: shape }: Shape): string | undefined =>
    role && (role === "title" ? role : (placeholderOf(shape)?.idx ?? role));
  const used = new Set(shapes.map(key));
  return layout ? slotsOf(deck, layout).filter((slot) => !used.has(key(slot))) : [];
}

/**
 * A shape by the name that `describe` gives it, or by its kind. With no name, the only one that suits. A placeholder
 * that only its layout has is put on the slide.
 */
export function findShape(deck: Deck, part: Part, name: string | undefined, wanted: keyof typeof TAKES): Shape {
  const slide = deck.slideIn(part);
  const shapes = namedShapes(slide);
  const heading = headingOf(deck, slide)?.element;
  const tests: Array<(shape: Shape) => boolean> = [
    (shape) => shape.name === name,
    (shape) => shape.name.toLowerCase() === name?.toLowerCase(),
    (shape) => kindName(shape) === (name ?? wanted),
    (shape) => name === undefined || (name === "title" && shape.element === heading),
  ];
  const among = <Found extends Shape>(some: Found[]): Found[] =>
    tests.map((test) => some.filter((shape) => TAKES[wanted](shape) && test(shape))).find(({ length }) => length > 0) ??
    [];
  const found = among(shapes);
  if (found.length === 1) return found[0] as Shape;
  if (found.length > 1)
    throw new RangeError(`the slide has ${found.length} that it could mean. Give shape as one of: ${listed(found)}.`);
  const [slot, other] = wanted === "shape" ? [] : among(unusedSlots(deck, slide));
  if (slot && !other) {
    const added = filled(slot.blank, [element("a:p")]);
    addShapes(shapeTreeOf(part), [added]);
    return deck.slideIn(part).shapes.find((shape) => shape.element === added) as Shape;
  }
  const names = shapes.filter(TAKES[wanted]).map((shape) => shape.name);
  const hint = name === undefined ? "." : ` named ${shown(name)}.${didYouMean(name, names)}`;
  throw new RangeError(
    `the slide has no ${wanted === "text" ? "shape for text" : wanted}${hint} It has ${listed(shapes)}.`,
  );
}
