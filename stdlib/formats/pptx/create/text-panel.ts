import { emu } from "../../drawing/paint.js";
import { textParagraph } from "../../drawing/write-text.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import type { Frame } from "../read/geometry.js";
import { LIST_LEVELS, type Slot } from "../read/layouts.js";
import type { Paragraph } from "../read/text.js";
import { BODY_TYPE, INDENT } from "./design.js";
import { largestSize, linesWithin, type Panel, sizeOfSlot, slotParagraph, slotRoom } from "./fitting.js";
import { type Drawn, filled } from "./markup.js";
import type { SlideSpec } from "./schema.js";

/** A paragraph of the body, or a bullet. The end of a bullet that began on the slide before is `resumed`. */
export interface TextItem {
  text: string;
  level: number;
  bullet: boolean;
  resumed?: boolean;
}

/** A bullet that was typed by hand, and would show twice. A hyphen before a figure is a minus. */
const TYPED_BULLET = /^(?:[•▪‣*] +|[-–] +(?![\d\p{Sc}]))/u;
/** More paragraphs than a slide holds, so that no more need be measured. */
const MOST_ITEMS = 40;
/** A slide may end early by this share of its height, to keep a paragraph or a list whole. */
const SPARE = 0.4;

export function textItemsOf({ body = "", bullets = [] }: Pick<SlideSpec, "body" | "bullets">): TextItem[] {
  const paragraphs = body.split("\n").map((text) => ({ text: text.trim(), level: 0, bullet: false }));
  const points = bullets.map((given) => {
    const indent = (/^[ \t]*/.exec(given)?.[0] ?? "").replaceAll("\t", "  ").length;
    const level = Math.min(Math.floor(indent / 2), LIST_LEVELS - 1);
    return { text: given.trim().replace(TYPED_BULLET, ""), level, bullet: true };
  });
  return [...paragraphs, ...points].filter(({ text }) => text !== "");
}

export function continuedSize(slot: Slot): number {
  return Math.min(BODY_TYPE.continued, sizeOfSlot(slot));
}

/** An item in a placeholder's looks. Some keep their first level for plain text, and some have no bullets at all. */
function measured({ text, level, bullet }: TextItem, slot: Slot, size: number): Paragraph {
  const first = bullet
    ? Math.max(
        0,
        slot.body.paragraphs.findIndex((each) => each.bullet),
      )
    : 0;
  const set = slotParagraph(text, slot, Math.min(first + level, LIST_LEVELS - 1), size);
  if (bullet === (set.bullet !== undefined)) return set;
  const margin = bullet ? INDENT * (level + 1) : 0;
  return { ...set, margin, firstMargin: margin };
}

/** How the start of a text fills a frame. */
export function setItems(items: TextItem[], slot: Slot, size: number, frame: Frame): ReturnType<typeof linesWithin> {
  return linesWithin(
    items.slice(0, MOST_ITEMS).map((item) => measured(item, slot, size)),
    slotRoom(slot, frame),
  );
}

/** It states only what differs from the placeholder's own looks. */
function itemParagraph(item: TextItem, slot: Slot, size: number): XmlElement {
  const { level, margin, runs, bullet: inherited } = measured(item, slot, size);
  const paragraph = textParagraph(item.text, { size: size === sizeOfSlot(slot) ? undefined : runs[0].size });
  const properties = paragraph.ensure("a:pPr").set({ lvl: level || undefined });
  const wanted = item.bullet && !item.resumed;
  if (wanted !== (inherited !== undefined)) {
    properties.set({ marL: emu(margin), indent: wanted ? -emu(INDENT) : 0 });
    properties.add(wanted ? element("a:buChar", { char: "•" }) : element("a:buNone"));
  }
  return paragraph;
}

export function drawItems(items: TextItem[], slot: Slot, size: number, frame: Frame): Drawn {
  const paragraphs = (): XmlElement[] => items.map((item) => itemParagraph(item, slot, size));
  return () =>
    filled(slot.blank, items.length > 0 ? paragraphs() : [textParagraph("")], frame === slot.frame ? undefined : frame);
}

/** What goes on this slide and what is left: parted before a main point if one is near, else before any, else at a line. */
function divide(items: TextItem[], slot: Slot, frame: Frame): [TextItem[], TextItem[]] {
  const { lines, whole } = setItems(items, slot, continuedSize(slot), frame);
  const last = lines.at(-1);
  if (whole || !last) return whole ? [items, []] : [[], items];
  const ends = lines.filter(({ paragraph, end }) => end === items[paragraph]?.text.length);
  const late = ends.filter(({ top }) => top > frame.height * (1 - SPARE)).map(({ paragraph }) => paragraph + 1);
  const at = late.findLast((next) => items[next]?.level === 0) ?? late.at(-1);
  if (at !== undefined) return [items.slice(0, at), items.slice(at)];
  const cut = items[last.paragraph] as TextItem;
  const head = { ...cut, text: cut.text.slice(0, last.end).trimEnd() };
  const tail = { ...cut, text: cut.text.slice(last.end), resumed: true };
  return [
    [...items.slice(0, last.paragraph), head],
    [tail, ...items.slice(last.paragraph + 1)],
  ];
}

/** Text shrinks a little to stay on one slide. If that is not enough it is continued. */
export function textPanel(items: TextItem[], slot: Slot, largest = sizeOfSlot(slot)): Panel {
  const sizeIn = (frame: Frame): number | undefined =>
    largestSize(largest, Math.min(BODY_TYPE.least, largest), (size) => setItems(items, slot, size, frame).whole);
  return {
    kind: "text",
    fits: (frame) => sizeIn(frame) !== undefined,
    draw(frame) {
      const size = sizeIn(frame);
      if (size !== undefined) return { shapes: [drawItems(items, slot, size, frame)] };
      const [here, left] = divide(items, slot, frame);
      if (here.length === 0 && largest === continuedSize(slot) && frame.y <= slot.frame.y)
        throw new RangeError("its layout has no room for text. Choose another.");
      return {
        shapes: [drawItems(here, slot, continuedSize(slot), frame)],
        rest: textPanel(left, slot, continuedSize(slot)),
      };
    },
  };
}
