import { stretchesOf, sumBy } from "../../../../src/support/lists.js";
import type { Drawing, PathShape, TextShape } from "../../charts/shapes.js";
import { inVisualOrder } from "../../fonts/direction.js";
import type { Face } from "../../fonts/faces.js";
import type { Picture } from "../../report/figures.js";
import type { PageFrame, Painter, Pen, StructureTag } from "../../report/layout/sheet.js";
import type { LinePiece, TextLine, Typesetter } from "../../report/layout/typesetter.js";
import { COLOURS } from "../../report/theme.js";
import { POINTS_PER_PIXEL } from "../../units.js";
import { EmbeddedFace } from "./embedding.js";
import type { ShapedRun } from "./shaping.js";
import type { TagTree } from "./tags.js";

const SHARE_BEFORE_ANCHOR = { start: 0, middle: 0.5, end: 1 } as const;
/** In ems above the baseline: a note's mark, and the rules through and under text. */
const RISE = { note: 0.36, struck: 0.3, link: -0.13 } as const;
const RULE_EMS = 0.055;
/** In ems: how far an imitated italic leans, and the outline that makes an imitated bold. */
const IMITATED = { slant: 0.2, outline: 0.035 } as const;
/** In points: the size of a leader's dots, and the step between them. */
const DOTS = { size: 0.9, step: 3.5 } as const;

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function faceOf({ shaped }: LinePiece): Face {
  return (shaped as ShapedRun).face;
}

function widthOf(pieces: readonly LinePiece[]): number {
  return sumBy(pieces, ({ width }) => width);
}

/** Draws on a PDF's current page. */
export class PdfPainter implements Painter {
  readonly doc: PDFKit.PDFDocument;
  private readonly type: Typesetter;
  private readonly tags: TagTree | undefined;
  private readonly linkColour: string;
  private readonly faces = new Map<Face, EmbeddedFace>();
  private readonly images = new WeakMap<Picture, unknown>();

  constructor(doc: PDFKit.PDFDocument, type: Typesetter, tags?: TagTree, linkColour: string = COLOURS.link) {
    [this.doc, this.type, this.tags, this.linkColour] = [doc, type, tags, linkColour];
  }

  private marked(tag: StructureTag | undefined, draw: () => void): void {
    if (this.tags) this.tags.mark(tag, draw);
    else draw();
  }

  /** Pieces of one face, from left to right. */
  private glyphs(runs: readonly ShapedRun[], { x, baseline, size, colour }: Pen): void {
    const { face, lacks } = runs[0] as ShapedRun;
    const embedded = this.faces.get(face) ?? new EmbeddedFace(this.doc, face);
    this.faces.set(face, embedded);
    const [{ kit }, { unitsPerEm }] = [embedded, face.font];
    this.doc.page.fonts[kit.id] ??= kit.ref();
    let [shown, start, pen, rise] = ["", 0, 0, 0];
    for (const cluster of runs.flatMap(({ clusters }) => clusters)) {
      for (const { hex, x: across, y, advance } of embedded.codesOf(cluster)) {
        if (y !== rise) shown += `>] TJ ${rounded((y * size) / unitsPerEm)} Ts [<`;
        if (start + across !== pen) shown += `> ${rounded(((pen - start - across) * 1000) / unitsPerEm)} <`;
        [shown, pen, rise] = [shown + hex, start + across + advance, y];
      }
      start += cluster.advance;
    }
    const place = `1 0 ${lacks.italic ? IMITATED.slant : 0} -1 ${rounded(x)} ${rounded(baseline)} Tm`;
    const text = `BT /${kit.id} ${rounded(size)} Tf ${place} [<${shown}>] TJ${rise ? " 0 Ts" : ""} ET`;
    if (!lacks.bold) this.doc.addContent(text);
    else
      this.doc
        .save()
        .strokeColor(colour)
        .lineWidth(IMITATED.outline * size)
        .addContent(`2 Tr ${text}`)
        .restore();
  }

  /** Pieces of one span, from left to right. */
  private span(pieces: readonly LinePiece[], { x, baseline, size, colour }: Pen): void {
    const { span, scale } = pieces[0] as LinePiece;
    const pen = {
      baseline: baseline - (span.note ? RISE.note * size : 0),
      size: size * scale,
      colour: span.link ? this.linkColour : colour,
    };
    this.doc.fillColor(pen.colour);
    let left = x;
    for (const group of stretchesOf(pieces, (last, piece) => faceOf(last) === faceOf(piece))) {
      const runs = group.map(({ shaped }) => shaped as ShapedRun);
      this.glyphs(runs, { ...pen, x: left });
      left += widthOf(group) * size;
    }
    for (const rule of ["struck", "link"] as const) {
      if (span[rule]) this.doc.rect(x, baseline - (RISE[rule] + RULE_EMS / 2) * size, left - x, RULE_EMS * size).fill();
    }
  }

