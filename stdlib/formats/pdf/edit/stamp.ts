import { degrees, type PDFDocument, type PDFPage } from "@cantoo/pdf-lib";
import { paintPdf } from "../create/canvas.js";
import type { OwnFaces } from "../create/own-faces.js";

interface Stamp {
  text: string;
  position: "top-left" | "top-right" | "bottom-left" | "bottom-right" | "center";
  size?: number | undefined;
  opacity: number;
  /** Degrees anticlockwise. */
  rotate?: number | undefined;
}

/** From the page's edge, in points: outside a usual margin's footer. */
const INSET = { across: 24, down: 11 } as const;
const DEFAULT_SIZE = { corner: 10, center: 72 } as const;
/** The type size and line height of the drawing that is scaled onto each page. */
const DRAWN = { size: 100, leading: 125, baseline: 98 } as const;

/** The text alone, on a page of its own size. */
async function drawing({ text, opacity }: Stamp, bold: boolean, faces?: OwnFaces): Promise<Uint8Array> {
  return paintPdf(faces, (painter, type) => {
    const lines = type.wrap(type.words([{ text }], { bold }), Infinity);
    const width = DRAWN.size * lines.reduce((most, line) => Math.max(most, line.width), 0.1);
    painter.doc.addPage({ size: [width, lines.length * DRAWN.leading], margin: 0 }).opacity(opacity);
    for (const [row, line] of lines.entries()) {
      const [x, baseline] = [(width - line.width * DRAWN.size) / 2, row * DRAWN.leading + DRAWN.baseline];
      painter.text(line, { x, baseline, size: DRAWN.size, colour: "black" });
    }
  });
}

function turned(x: number, y: number, angle: number): [x: number, y: number] {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** The sides of the upright box around a turned one. */
function extent(width: number, height: number, angle: number): [width: number, height: number] {
  const [along, up] = [turned(width, 0, angle), turned(0, height, angle)];
  return [Math.abs(along[0]) + Math.abs(up[0]), Math.abs(along[1]) + Math.abs(up[1])];
}

/** Stamps pages as they are shown, so upright on a rotated page. Text too large for a page is made to fit. */
export async function stampPages(doc: PDFDocument, pages: PDFPage[], stamp: Stamp, faces?: OwnFaces): Promise<void> {
  const centred = stamp.position === "center";
  const { position, rotate = centred ? 45 : 0, size = DEFAULT_SIZE[centred ? "center" : "corner"] } = stamp;
  const [form] = await doc.embedPdf(await drawing(stamp, centred, faces));
  if (!form) return;
  const [wide, tall] = extent(form.width, form.height, rotate);
  for (const page of pages) {
    const [box, { angle }] = [page.getCropBox(), page.getRotation()];
    const [pageWidth, pageHeight] = extent(box.width, box.height, angle);
    const [across, down] = [pageWidth - 2 * INSET.across, pageHeight - 2 * INSET.down];
    const scale = Math.min(size / DRAWN.size, Math.abs(across) / wide, Math.abs(down) / tall);
    const right = centred ? 0 : ((position.endsWith("right") ? 1 : -1) * (across - wide * scale)) / 2;
    const up = centred ? 0 : ((position.startsWith("top") ? 1 : -1) * (down - tall * scale)) / 2;
    const centre = turned(right, up, angle);
    const half = turned((form.width * scale) / 2, (form.height * scale) / 2, angle + rotate);
    page.drawPage(form, {
      x: box.x + box.width / 2 + centre[0] - half[0],
      y: box.y + box.height / 2 + centre[1] - half[1],
      xScale: scale,
      yScale: scale,
      rotate: degrees(angle + rotate),
    });
  }
}
