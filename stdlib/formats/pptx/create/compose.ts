import { gridOf } from "../../report/tables/grid.js";
import { type Frame, frameArea } from "../read/geometry.js";
import type { Slot } from "../read/layouts.js";
import { chartPanel } from "./chart-panel.js";
import { BODY_TYPE, GAP, type Stage } from "./design.js";
import { type Panel, sizeOfSlot } from "./fitting.js";
import type { Drawn } from "./markup.js";
import { drawMetrics } from "./metrics.js";
import { pictureElement, picturePanel, type SlidePicture } from "./picture-panel.js";
import { cleanText, MAX_DECK_CELLS, type SlideSpec } from "./schema.js";
import { holdsText } from "./stage.js";
import { tablePanels } from "./table-panel.js";
import { continuedSize, drawItems, setItems, textItemsOf, textPanel } from "./text-panel.js";

/** One slide's worth of a spec, with its picture loaded. */
export type SlideContent = SlideSpec & { picture: SlidePicture | undefined };

/** The most height that text takes above a figure: two lines, and a few. */
const LEAD = { short: 46, long: 130 };
/** The shares of the width to try for the left one of two panels. */
const SHARES = { text: [0.36, 0.5], chart: [0.5, 0.4], picture: [0.5, 0.4], table: [0.5, 0.6] };
/** The type of placeholder that is only for each kind of panel. */
const OWN_ROLES = { text: "body", chart: "chart", picture: "pic", table: "tbl" };

function below(frame: Frame, taken: number): Frame {
  return { ...frame, y: frame.y + taken + GAP.down, height: frame.height - taken - GAP.down };
}

/** Frames side by side that hold the whole of both panels, if there are any. */
function columnsFor(left: Panel, right: Panel, frame: Frame): [Frame, Frame] | undefined {
  const pairs = SHARES[left.kind].map((share): [Frame, Frame] => {
    const width = (frame.width - GAP.across) * share;
    return [
      { ...frame, width },
      { ...frame, x: frame.x + width + GAP.across, width: frame.width - width - GAP.across },
    ];
  });
  return pairs.find(([one, other]) => left.fits(one) && right.fits(other));
}

function tablesOf({ table }: SlideSpec, stage: Stage, warnings: Set<string>): Panel[] {
  if (!table) return [];
  const given = table.headers ? [table.headers, ...table.rows] : table.rows;
  const cells = given.length * given.reduce((most, row) => Math.max(most, Object.keys(row).length), 0);
  if (cells > MAX_DECK_CELLS) {
    throw new RangeError(
      `its table has ${cells} cells, and the limit is ${MAX_DECK_CELLS}. Show totals or the top rows.`,
    );
  }
  const grid = gridOf(table, warnings);
  if (grid.columns.length === 0) throw new RangeError("its table has no cells. Give it rows, or leave it out.");
  return tablePanels({ ...grid, rows: grid.rows.map((row) => ({ ...row, cells: row.cells.map(cleanText) })) }, stage);
}

function figuresOf(content: SlideContent, stage: Stage, warnings: Set<string>): Panel[] {
  const { chart, picture } = content;
  return [
    chart ? chartPanel(chart) : [],
    tablesOf(content, stage, warnings),
    picture ? picturePanel(picture) : [],
  ].flat();
}

/** Draws the next panel, or the next two if they fit side by side, and takes from the queue what is done with. */
function drawNext(queue: Panel[], frame: Frame): Drawn[] {
  const [first, second] = queue;
  const columns = first && second && columnsFor(first, second, frame);
  const drawn = (columns ?? [frame]).flatMap((each) => queue.shift()?.draw(each) ?? []);
  queue.unshift(...drawn.flatMap(({ rest }) => rest ?? []));
  return drawn.flatMap(({ shapes }) => shapes);
}

