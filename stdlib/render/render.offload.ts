import { imageKind } from "../formats/image/kind.js";
import { decoding, openImage, requireSize, type TreeFile } from "../formats/image/open.js";
import { loadSharp } from "../formats/image/raster.js";
import type { OoxmlFormat } from "./ooxml/protocol.js";
import { drawPages, type Rendered, type Request } from "./pages.js";

export { officeToPdf } from "./office/convert.js";

export async function renderOoxml(file: TreeFile, request: Request, format: OoxmlFormat): Promise<Rendered> {
  return (await import("./ooxml/draw.js")).drawOoxml(file, request, format);
}

/** Some 25 full pages. The viewer's time and memory grow with each page that it passes, far faster than a converter's. */
const LONG_TEXT = 75_000;

export async function isLongWordFile({ path, bytes }: TreeFile): Promise<boolean> {
  const { Package } = await import("../formats/opc/package.js");
  let length = 0;
  for (const [xml] of Package.open(bytes, path).main.pieces("</w:p>")) {
    length += xml.replace(/<[^<>]*>\s*/g, "").length;
    if (length > LONG_TEXT) return true;
  }
  return false;
}

export async function renderPdf({ path, bytes }: TreeFile, request: Request): Promise<Rendered> {
  const [{ withPdf }, { rasterise }, sharp] = await Promise.all([
    import("../formats/pdf/read/document.js"),
    import("../formats/pdf/read/raster.js"),
    loadSharp(),
  ]);
  return withPdf(bytes, path, (pdf) =>
    drawPages(path, pdf.pageCount, request, (page) => {
      const { data, width, height } = rasterise(pdf, page, request);
      return sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha();
    }),
  );
}

/** The pages of a TIFF and the frames of an animation count as pages. Transparency is shown as white. */
export async function renderImage(file: TreeFile, request: Request): Promise<Rendered> {
  const { metadata, notes } = await openImage(file);
  const scale = imageKind(file.bytes) === "svg" ? request.scale : Math.min(1, request.scale);
  const drawing = drawPages(file.path, metadata.pages ?? 1, request, async (page) => {
    const opened = await openImage(file, { page: page - 1 });
    const width = Math.max(1, Math.min(request.maxWidth, Math.round(opened.width * scale)));
    requireSize("the page", width, (opened.height * width) / opened.width);
    return opened.image.resize({ width }).flatten({ background: "white" });
  });
  const rendered = await decoding(file, drawing);
  return { ...rendered, notes: [...notes, ...rendered.notes] };
}
