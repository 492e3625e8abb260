import { fittedScale } from "../../image/fitted-scale.js";
import type { PdfFile, PdfPage } from "./document.js";
import { type Box, boxArea, compose, grown, type Matrix, transformed } from "./geometry.js";
import { shownMatrix } from "./objects.js";

/** Opaque RGBA, row by row: `sharp(data, { raw: { width, height, channels: 4 } })`. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

const WHITE = 0xffffffff;
/** FPDF_ANNOT and FPDF_REVERSE_BYTE_ORDER. */
const ANNOTATED_RGBA = 0x01 | 0x10;

/** Draws a page with its annotations and form fields. `scale` is pixels to the point, lowered to meet `maxWidth`. */
export function rasterise(pdf: PdfFile, page: number, zoom: { scale?: number; maxWidth?: number } = {}): Pixels {
  const { c, runtime } = pdf.engine;
  const { form } = pdf;
  return pdf.withPage(page, ({ handle, ...size }) => {
    const factor = fittedScale(size, zoom);
    const width = Math.max(1, Math.round(size.width * factor));
    const height = Math.max(1, Math.round(size.height * factor));
    const bitmap = c.FPDFBitmap_Create(width, height, 1);
    if (!bitmap) throw new RangeError(`there is no room to draw ${width} × ${height} pixels. Lower the scale.`);
    c.FORM_OnAfterLoadPage(handle, form);
    c.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    c.FPDF_RenderPageBitmap(bitmap, handle, 0, 0, width, height, 0, ANNOTATED_RGBA);
    c.FPDF_FFLDraw(form, bitmap, handle, 0, 0, width, height, 0, ANNOTATED_RGBA);
    c.FORM_OnBeforeClosePage(handle, form);
    const start = c.FPDFBitmap_GetBuffer(bitmap);
    const data = runtime.HEAPU8.slice(start, start + 4 * width * height);
    c.FPDFBitmap_Destroy(bitmap);
    return { width, height, data };
  });
}

/** Pixels to the point: enough for a full stop to show. A sketch of more pixels than this is coarser. */
const SKETCH = { scale: 2, pixels: 4_000_000 } as const;
/** In one channel, out of 255. */
const VISIBLE_CHANGE = 6;

/** A drawing of part of an open page, with its annotations, to compare with another of the same part. */
export class Sketch {
  private readonly data: Uint8Array;
  private readonly width: number;
  private readonly height: number;
  /** From the page's space to the pixels. */
  private readonly matrix: Matrix;

  constructor(page: PdfPage, part: Box) {
    const { c, runtime } = page.engine;
    const scale = Math.min(SKETCH.scale, Math.sqrt(SKETCH.pixels / boxArea(grown(part, 1))));
    const [wide, tall] = [Math.ceil(page.width * scale), Math.ceil(page.height * scale)];
    const whole = compose(shownMatrix(page), [wide / page.width, 0, 0, tall / page.height, 0, 0]);
    const { left, right, bottom, top } = transformed(part, whole);
    const [x, y] = [Math.floor(left), Math.floor(bottom)];
    [this.width, this.height] = [Math.ceil(right) - x + 1, Math.ceil(top) - y + 1];
    this.matrix = compose(whole, [1, 0, 0, 1, -x, -y]);
    const bitmap = c.FPDFBitmap_Create(this.width, this.height, 1);
    if (!bitmap) throw new RangeError(`there is no room to draw ${this.width} × ${this.height} pixels`);
    c.FPDFBitmap_FillRect(bitmap, 0, 0, this.width, this.height, WHITE);
    c.FPDF_RenderPageBitmap(bitmap, page.handle, -x, -y, wide, tall, 0, ANNOTATED_RGBA);
    const start = c.FPDFBitmap_GetBuffer(bitmap);
    this.data = runtime.HEAPU8.slice(start, start + 4 * this.width * this.height);
    c.FPDFBitmap_Destroy(bitmap);
  }

  /** Looks only at the middle of the box, since a neighbour's ink may reach its edge. */
  differs(other: Sketch, box: Box): boolean {
    const { left, right, bottom, top } = transformed(box, this.matrix);
    const [across, down] = [0.15 * (right - left), 0.15 * (top - bottom)];
    const [first, last] = [
      Math.max(0, Math.floor(left + across)),
      Math.min(this.width - 1, Math.floor(right - across)),
    ];
    for (let y = Math.max(0, Math.floor(bottom + down)); y <= Math.min(this.height - 1, top - down); y++) {
      for (let at = 4 * (y * this.width + first); at < 4 * (y * this.width + last + 1); at++) {
        if (Math.abs((this.data[at] as number) - (other.data[at] as number)) > VISIBLE_CHANGE) return true;
      }
    }
    return false;
  }
}
