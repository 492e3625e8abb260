/** In a page's own space, where y grows upward. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** `inner`, then `outer`. */
export function compose([a, b, c, d, e, f]: Matrix, [A, B, C, D, E, F]: Matrix): Matrix {
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
}

export function inverse([a, b, c, d, e, f]: Matrix): Matrix {
  const scale = a * d - b * c;
  return [d / scale, -b / scale, -c / scale, a / scale, (c * f - d * e) / scale, (b * e - a * f) / scale];
}

/** The box around another, once that is moved. */
export function transformed({ left, bottom, right, top }: Box, [a, b, c, d, e, f]: Matrix): Box {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * bottom, c * top) + e,
    right: Math.max(a * left, a * right) + Math.max(c * bottom, c * top) + e,
    bottom: Math.min(b * left, b * right) + Math.min(d * bottom, d * top) + f,
    top: Math.max(b * left, b * right) + Math.max(d * bottom, d * top) + f,
  };
}

/** Its sides cross if the two don't meet. */
export function intersection(one: Box, other: Box): Box {
  return {
    left: Math.max(one.left, other.left),
    bottom: Math.max(one.bottom, other.bottom),
    right: Math.min(one.right, other.right),
    top: Math.min(one.top, other.top),
  };
}

export function boxArea({ left, bottom, right, top }: Box): number {
  return Math.max(0, right - left) * Math.max(0, top - bottom);
}

export function holdsCentre(outer: Box, { left, bottom, right, top }: Box): boolean {
  const x = (left + right) / 2;
  const y = (bottom + top) / 2;
  return x >= outer.left && x <= outer.right && y >= outer.bottom && y <= outer.top;
}

export function union(boxes: readonly Box[]): Box {
  const around = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  for (const { left, bottom, right, top } of boxes) {
    around.left = Math.min(around.left, left);
    around.bottom = Math.min(around.bottom, bottom);
    around.right = Math.max(around.right, right);
    around.top = Math.max(around.top, top);
  }
  return around;
}

export function grown({ left, bottom, right, top }: Box, by: number): Box {
  return { left: left - by, bottom: bottom - by, right: right + by, top: top + by };
}

export function meets(one: Box, other: Box): boolean {
  return one.left <= other.right && other.left <= one.right && one.bottom <= other.top && other.bottom <= one.top;
}

/** In points: about a line of text. */
const STRIP = 12;
/** Strips this far from the origin are one, so that an absurd box costs no more than a page. */
const LAST_STRIP = 1200;

/** Finds the things that meet a box, by keeping them in level strips. */
export class BoxIndex<Item extends { box: Box }> {
  private readonly strips = new Map<number, Item[]>();

  constructor(items: readonly Item[]) {
    for (const item of items) {
      for (let at = stripOf(item.box.bottom), last = stripOf(item.box.top); at <= last; at++) {
        if (!this.strips.get(at)?.push(item)) this.strips.set(at, [item]);
      }
    }
  }

  meeting(box: Box): Item[] {
    const found: Item[] = [];
    for (let first = stripOf(box.bottom), at = first, last = stripOf(box.top); at <= last; at++) {
      for (const item of this.strips.get(at) ?? []) {
        if (meets(item.box, box) && at === Math.max(first, stripOf(item.box.bottom))) found.push(item);
      }
    }
    return found;
  }
}

function stripOf(y: number): number {
  return Math.max(-LAST_STRIP, Math.min(LAST_STRIP, Math.floor(y / STRIP)));
}

/** Turns the page so that text in this direction reads from left to right, with y growing downward. */
export function readingMatrix(direction: number): Matrix {
  const [cos, sin] = [Math.cos((direction * Math.PI) / 180), Math.sin((direction * Math.PI) / 180)];
  return [cos, sin, sin, -cos, 0, 0];
}
