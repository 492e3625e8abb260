import { fittedScale } from "../formats/image/fitted-scale.js";
import { imageKind } from "../formats/image/kind.js";
import { decoding, openImage, type TreeFile } from "../formats/image/open.js";
import { loadSharp } from "../formats/image/raster.js";
import { type PdfFile, withPdf } from "../formats/pdf/read/document.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import { rasterise } from "../formats/pdf/read/raster.js";
import { type PageText, pageText } from "../formats/pdf/read/text.js";
import { type Grey, greyOf } from "./grey.js";
import type { OcrSettings } from "./settings.js";

/** A PDF or an image, as pages. */
export interface ScanSource {
  format: "pdf" | "image";
  pageCount: number;
  /** What the page says without OCR. */
  layer(page: number): Pick<PageText, "text" | "kind">;
  draw(page: number, scale: number | undefined): Promise<Grey>;
}

/** A screen's text is too small to read, so an image is enlarged towards this longer side, by at most `MAX_ZOOM`. */
const READABLE_SIDE = 2400;
const MAX_ZOOM = 3;

function pdfSource(pdf: PdfFile, settings: OcrSettings): ScanSource {
  return {
    format: "pdf",
    pageCount: pdf.pageCount,
    layer: (page) => pageText(pdf, page),
    async draw(page, scale = settings.scale): Promise<Grey> {
      const { data, ...size } = rasterise(pdf, page, { scale, maxWidth: settings.maxWidth });
      return greyOf((await loadSharp())(data, { raw: { ...size, channels: 4 } }));
    },
  };
}

/** Only a TIFF's frames are pages, as from a fax or a scanner. */
async function imageSource(file: TreeFile, { maxWidth }: OcrSettings): Promise<ScanSource> {
  const { metadata } = await openImage(file);
  return {
    format: "image",
    pageCount: metadata.format === "tiff" ? (metadata.pages ?? 1) : 1,
    layer: () => ({ text: "", kind: "scanned" }),
    async draw(page, scale): Promise<Grey> {
      const { image, width, height } = await openImage(file, { page: page - 1 });
      const longer = Math.max(width, height);
      const wanted = scale ?? Math.min(MAX_ZOOM, Math.max(1, READABLE_SIDE / longer));
      const zoom = fittedScale({ width, height }, { scale: wanted, maxWidth });
      return decoding(file, greyOf(image.resize(Math.ceil(width * zoom), Math.ceil(height * zoom), { fit: "fill" })));
    },
  };
}

export async function withSource<Result>(
  file: TreeFile,
  settings: OcrSettings,
  use: (source: ScanSource) => Result | Promise<Result>,
): Promise<Result> {
  const { bytes, path } = file;
  if (imageKind(bytes) || bytes.length === 0) return use(await imageSource(file, settings));
  if (isPdf(bytes)) return withPdf(bytes, path, (pdf) => use(pdfSource(pdf, settings)));
  throw new Error(`${path} is neither a PDF nor an image. Use the describe tool to see what it is.`);
}
