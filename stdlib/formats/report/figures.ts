import { drawChart, liesSideways } from "../charts/draw.js";
import type { Drawing } from "../charts/shapes.js";
import type { ChartSpec } from "../charts/spec.js";
import { embeddable, openImage, requireDecodable } from "../image/open.js";
import { type Inputs, input } from "../inputs.js";
import { POINTS_PER_PIXEL } from "../units.js";
import type { AskedSize } from "./components.js";
import type { Spec } from "./schema.js";

/** In points. */
export interface Size {
  width: number;
  height: number;
}

export interface Picture extends Size {
  type: "png" | "jpg";
  bytes: Buffer;
}

/** Height over width: low enough for a chart to share a page with a table and some text. */
const CHART_ASPECT = 0.44;
const MIN_CHART_HEIGHT = 130;
/** The share of a page's height that a figure may take, which leaves room for its heading and caption. */
const TALLEST_FIGURE = 0.86;
/** Pixels along the longer side: over 300 to the inch on an A4 page. */
const KEPT_PIXELS = 4000;
/** An SVG is drawn at this many pixels to the point. */
const SVG_PIXELS = 4;

/** A chart laid out for the space inside the margins. Its sizes are in pixels. */
export function chartOf(block: AskedSize & { chart: ChartSpec }, room: Size, warnings: Set<string>): Drawing {
  const tallest = room.height * TALLEST_FIGURE;
  const width = Math.min(block.width ?? room.width, room.width);
  const pixels = (points: number): number => Math.floor(points / POINTS_PER_PIXEL);
  const usual = Math.max(width * CHART_ASPECT, MIN_CHART_HEIGHT);
  const height = block.height ?? (liesSideways(block.chart, pixels(width), pixels(tallest)) ? undefined : usual);
  const drawing = drawChart(block.chart, {
    width: pixels(width),
    height: height && pixels(Math.min(height, tallest)),
    maxHeight: pixels(tallest),
  });
  for (const note of drawing.notes) warnings.add(note);
  return drawing;
}

/** An image at the size asked for, in its own proportions, and never larger than the page allows. */
export async function pictureOf(
  block: AskedSize & { image: string },
  inputs: Inputs,
  room: Size,
  warnings: Set<string>,
): Promise<Picture> {
  const file = { path: block.image, bytes: input(inputs, block.image) };
  const opened = await openImage(file);
  const { width, height, metadata, notes } = opened;
  for (const note of notes) warnings.add(note);
  const asked = Math.min((block.width ?? Infinity) / width, (block.height ?? Infinity) / height);
  const most = Math.min(room.width / width, (room.height * TALLEST_FIGURE) / height);
  const scale = Math.min(asked === Infinity ? POINTS_PER_PIXEL : asked, most);
  const size = { width: width * scale, height: height * scale };
  const { format, orientation = 1, space } = metadata;
  // Encoding a JPEG again loses detail, so the original is used unless it must be turned or shrunk.
  if (format === "jpeg" && orientation === 1 && space !== "cmyk" && Math.max(width, height) <= KEPT_PIXELS) {
    await requireDecodable(file);
    return { ...size, type: "jpg", bytes: Buffer.from(file.bytes) };
  }
  const side = format === "svg" ? Math.ceil(SVG_PIXELS * Math.max(size.width, size.height)) : KEPT_PIXELS;
  return { ...size, type: format === "jpeg" ? "jpg" : "png", bytes: await embeddable(file, opened, side) };
}

/** The theme's logo, as large as fits in a box. */
export async function logoOf(
  { spec, warnings }: { spec: Spec; warnings: Set<string> },
  inputs: Inputs,
  box: Size,
): Promise<Picture | undefined> {
  const image = spec.theme?.logo;
  return image === undefined ? undefined : pictureOf({ image, ...box }, inputs, { ...box, height: Infinity }, warnings);
}
