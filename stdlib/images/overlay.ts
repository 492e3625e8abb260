import type { OverlayOptions, Sharp } from "sharp";
import { FONT_FAMILY } from "../formats/fonts/files.js";
import { imageKind } from "../formats/image/kind.js";
import { decoding, type OpenImage, openImage, requireSize, type TreeFile } from "../formats/image/open.js";
import { loadSharp, requireGlyphs } from "../formats/image/raster.js";
import { escapeXml } from "../formats/xml/escape.js";
import type { ImageCall } from "./arguments.js";
import { encodeImage, imageFormatFor, type WrittenImage } from "./encode.js";

interface Layer {
  input: Buffer;
  raw: { width: number; height: number; channels: 1 | 2 | 3 | 4 };
}

interface Placement {
  gravity?: string | undefined;
  left?: number | undefined;
  top?: number | undefined;
}

/** Between the cells of a contact sheet, as a share of their size. */
const GUTTER = 0.04;
/** By default, this many lines of text would fill the image's shorter side. */
const LINES_TO_A_SIDE = 18;
const OUTLINE_SHARE = 1 / 18;

async function pixelsOf(image: Sharp): Promise<Layer> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { input: data, raw: { width: info.width, height: info.height, channels: info.channels } };
}

async function layerOf(image: Sharp, opacity = 1): Promise<Layer> {
  const layer = await pixelsOf(image.toColourspace("srgb").ensureAlpha());
  const { input } = layer;
  if (opacity < 1) for (let at = 3; at < input.length; at += 4) input[at] = Math.round((input[at] as number) * opacity);
  return layer;
}

/** A coordinate that is given wins; the other follows the gravity, or is at the edge. */
function placed(layer: Layer, base: OpenImage, { gravity, left, top }: Placement, padding = 0): OverlayOptions {
  const side = gravity ?? (left === undefined && top === undefined ? "centre" : "northwest");
  const along = (spare: number, near: string, far: string): number => {
    const inset = Math.min(padding, spare / 2);
    return Math.round(side.includes(near) ? inset : side.includes(far) ? spare - inset : spare / 2);
  };
  return {
    ...layer,
    left: left ?? along(base.width - layer.raw.width, "west", "east"),
    top: top ?? along(base.height - layer.raw.height, "north", "south"),
  };
}

async function overlaid(
  file: TreeFile,
  base: OpenImage,
  layers: OverlayOptions[],
  output: string,
): Promise<WrittenImage> {
  const image = base.image.toColourspace("srgb").composite(layers);
  const bytes = await decoding(
    file,
    encodeImage(base.metadata.hasAlpha ? image : image.removeAlpha(), imageFormatFor(output)),
  );
  const { pages = 1 } = base.metadata;
  return { bytes, notes: [...base.notes, ...(pages > 1 ? [`${output} has only the first of ${pages} frames.`] : [])] };
}

export async function composite(
  [file, ...files]: [TreeFile, ...TreeFile[]],
  call: ImageCall<"composite">,
): Promise<WrittenImage> {
  const base = await openImage(file);
  const layers: OverlayOptions[] = [];
  for (const [index, placement] of call.layers.entries()) {
    const source = files[index] as TreeFile;
    const { image, width, height, notes } = await openImage(source);
    if (width > base.width || height > base.height) {
      throw new RangeError(
        `${source.path} is ${width} × ${height}, which doesn't fit on ${file.path} (${base.width} × ${base.height}). Resize it first.`,
      );
    }
    base.notes.push(...notes);
    layers.push(placed(await decoding(source, layerOf(image, placement.opacity)), base, placement));
  }
  return overlaid(file, base, layers, call.output);
}

export async function contactSheet(
  files: TreeFile[],
  { output, options }: ImageCall<"contactSheet">,
): Promise<WrittenImage> {
  const { cell, background, columns = Math.ceil(Math.sqrt(files.length)) } = options;
  const format = imageFormatFor(output);
  const gutter = Math.ceil(cell * GUTTER);
  const span = (cells: number): number => gutter + cells * (cell + gutter);
  const [width, height] = [span(Math.min(columns, files.length)), span(Math.ceil(files.length / columns))];
  requireSize("the sheet", width, height);
  const layers: OverlayOptions[] = [];
  const notes: string[] = [];
  for (const [index, file] of files.entries()) {
    const opened = await openImage(file);
    const withoutEnlargement = imageKind(file.bytes) !== "svg";
    const fitted = opened.image.resize(cell, cell, { fit: "contain", background: "transparent", withoutEnlargement });
    const corner = { left: span(index % columns), top: span(Math.floor(index / columns)) };
    layers.push({ ...(await decoding(file, layerOf(fitted))), ...corner });
    notes.push(...opened.notes);
  }
  const sheet = (await loadSharp())({ create: { width, height, channels: 4, background } });
  return { bytes: await encodeImage(sheet.composite(layers), format), notes };
}

/** Text in its colours on a clear ground, wrapped to `width`. */
async function lettering(options: ImageCall<"text">["options"], size: number, width: number): Promise<Layer> {
  const { text, font, weight, gravity, left, outline, opacity, colour = options.color ?? "white" } = options;
  const sharp = await loadSharp({ text: true });
  await requireGlyphs(text);
  const edge = outline && outline !== "none" ? Math.max(1, size * OUTLINE_SHARE) : 0;
  const margin = Math.ceil(1.5 * edge);
  const align = left !== undefined || gravity.includes("west") ? "left" : gravity.includes("east") ? "right" : "centre";
  const description = `${font ? `${font},` : ""}${FONT_FAMILY}, ${weight} ${size}px`;
  const setting = { font: description, align, width: Math.max(1, width - 2 * margin), wrap: "word-char" } as const;
  const around = { top: margin, bottom: margin, left: margin, right: margin, background: "black" };
  const { input, raw } = await pixelsOf(
    sharp({ text: { text: escapeXml(text), ...setting } })
      .extend(around)
      .extractChannel(0),
  );
  const painted = (background: string, mask: Buffer): Sharp =>
    sharp({ create: { ...raw, channels: 3, background } }).joinChannel(mask, { raw });
  if (edge === 0) return layerOf(painted(colour, input), opacity);
  // A blur, made steep, spreads the letters evenly all round.
  const spread = await pixelsOf(
    sharp(input, { raw })
      .blur({ sigma: 0.7 * edge, precision: "float", minAmplitude: 0.01 })
      .linear(10, -30)
      .extractChannel(0),
  );
  const under = await layerOf(painted(outline === true ? "black" : String(outline), spread.input));
  return layerOf(sharp(under.input, { raw: under.raw }).composite([await layerOf(painted(colour, input))]), opacity);
}

export async function text([file]: [TreeFile], { output, options }: ImageCall<"text">): Promise<WrittenImage> {
  const base = await openImage(file);
  const { padding, left, top = 0, size = Math.max(12, Math.min(base.width, base.height) / LINES_TO_A_SIDE) } = options;
  const room = base.width - (left ?? padding) - padding;
  const tooMuch = `the text doesn't fit on ${file.path} (${base.width} × ${base.height}) at size ${Math.round(size)}. Use a smaller size or padding, or less text.`;
  // No letter is narrower than a fifth of its size, so this spares drawing what is far too large.
  if (room < size / 2 || (options.text.length * size * size) / 5 > room * base.height) throw new RangeError(tooMuch);
  const layer = await lettering(options, size, room);
  if (layer.raw.width > base.width || top + layer.raw.height > base.height) throw new RangeError(tooMuch);
  return overlaid(file, base, [placed(layer, base, options, padding)], output);
}
