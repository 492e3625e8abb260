import { wrapped } from "../../formats/charts/text.js";
import { damaged } from "../../formats/damage.js";
import { FONT_FAMILY } from "../../formats/fonts/files.js";
import { openImage, requireSize, type TreeFile } from "../../formats/image/open.js";
import { loadSharp } from "../../formats/image/raster.js";
import type { Part } from "../../formats/opc/package.js";
import { Deck, type Slide } from "../../formats/pptx/read/deck.js";
import type { Frame } from "../../formats/pptx/read/geometry.js";
import { escapeXml } from "../../formats/xml/escape.js";
import { drawPages, type Rendered, type Request } from "../pages.js";
import { backgroundOf, type Item, itemsOf } from "./slide.js";

const NOTE =
  "These are sketches: positions and text are the slide's, but fonts, line breaks, outlines and charts are not.";
/** PowerPoint's default margins inside a text box. */
const INSET = { x: 7.2, y: 3.6 };
const LINE_SPACING = 1.2;
/** Our font is wider than the usual ones on slides, and would seem to overflow where they don't. */
const NARROWING = 0.88;
/** More of a paragraph than a slide can show. */
const SHOWN = { lines: 100, characters: 10_000 };
const PICTURE_PIXELS = 1000;

function box({ x, y, width, height }: Frame): string {
  return `x="${x}" y="${y}" width="${Math.max(width, 0.5)}" height="${Math.max(height, 0.5)}"`;
}

function textOf({ paragraphs, anchor, x, y, width, height }: Item): string[] {
  const lines = paragraphs.flatMap(({ text, ...style }) =>
    text
      .slice(0, SHOWN.characters)
      .split("\n")
      .flatMap(
        (line) =>
          wrapped(line, Math.max(width - 2 * INSET.x, 4 * style.size), SHOWN.lines, style.size * NARROWING).lines,
      )
      .map((line) => ({ line, ...style })),
  );
  const spare = height - lines.reduce((sum, { size }) => sum + size * LINE_SPACING, 0);
  let top = y + (anchor === "ctr" ? spare / 2 : anchor === "b" ? spare - INSET.y : INSET.y);
  return lines.map(({ line, size, bold, colour, align }) => {
    const [side, at] =
      align === "ctr" ? ["middle", width / 2] : align === "r" ? ["end", width - INSET.x] : ["start", INSET.x];
    const font = `font-size="${size * NARROWING}" font-weight="${bold ? "bold" : "normal"}" fill="${colour}"`;
    top += size * LINE_SPACING;
    return `<text x="${x + at}" y="${top - 0.28 * size}" text-anchor="${side}" ${font}>${escapeXml(line)}</text>`;
  });
}

/** A picture that can't be read, such as a Windows metafile, is a grey box. */
async function pictureOf(item: Item, part: Part): Promise<string> {
  try {
    const { image } = await openImage({ path: part.name, bytes: part.bytes() });
    const png = await image
      .resize(PICTURE_PIXELS, PICTURE_PIXELS, { fit: "inside", withoutEnlargement: true })
      .png()
      .toBuffer();
    return `<image ${box(item)} preserveAspectRatio="none" href="data:image/png;base64,${png.toString("base64")}"/>`;
  } catch {
    return `<rect ${box(item)} fill="${item.fill}"/>`;
  }
}

async function elementsOf(slide: Slide): Promise<string> {
  const elements = [`<rect width="100%" height="100%" fill="${backgroundOf(slide)}"/>`];
  for (const item of itemsOf(slide)) {
    const outline = item.outlined ? 'stroke="#8c96a5" stroke-width="0.5" stroke-dasharray="3 2"' : "";
    if (item.picture !== undefined) elements.push(await pictureOf(item, item.picture));
    else elements.push(`<rect ${box(item)} fill="${item.fill ?? "none"}" ${outline}/>`, textOf(item).join(""));
  }
  return elements.join("");
}

/** Slides as boxes, text and pictures, for a host with no LibreOffice. */
export async function renderSchematic({ path, bytes }: TreeFile, request: Request): Promise<Rendered> {
  const deck = Deck.open(bytes, path);
  const { parts: slides, width, height } = deck;
  if (slides.length === 0 || !(width > 0 && height > 0)) throw damaged(path, "it has no slides, or they have no size");
  const scale = Math.min(request.scale, request.maxWidth / width);
  requireSize("the page", width * scale, height * scale);
  const size = `width="${Math.ceil(width * scale)}" height="${Math.ceil(height * scale)}" viewBox="0 0 ${width} ${height}"`;
  const sharp = await loadSharp({ text: true });
  const rendered = await drawPages(path, slides.length, request, async (page) => {
    const elements = await elementsOf(deck.slide(page));
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONT_FAMILY}">${elements}</svg>`;
    return sharp(Buffer.from(svg), { unlimited: true }).flatten({ background: "white" });
  });
  return { ...rendered, notes: [NOTE, ...rendered.notes] };
}
