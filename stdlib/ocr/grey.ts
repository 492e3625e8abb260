import type { Sharp } from "sharp";
import { loadSharp } from "../formats/image/raster.js";

/** One byte a pixel, row by row. 0 is black. */
export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

const MARGIN = 12;

export async function greyOf(image: Sharp): Promise<Grey> {
  const flat = image.flatten({ background: "white" }).toColourspace("b-w");
  const { data, info } = await flat.raw({ depth: "uchar" }).toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export async function imageOf({ width, height, data }: Grey): Promise<Sharp> {
  return (await loadSharp())(data, { raw: { width, height, channels: 1 } });
}

/** Clockwise. */
export async function turnedClockwise(page: Grey, degrees: number): Promise<Grey> {
  return degrees === 0 ? page : greyOf((await imageOf(page)).rotate(degrees, { background: "white" }));
}

/** With white around it, since a word that touches the edge is missed. */
export function withMargin(image: Sharp): Promise<Grey> {
  return greyOf(image.extend({ top: MARGIN, left: MARGIN, bottom: MARGIN, right: MARGIN, background: "white" }));
}
