import type { Drawing, PathShape, TextShape } from "../../charts/shapes.js";
import type { Picture } from "../../report/figures.js";
import { FIGURE_SPACE, POINTS_PER_PIXEL } from "../../report/theme.js";
import type { Frame, Strip } from "./flow.js";
import type { Typesetter } from "./typesetter.js";

const SHARE_BEFORE_ANCHOR = { start: 0, middle: 0.5, end: 1 } as const;

function drawPath(doc: PDFKit.PDFDocument, { d, fill, stroke, strokeWidth = 1, opacity }: PathShape): void {
  if (opacity !== undefined) doc.opacity(opacity);
  if (fill && fill !== "none") doc.path(d).fill(fill);
  if (stroke) doc.lineWidth(strokeWidth).lineJoin("round").path(d).stroke(stroke);
}

function drawLabel(type: Typesetter, { text, x, y, size, fill, anchor, bold, rotate }: TextShape): void {
  const line = type.line(text, { bold });
  if (rotate) type.doc.rotate(rotate, { origin: [x, y] });
  type.draw(line, x - line.width * size * SHARE_BEFORE_ANCHOR[anchor], y, size, fill);
}

/** As outlines and real text, so that it stays sharp and can be searched. */
export function chart(type: Typesetter, { height, shapes }: Drawing, frame: Frame): Strip {
  const { doc } = type;
  const draw = (top: number): void => {
    doc.save().translate(frame.left, top).scale(POINTS_PER_PIXEL);
    for (const shape of shapes) {
      doc.save();
      if (shape.kind === "path") drawPath(doc, shape);
      else drawLabel(type, shape);
      doc.restore();
    }
    doc.restore();
  };
  return { height: height * POINTS_PER_PIXEL, ...FIGURE_SPACE, draw };
}

export function picture(doc: PDFKit.PDFDocument, { bytes, width, height }: Picture, frame: Frame): Strip {
  return { height, ...FIGURE_SPACE, draw: (top) => void doc.image(bytes, frame.left, top, { width, height }) };
}
