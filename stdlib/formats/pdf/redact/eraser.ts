// Rewrites only the operations that draw within the boxes. Every other byte of a content stream stays.
import { type PDFDict, type PDFDocument, PDFHexString, type PDFObject, PDFStream } from "@cantoo/pdf-lib";
import {
  type Box,
  boxArea,
  compose,
  grown,
  holdsCentre,
  intersection,
  type Matrix,
  transformed,
  union,
} from "../read/geometry.js";
import type { MatchedLine } from "../read/search.js";
import { dictAt, key, matrixOf, numbersAt, repacked, textAt, unpacked } from "../syntax/objects.js";
import { numericOperands, operationsIn, type StreamOperation, type StreamToken } from "../syntax/operations.js";
import { usedResources } from "../syntax/resources.js";
import type { Advances } from "./advances.js";
import { type PenState, SHOWING, type Spot, TextPen } from "./pen.js";
import { blanked, inlinePicture } from "./pictures.js";

/** A box to empty. With `glyphs`, text of another size or direction that only passes behind it, a watermark, stays. */
export type ErasedBox = Pick<MatchedLine, "box"> & Partial<MatchedLine>;

export interface DrawnStream {
  stream: string;
  resources: PDFDict | undefined;
}

interface StreamEdit {
  start: number;
  end: number;
  text: string;
}

const UNIT: Box = { left: 0, bottom: 0, right: 1, top: 1 };
const BUILDING = new Set(["m", "l", "c", "v", "y", "h", "re"]);
const PAINTING = new Set(["S", "s", "f", "F", "f*", "B", "B*", "b", "b*"]);
/** Deeper forms than this are a loop. */
const MAX_DEPTH = 32;
/** The keys under which marked content says what its glyphs stand for. */
const SPOKEN = ["ActualText", "Alt", "E"];

function hits({ box, glyphs }: ErasedBox, { x, y, size, direction }: Spot): boolean {
  if (!holdsCentre(box, { left: x, right: x, bottom: y, top: y })) return false;
  if (!glyphs) return true;
  return glyphs.some((glyph) => {
    // Vertical writing is upright glyphs on a turned line.
    const turn = Math.abs(glyph.direction - direction) % 90;
    const isOn =
      glyph.direction % 90 === 0 || holdsCentre(grown(glyph.box, 0.2 * size), { left: x, right: x, bottom: y, top: y });
    return isOn && Math.min(turn, 90 - turn) < 2 && size < 2 * glyph.size;
  });
}

function boundsOfFigure(figure: readonly StreamOperation[], matrix: Matrix): Box {
  const boxes = figure.flatMap((operation) => {
    const numbers = numericOperands(operation);
    const [left = 0, bottom = 0, width = 0, height = 0] = numbers;
    if (operation.operator === "re") return [{ left, bottom, right: left + width, top: bottom + height }];
    return numbers.flatMap((x, at) =>
      at % 2 ? [] : [{ left: x, right: x, bottom: numbers[at + 1] ?? 0, top: numbers[at + 1] ?? 0 }],
    );
  });
  return union(boxes.map((box) => transformed(box, matrix)));
}

function spokenIn({ operands }: StreamOperation): StreamToken[] {
  return operands.filter(({ kind }, at) => kind === "string" && SPOKEN.includes(operands[at - 1]?.text ?? ""));
}

export function tokenText({ text }: StreamToken): string {
  return PDFHexString.of(Buffer.from(text, "latin1").toString("hex")).decodeText();
}

/** Takes out of a page what is drawn within some boxes: glyphs, the pixels of pictures, and figures that lie inside. */
export class Eraser {
  private readonly doc: PDFDocument;
  private readonly targets: readonly ErasedBox[];
  private readonly advances: Advances;
  private readonly isSecret: (text: string) => boolean;

  constructor(
    doc: PDFDocument,
    targets: readonly ErasedBox[],
    advances: Advances,
    isSecret: (text: string) => boolean,
  ) {
    this.doc = doc;
    this.targets = targets;
    this.advances = advances;
    this.isSecret = isSecret;
  }

  /** A form as it is to be drawn here. It may be drawn elsewhere too, so it is copied and never changed. */
  async form(
    form: PDFStream,
    state: PenState,
    inherited: PDFDict | undefined,
    depth = 0,
  ): Promise<PDFStream | undefined> {
    const matrix = compose(matrixOf(numbersAt(form.dict, "Matrix")), state.matrix);
    const drawing = { stream: unpacked(form), resources: dictAt(form.dict, "Resources") ?? inherited };
    const erased = depth < MAX_DEPTH ? await this.erase(drawing, { ...state, matrix }, depth + 1) : undefined;
    if (!erased) return undefined;
    const copy = repacked(this.doc.context, erased.stream, form.dict);
    if (erased.resources) copy.dict.set(key("Resources"), erased.resources);
    const used = usedResources(copy);
    if (used) copy.dict.set(key("Resources"), used);
    return copy;
  }

