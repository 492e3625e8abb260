import type { Frame } from "../read/geometry.js";
import type { Paragraph } from "../read/text.js";
import { BODY, CONTENT } from "./design.js";
import { largestSize, linesWithin, type Panel, plainParagraph } from "./fitting.js";
import { type Drawn, emu, paragraph, shape } from "./markup.js";
import type { SlideSpec } from "./schema.js";
import { PLACEHOLDERS, sizeAt, spaceBefore } from "./template.js";

/** A paragraph of the body, or a bullet. The end of a bullet that began on the slide before is `resumed`. */
interface Item {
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

export function itemsOf({ body = "", bullets = [] }: SlideSpec): Item[] {
  const paragraphs = body.split("\n").map((text) => ({ text: text.trim(), level: 0, bullet: false }));
  const points = bullets.map((given) => {
    const indent = (/^[ \t]*/.exec(given)?.[0] ?? "").replaceAll("\t", "  ").length;
    const level = Math.min(Math.floor(indent / 2), BODY.levels - 1);
    return { text: given.trim().replace(TYPED_BULLET, ""), level, bullet: true };
  });
  return [...paragraphs, ...points].filter(({ text }) => text !== "");
}

function measured({ text, level, bullet }: Item, size: number): Paragraph {
  const margin = bullet ? BODY.indent * (level + 1) : 0;
  const before = { lines: spaceBefore(level), points: 0 };
  return { ...plainParagraph(text, sizeAt(level, size)), margin, firstMargin: margin, before };
}

/** How the start of a text fills a frame. */
export function setItems(items: Item[], size: number, frame: Frame): ReturnType<typeof linesWithin> {
  return linesWithin(
    items.slice(0, MOST_ITEMS).map((item) => measured(item, size)),
    frame,
  );
}

export function drawItems(items: Item[], size: number, frame: Frame): Drawn {
  const paragraphs = items.map(({ text, level, bullet, resumed }) => {
    const look = { size: size === BODY.size ? undefined : sizeAt(level, size) };
    if (bullet && !resumed) return paragraph(text, look, ` lvl="${level}"`);
    const margin = bullet ? emu(BODY.indent * (level + 1)) : 0;
    return paragraph(text, look, ` marL="${margin}" lvl="${level}" indent="0"`, "<a:buNone/>");
  });
  const own = frame === CONTENT ? undefined : frame;
  return shape({ name: "body", placeholder: PLACEHOLDERS.body, frame: own, paragraphs: paragraphs.join("") });
}

/** What goes on this slide and what is left: parted before a main point if one is near, else before any, else at a line. */
function divide(items: Item[], frame: Frame): [Item[], Item[]] {
  const { lines, whole } = setItems(items, BODY.continued, frame);
  const last = lines.at(-1);
  if (whole || !last) return whole ? [items, []] : [[], items];
  const ends = lines.filter(({ paragraph, end }) => end === items[paragraph]?.text.length);
  const late = ends.filter(({ top }) => top > frame.height * (1 - SPARE)).map(({ paragraph }) => paragraph + 1);
  const at = late.findLast((next) => items[next]?.level === 0) ?? late.at(-1);
  if (at !== undefined) return [items.slice(0, at), items.slice(at)];
  const cut = items[last.paragraph] as Item;
  const head = { ...cut, text: cut.text.slice(0, last.end).trimEnd() };
  const tail = { ...cut, text: cut.text.slice(last.end), resumed: true };
  return [
    [...items.slice(0, last.paragraph), head],
    [tail, ...items.slice(last.paragraph + 1)],
  ];
}

/** Text shrinks a little to stay on one slide. If that is not enough it is continued. */
export function textPanel(items: Item[], largest: number = BODY.size): Panel {
  const sizeIn = (frame: Frame): number | undefined =>
    largestSize(largest, BODY.least, (size) => setItems(items, size, frame).whole);
  return {
    kind: "text",
    fits: (frame) => sizeIn(frame) !== undefined,
    draw(frame) {
      const size = sizeIn(frame);
      if (size !== undefined) return { shapes: [drawItems(items, size, frame)] };
      const [here, left] = divide(items, frame);
      return { shapes: [drawItems(here, BODY.continued, frame)], rest: textPanel(left, BODY.continued) };
    },
  };
}
