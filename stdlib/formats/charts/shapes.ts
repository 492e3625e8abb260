/** An outline in SVG path syntax, which pdfkit's `doc.path` also reads. */
export interface PathShape {
  kind: "path";
  d: string;
  fill?: string;
  stroke?: string;
  strokeWidth?: number;
  opacity?: number;
}

/** One line of text. `x` and `y` are the point of its baseline that `anchor` names. */
export interface TextShape {
  kind: "text";
  text: string;
  x: number;
  y: number;
  size: number;
  fill: string;
  anchor: "start" | "middle" | "end";
  bold?: boolean;
  /** Degrees clockwise, about that point. */
  rotate?: number;
}

export type ChartShape = PathShape | TextShape;

/** Shapes in painting order, in CSS pixels from the top left. */
export interface Drawing {
  width: number;
  height: number;
  shapes: ChartShape[];
  /** What had to be cut or merged to fit, for the model. */
  notes: string[];
}

export interface ChartBox {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Point = readonly [x: number, y: number];

export function round(value: number): number {
  return Math.round(value * 100) / 100;
}

export function polyline(points: readonly Point[]): string {
  return points.map(([x, y], index) => `${index ? "L" : "M"}${round(x)} ${round(y)}`).join("");
}

export function rectanglePath([x1, y1]: Point, [x2, y2]: Point): string {
  return `M${round(x1)} ${round(y1)}H${round(x2)}V${round(y2)}H${round(x1)}Z`;
}

export function circle([x, y]: Point, radius: number): string {
  const half = (across: number): string => `a${round(radius)} ${round(radius)} 0 1 0 ${2 * round(across)} 0`;
  return `M${round(x - radius)} ${round(y)}${half(radius)}${half(-radius)}Z`;
}

export function rule(from: Point, to: Point, stroke: string): PathShape {
  return { kind: "path", d: polyline([from, to]), stroke, strokeWidth: 1 };
}
