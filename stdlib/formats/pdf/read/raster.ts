import type { PdfFile } from "./document.js";

/** Opaque RGBA, row by row: `sharp(data, { raw: { width, height, channels: 4 } })`. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** 160 MB of pixels: an A4 page at 600 to the inch. A larger page is drawn at the scale that fits. */
const MAX_PIXELS = 40_000_000;
const MAX_SIDE = 30_000;
const WHITE = 0xffffffff;
/** FPDF_ANNOT and FPDF_REVERSE_BYTE_ORDER. */
const ANNOTATED_RGBA = 0x01 | 0x10;

/** Draws a page with its annotations and form fields. `scale` is pixels to the point, lowered to meet `maxWidth`. */
export function rasterise(pdf: PdfFile, page: number, { scale = 1, maxWidth = MAX_SIDE } = {}): Pixels {
  const { c, runtime } = pdf.engine;
  const info = c.PDFiumExt_OpenFormFillInfo();
  const form = c.PDFiumExt_InitFormFillEnvironment(pdf.handle, info);
  try {
    return pdf.withPage(page, ({ handle, ...size }) => {
      const longest = Math.max(size.width, size.height);
      const most = Math.min(Math.sqrt(MAX_PIXELS / (size.width * size.height)), MAX_SIDE / longest);
      const factor = Math.min(scale, maxWidth / size.width, most);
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
  } finally {
    c.PDFiumExt_ExitFormFillEnvironment(form);
    c.PDFiumExt_CloseFormFillInfo(info);
  }
}
