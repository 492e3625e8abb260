import { EMU_PER_POINT } from "../../units.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";

/** In points. */
export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A frame, turned clockwise about its centre by so many degrees. */
export interface ShapePlacement {
  frame: Frame;
  rotation: number;
}

const UNITS_PER_DEGREE = 60_000;

/** A length in EMU, as points. */
export function points(length: string | undefined, fallback = 0): number {
  return length === undefined ? fallback : Number(length) / EMU_PER_POINT || 0;
}

export function isOff(flag: string | undefined): boolean {
  return flag === "0" || flag === "false";
}

function frameOf(transform: XmlElement | undefined, offset: string, extent: string): Frame {
  const { x, y } = transform?.child(offset)?.attributes ?? {};
  const { cx, cy } = transform?.child(extent)?.attributes ?? {};
  return { x: points(x), y: points(y), width: points(cx), height: points(cy) };
}

export function placementOf(transform: XmlElement | undefined): ShapePlacement {
  const rotation = Number(transform?.attributes.rot) / UNITS_PER_DEGREE || 0;
  return { frame: frameOf(transform, "a:off", "a:ext"), rotation };
}

export function frameArea({ width, height }: Frame): number {
  return width * height;
}

/** `frame`, moved to where its centre goes when `pivot` is turned. */
export function swung(frame: Frame, { frame: pivot, rotation }: ShapePlacement): Frame {
  if (rotation === 0) return frame;
  const [sin, cos] = [Math.sin((rotation * Math.PI) / 180), Math.cos((rotation * Math.PI) / 180)];
  const across = frame.x + frame.width / 2 - (pivot.x + pivot.width / 2);
  const down = frame.y + frame.height / 2 - (pivot.y + pivot.height / 2);
  return { ...frame, x: frame.x + across * (cos - 1) - down * sin, y: frame.y + across * sin + down * (cos - 1) };
}

/** The upright frame around a turned one. */
export function boundsOf({ frame, rotation }: ShapePlacement): Frame {
  const [sin, cos] = [Math.sin, Math.cos].map((ratio) => Math.abs(ratio((rotation * Math.PI) / 180))) as [
    number,
    number,
  ];
  const [width, height] = [frame.width * cos + frame.height * sin, frame.width * sin + frame.height * cos];
  return { x: frame.x + (frame.width - width) / 2, y: frame.y + (frame.height - height) / 2, width, height };
}

/** From a group's own coordinates to its parent's. */
export function outOfGroup({ frame, rotation }: ShapePlacement, transform: XmlElement | undefined): ShapePlacement {
  const group = placementOf(transform);
  const [outer, inner] = [group.frame, frameOf(transform, "a:chOff", "a:chExt")];
  const [across, down] = [inner.width ? outer.width / inner.width : 1, inner.height ? outer.height / inner.height : 1];
  const [width, height] = [frame.width * across, frame.height * down];
  const [left, top] = [(frame.x - inner.x) * across, (frame.y - inner.y) * down];
  const x = outer.x + (isTrue(transform?.attributes.flipH) ? outer.width - left - width : left);
  const y = outer.y + (isTrue(transform?.attributes.flipV) ? outer.height - top - height : top);
  return { frame: swung({ x, y, width, height }, group), rotation: rotation + group.rotation };
}
