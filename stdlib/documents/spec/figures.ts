import { drawChart } from "../../shared/charts/draw.js";
import type { Drawing } from "../../shared/charts/shapes.js";
import { loadSharp } from "../../shared/raster.js";
import type { Block } from "./schema.js";
import { POINTS_PER_PIXEL } from "./theme.js";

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

/** A chart laid out for the space inside the margins. Its sizes are in pixels. */
export function chartOf(block: Extract<Block, { chart: unknown }>, room: Size, warnings: Set<string>): Drawing {
  const tallest = room.height * TALLEST_FIGURE;
  const width = Math.min(block.width ?? room.width, room.width);
  const pixels = (points: number): number => Math.floor(points / POINTS_PER_PIXEL);
  const usual = Math.max(width * CHART_ASPECT, MIN_CHART_HEIGHT);
  const height = block.height ?? (block.chart.horizontal ? undefined : usual);
  const drawing = drawChart(block.chart, {
    width: pixels(width),
    height: height && pixels(Math.min(height, tallest)),
    maxHeight: pixels(tallest),
  });
  for (const note of drawing.notes) warnings.add(note);
  return drawing;
}

/** Upright, and in a form that both PDF and Word can hold. A JPEG that is already so keeps its bytes. */
async function decode(bytes: Uint8Array): Promise<Picture> {
  const image = (await loadSharp({ text: Buffer.from(bytes.subarray(0, 4096)).includes("<svg") }))(bytes);
  const { format, space, orientation = 1, autoOrient: size } = await image.metadata();
  const points = { width: size.width * POINTS_PER_PIXEL, height: size.height * POINTS_PER_PIXEL };
  const type = format === "jpeg" ? "jpg" : "png";
  const side = format === "svg" ? Math.min(KEPT_PIXELS, 3 * Math.max(size.width, size.height)) : KEPT_PIXELS;
  const upright = image.autoOrient().resize(side, side, { fit: "inside", withoutEnlargement: format !== "svg" });
  const encoded = await (type === "jpg" ? upright.jpeg({ quality: 90 }) : upright.png()).toBuffer();
  const ready = type === "jpg" && orientation === 1 && space !== "cmyk";
  return { ...points, type, bytes: ready ? Buffer.from(bytes) : encoded };
}

/** An image at the size asked for, in its own proportions, and never larger than the page allows. */
export async function pictureOf(
  { image, width, height }: Extract<Block, { image: unknown }>,
  bytes: Uint8Array,
  room: Size,
): Promise<Picture> {
  const picture = await decode(bytes).catch((cause: Error) => {
    const reason = cause.message.split("\n")[0];
    throw new Error(`${image} can't be read as an image (${reason}). Use a PNG, JPEG, WebP, GIF or SVG.`, { cause });
  });
  const asked = Math.min((width ?? Infinity) / picture.width, (height ?? Infinity) / picture.height);
  const most = Math.min(room.width / picture.width, (room.height * TALLEST_FIGURE) / picture.height);
  const scale = Math.min(asked === Infinity ? 1 : asked, most);
  return { ...picture, width: picture.width * scale, height: picture.height * scale };
}