/** Lays out content in one place: metrics, then text, chart, table and picture, on as many slides as they need. */
export function* flowed(content: SlideContent, stage: Stage, warnings: Set<string>): Generator<Drawn[]> {
  const { room, body } = stage;
  const items = textItemsOf(content);
  const metrics = [content.metric ?? []].flat();
  const queue = figuresOf(content, stage, warnings);
  const [figure] = queue;
  const cards = metrics.length > 0 ? drawMetrics(metrics, stage, !figure && items.length === 0) : undefined;
  const shapes = cards?.shapes ?? [];
  let frame = cards ? below(room, cards.height) : room;
  if (items.length > 0) {
    const [text, size] = [
      textPanel(items, body, Math.min(sizeOfSlot(body), figure ? BODY_TYPE.beside : Infinity)),
      continuedSize(body),
    ];
    const insets = body.body.insets.top + body.body.insets.bottom;
    const lead = setItems(items, body, size, { ...frame, height: insets + (cards ? LEAD.short : LEAD.long) });
    const rest = below(frame, lead.height + insets);
    // A table wants the width, and a chart or a picture the height.
    const above = figure?.kind === "table" ? figure.fits(rest) : lead.height <= LEAD.short && !content.bullets?.length;
    if (figure && lead.whole && rest.height > room.height / 3 && (above || !columnsFor(text, figure, frame))) {
      shapes.push(drawItems(items, body, size, { ...frame, height: lead.height + insets + 1 }));
      frame = rest;
    } else queue.unshift(text);
  }
  yield [...shapes, ...drawNext(queue, frame)];
  while (queue[0]) yield drawNext(queue, room);
}

/** A figure that takes a placeholder's place. A picture fills one that is meant for pictures, in its outline. */
function standingIn(slot: Slot, panel: Panel, picture: SlidePicture | undefined): Drawn {
  return (slide) => {
    const cropped = slot.role === "pic" && picture && pictureElement(slide, picture, slot.frame).removeAll("p:spPr");
    if (cropped) cropped.ensure("p:spPr");
    const shape = cropped || (panel.draw(slot.frame).shapes[0] as Drawn)(slide);
    shape.children[0]?.ensure("p:nvPr").append(...slot.blank.clone().descendants("p:ph"));
    return shape;
  };
}

/** Gives the text and each figure a placeholder of its own, if there are enough and each fits in its one. */
export function slotted(
  content: SlideContent,
  slots: readonly Slot[],
  stage: Stage,
  warnings: Set<string>,
): Drawn[] | undefined {
  if (content.metric) return undefined;
  // Of two that are about the same size, the left or upper one comes first.
  const rank = ({ frame }: Slot): number => Math.round(Math.log2(frameArea(frame)));
  const free = slots.toSorted(
    (one, other) => rank(other) - rank(one) || one.frame.x - other.frame.x || one.frame.y - other.frame.y,
  );
  const take = (suits: (slot: Slot) => boolean): Slot | undefined => {
    const at = free.findIndex(suits);
    return at === -1 ? undefined : free.splice(at, 1)[0];
  };
  const items = textItemsOf(content);
  const figures = figuresOf(content, stage, warnings);
  const own = figures.map(({ kind }) => take(({ role }) => role === OWN_ROLES[kind]));
  // Text has first choice, but leaves enough of the placeholders that take anything.
  const isSpare = free.filter(({ role }) => role === "obj").length > own.filter((slot) => !slot).length;
  const textSlot = items.length > 0 ? take((slot) => holdsText(slot) && (isSpare || slot.role !== "obj")) : undefined;
  const text = textSlot && textPanel(items, textSlot);
  if (items.length > 0 && !(textSlot && text?.fits(textSlot.frame))) return undefined;
  const shapes = textSlot && text ? text.draw(textSlot.frame).shapes : [];
  for (const [index, panel] of figures.entries()) {
    const slot = own[index] ?? take(({ role }) => role === "obj");
    if (!slot || !panel.fits(slot.frame)) return undefined;
    shapes.push(standingIn(slot, panel, content.picture));
  }
  return shapes;
}