  private async object(
    object: PDFObject | undefined,
    state: PenState,
    resources: PDFDict | undefined,
    depth: number,
  ): Promise<PDFStream | undefined> {
    if (!(object instanceof PDFStream)) return undefined;
    if (textAt(object.dict, "Subtype") !== "Image") return this.form(object, state, resources, depth);
    const place = transformed(UNIT, state.matrix);
    const boxes = this.targets.map(({ box }) => box).filter((box) => boxArea(intersection(box, place)) > 0);
    return boxes.length > 0 ? blanked(this.doc, object, state.matrix, boxes) : undefined;
  }

  /** The figures of a path that lie inside a box, such as letters in outlines or a signature. */
  private inside(path: readonly StreamOperation[], matrix: Matrix): StreamOperation[] {
    const figures: StreamOperation[][] = [];
    for (const operation of path) {
      if (operation.operator === "m" || operation.operator === "re" || figures.length === 0) figures.push([]);
      figures.at(-1)?.push(operation);
    }
    return figures
      .filter((figure) => {
        const { left, right, bottom, top } = boundsOfFigure(figure, matrix);
        return this.targets
          .map(({ box }) => grown(box, 1))
          .some((box) => left >= box.left && right <= box.right && bottom >= box.bottom && top <= box.top);
      })
      .flat();
  }

  /** Nothing, if it draws nothing within the boxes. */
  async erase({ stream, resources }: DrawnStream, state: PenState, depth = 0): Promise<DrawnStream | undefined> {
    const { context } = this.doc;
    const pen = new TextPen(state, resources, this.advances);
    const edits = new Map<number, StreamEdit>();
    const edit = ({ start, end }: Pick<StreamEdit, "start" | "end">, text: string): unknown =>
      edits.set(start, { start, end, text });
    const objects = dictAt(resources, "XObject")?.clone() ?? context.obj({});
    const spans: Array<{ spoken: StreamToken[]; isSecret: boolean }> = [];
    let path: StreamOperation[] = [];
    for (const operation of operationsIn(stream)) {
      const { operator, operands } = operation;
      if (BUILDING.has(operator)) {
        path.push(operation);
        continue;
      }
      const gone = PAINTING.has(operator) ? this.inside(path, pen.state.matrix) : [];
      for (const each of gone.length > 0 && gone.length === path.length ? [...gone, operation] : gone) edit(each, "");
      path = [];
      pen.follow(operation);
      if (operator === "BDC" || operator === "BMC") {
        const spoken = spokenIn(operation);
        const secret = spoken.filter((token) => this.isSecret(tokenText(token)));
        for (const token of secret) edit(token, "()");
        // Which of its glyphs stand for which of its words is not said, so they all go.
        spans.push({
          spoken,
          isSecret: secret.some((token) => operands[operands.indexOf(token) - 1]?.text === "ActualText"),
        });
      } else if (operator === "EMC") spans.pop();
      else if (SHOWING.has(operator)) {
        const shown = pen.show(
          operation,
          (spot) => spans.some(({ isSecret }) => isSecret) || this.targets.some((target) => hits(target, spot)),
        );
        if (shown === undefined) continue;
        edit(operation, shown);
        for (const token of spans.flatMap(({ spoken }) => spoken)) edit(token, "()");
      } else if (operator === "Do" || operator === "BI") {
        const object =
          operator === "BI"
            ? inlinePicture(this.doc, operation, stream, resources)
            : objects.lookup(key(operands[0]?.text ?? ""));
        const copy = await this.object(object, pen.state, resources, depth);
        if (!copy) continue;
        const name = objects.uniqueKey("Redacted");
        objects.set(name, context.register(copy));
        edit(operation, `${name} Do`);
      }
    }
    if (edits.size === 0) return undefined;
    const own = resources?.clone() ?? context.obj({});
    own.set(key("XObject"), objects);
    const ordered = [...edits.values()].sort((one, other) => one.start - other.start);
    const parts = ordered.map(({ start, text }, at) => `${stream.slice(ordered[at - 1]?.end ?? 0, start)} ${text} `);
    return { stream: parts.join("") + stream.slice(ordered.at(-1)?.end), resources: own };
  }
}