  text({ pieces }: TextLine, pen: Pen): void {
    const { baseline, size } = pen;
    // An empty cell keeps its place in its row.
    this.tags?.elementOf(pen.tag?.type === "P" ? undefined : pen.tag);
    let { x } = pen;
    for (const stretch of stretchesOf(inVisualOrder(pieces), (last, { span }) => last.span.link === span.link)) {
      const [link, left] = [stretch[0]?.span.link, x];
      const tag = link && pen.tag ? { type: "Link", parent: pen.tag } : pen.tag;
      this.marked(tag, () => {
        for (const group of stretchesOf(stretch, (last, { span }) => last.span === span)) {
          this.span(group, { ...pen, x });
          x += widthOf(group) * size;
        }
      });
      if (link)
        this.link(
          { left, top: baseline - size, width: x - left, height: size * 1.3 },
          link,
          stretch[0]?.span.text ?? "",
          tag,
        );
    }
  }

  link({ left, top, width, height }: PageFrame, target: string, words: string, tag: StructureTag | undefined): void {
    const structParent = tag && this.tags?.elementOf(tag.type === "Link" ? tag : { type: "Link", parent: tag });
    // pdfkit writes a String object as text, and a plain string as a name.
    const options = { Contents: Object(words), structParent } as PDFKit.Mixins.AnnotationOption;
    if (target.startsWith("#")) this.doc.goTo(left, top, width, height, target.slice(1), options);
    else
      this.doc.link(
        left,
        top,
        width,
        height,
        target.replace(/[^!-~]+/g, (part) => encodeURI(part.toWellFormed())),
        options,
      );
  }

  box({ left, top, width, height }: PageFrame, colour: string): void {
    this.marked(undefined, () => this.doc.rect(left, top, width, height).fill(colour));
  }

  dots(from: number, to: number, baseline: number, colour: string): void {
    const start = Math.ceil(from / DOTS.step) * DOTS.step;
    if (start >= to) return;
    this.marked(undefined, () => {
      this.doc
        .save()
        .lineWidth(DOTS.size)
        .dash(DOTS.size, { space: DOTS.step - DOTS.size });
      this.doc
        .moveTo(start, baseline - DOTS.size / 2)
        .lineTo(to, baseline - DOTS.size / 2)
        .stroke(colour)
        .restore();
    });
  }

  /** A picture that is drawn again, as a logo is, is stored once. */
  picture(picture: Picture, left: number, top: number, tag?: StructureTag): void {
    const { bytes, width, height } = picture;
    const image =
      this.images.get(picture) ?? (this.doc as unknown as { openImage(bytes: Buffer): unknown }).openImage(bytes);
    this.images.set(picture, image);
    this.marked(tag, () => this.doc.image(image as Buffer, left, top, { width, height }));
  }

  private path({ d, fill, stroke, strokeWidth = 1, opacity }: PathShape): void {
    if (opacity !== undefined) this.doc.opacity(opacity);
    if (fill && fill !== "none") this.doc.path(d).fill(fill);
    if (stroke) this.doc.lineWidth(strokeWidth).lineJoin("round").path(d).stroke(stroke);
  }

  private label({ text, x, y, size, fill, anchor, bold, rotate }: TextShape): void {
    const line = this.type.line(text, { bold });
    if (rotate) this.doc.rotate(rotate, { origin: [x, y] });
    const pen = { x: x - line.width * size * SHARE_BEFORE_ANCHOR[anchor], baseline: y, size, colour: fill };
    if (line.pieces.length > 0) this.span(inVisualOrder(line.pieces), pen);
  }

  /** As outlines and real text, so that it stays sharp and can be searched. */
  chart({ shapes }: Drawing, left: number, top: number, tag: StructureTag): void {
    this.marked(tag, () => {
      this.doc.save().translate(left, top).scale(POINTS_PER_PIXEL);
      for (const shape of shapes) {
        this.doc.save();
        if (shape.kind === "path") this.path(shape);
        else this.label(shape);
        this.doc.restore();
      }
      this.doc.restore();
    });
  }
}
