import type { Finding } from "../../../../src/support/findings.js";
import { linesHeight } from "../measure/lines.js";
import { isMarginal } from "../read/content.js";
import type { Deck, Slide } from "../read/deck.js";
import { type Frame, frameArea } from "../read/geometry.js";
import { common, inches, isDrawn, isRectangle, type Mark, markOf } from "./marks.js";
import { collision, isTableOrChart } from "./overlaps.js";

type Fault = Omit<Finding, "where">;

/** Points past an edge that nobody sees. */
const EDGE_TOLERANCE = 3;
/** The lines by which text may pass its box: a drawn one, and one that can't be seen. */
const OVERFLOW_TOLERANCE = { boxed: 0.35, bare: 0.75 };
/** Every pair is compared, so only so many of a slide's shapes are. A map can have thousands. */
const MAX_COMPARED = 1000;
/** Of each kind on one slide. They have one cause as a rule. */
const MAX_LISTED = 3;

function overhang(frames: Frame[], { width, height }: Frame): [edge: string, by: number] {
  let worst: [string, number] = ["", 0];
  for (const { x, y, ...size } of frames) {
    const edges = { left: -x, top: -y, right: x + size.width - width, bottom: y + size.height - height };
    for (const edge of Object.entries(edges)) if (edge[1] > worst[1]) worst = edge;
  }
  return worst;
}

/** Whether a box may pass the edge: a picture that fills the slide one way, or an ornament that is still on it. */
function bleeds({ shape, bounds, ink }: Mark, page: Frame): boolean {
  const seen = common(bounds, page);
  const spans = seen.width > page.width - EDGE_TOLERANCE || seen.height > page.height - EDGE_TOLERANCE;
  if (shape.kind === "picture") return spans && frameArea(seen) > frameArea(bounds) / 2;
  if (shape.kind !== "shape") return false;
  if (isRectangle(shape) && shape.rotation === 0)
    return frameArea(seen) > 0 && (spans || (ink.length === 0 && shape.ids.length > 1));
  return (
    frameArea(common({ x: bounds.x - 1, y: bounds.y - 1, width: bounds.width + 2, height: bounds.height + 2 }, page)) >
    0
  );
}

function offSlide(mark: Mark, page: Frame): Fault[] {
  const boxed = (mark.boxed || mark.shape.body.irregular) && !bleeds(mark, page);
  const [edge, by] = overhang(boxed ? [mark.bounds, ...mark.ink] : mark.ink, page);
  if (by <= EDGE_TOLERANCE) return [];
  const size = `The slide is ${inches(page.width)} by ${inches(page.height)}.`;
  const fix =
    mark.shape.table && edge === "bottom"
      ? "Rows grow to hold their text. Use smaller type, or continue on another slide (autoPage: true in pptxgenjs)."
      : "Move it or make it smaller.";
  return [
    { kind: "off-slide", message: `${mark.label} runs ${inches(by)} off the ${edge} edge.`, fix: `${size} ${fix}` },
  ];
}

function overflow({ shape: { frame, body }, label, lines, boxed }: Mark): Fault[] {
  const [first] = lines;
  if (!first || body.fit === "grow") return [];
  const [width, height] = [lines.reduce((most, line) => Math.max(most, line.width), 0), linesHeight(lines)];
  const tolerance = first.height * OVERFLOW_TOLERANCE[boxed ? "boxed" : "bare"];
  // A box that can't be seen and holds one line, or has no height, only says where the text goes.
  const tall = height > frame.height + tolerance && (boxed || (lines.length > 1 && frame.height > 0));
  const wide = boxed && !body.wraps && width > frame.width + first.size;
  if (!tall && !wide) return [];
  const [needed, given, side] = tall
    ? [height + body.insets.top + body.insets.bottom, frame.height, "high"]
    : [width + body.insets.left + body.insets.right, frame.width, "wide"];
  const caution = body.fit === "shrink" ? " PowerPoint shrinks text to fit only once someone edits it." : "";
  const message = `${label} needs a box about ${inches(needed)} ${side}, and has ${inches(given)}.`;
  return [{ kind: "text-overflow", message, fix: `Enlarge the box, use smaller type, or cut the text.${caution}` }];
}

function overlaps(slide: Slide, own: Mark[]): Fault[] {
  // Shapes that come and go share their place on purpose, and a slanted one's bounds say little.
  const animated = new Set(
    slide.root
      .child("p:timing")
      ?.descendants("p:spTgt")
      .map(({ attributes }) => attributes.spid),
  );
  const still = own.filter(({ shape }) => shape.rotation % 90 === 0 && !shape.ids.some((id) => animated.has(id)));
  const behind = slide.decoration.filter((shape) => isDrawn(shape) && shape.rotation === 0).map(markOf);
  const printed = behind.filter(({ ink }) => ink.length > 0);
  const faults: Fault[] = [];
  for (const [index, front] of still.slice(0, MAX_COMPARED).entries()) {
    // A slide may blank out its master's text with a picture or a panel.
    const blanks = front.ink.length === 0 && !isTableOrChart(front);
    for (const back of [...(blanks ? [] : printed), ...still.slice(0, index)]) {
      const verb = collision(back, front);
      const fix = "Move or resize one of them.";
      if (verb) faults.push({ kind: "overlap", message: `${front.label} ${verb} ${back.label}.`, fix });
    }
    if (faults.length >= MAX_LISTED) break;
  }
  return faults;
}

function emptiness({ shapes, root, layout }: Slide): Fault[] {
  const content = shapes.filter((shape) => isDrawn(shape) && !isMarginal(shape));
  if (root.child("p:cSld", "p:bg", "p:bgPr", "a:blipFill") || content.some(({ role }) => role !== "title")) return [];
  const isDivider = /^(title|secHead)$/.test(layout?.xml.attributes.type ?? "");
  const awaitsContent = !isDivider && shapes.some(({ role = "" }) => /^(body|obj|chart|tbl|pic)$/.test(role));
  if (content.length > 0 && !awaitsContent) return [];
  const message =
    content.length > 0 ? "it has a title, and its content placeholder is empty." : "there is nothing on it.";
  return [{ kind: "empty-slide", message, fix: "Give it its content, or leave the slide out." }];
}

/** What a viewer would see to be wrong with a slide. */
export function layoutFindings({ width, height }: Deck, slide: Slide): Finding[] {
  const marks = slide.shapes.filter((shape) => shape.placed && isDrawn(shape)).map(markOf);
  const kinds = [
    emptiness(slide),
    marks.flatMap((mark) => offSlide(mark, { x: 0, y: 0, width, height })),
    marks.flatMap(overflow),
    overlaps(slide, marks),
  ];
  return kinds
    .flatMap((faults) => faults.slice(0, MAX_LISTED))
    .map((fault) => ({ ...fault, where: `slide ${slide.number}` }));
}
