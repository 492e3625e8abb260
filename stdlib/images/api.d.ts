export type Format = "jpeg" | "png" | "webp" | "avif" | "tiff" | "gif";
export type Gravity =
  "centre" | "north" | "northeast" | "east" | "southeast" | "south" | "southwest" | "west" | "northwest";

export interface Source {
  /** For an SVG: how many times its own size to draw it, or the dots per inch (72 is its own size). */
  scale?: number;
  density?: number;
  /** Keeps every frame. By default an animation stays one if the output is GIF or WebP. */
  animated?: boolean;
}

export interface Encoding {
  /** By default, that of the output's extension. */
  format?: Format;
  /** 1 to 100, for JPEG, WebP, AVIF and TIFF. */
  quality?: number;
}

/** `width` and `height` are as the image is shown, after its EXIF `orientation`. `pages` counts frames too. */
export function describe(path: string): Promise<{
  path: string;
  format: string;
  bytes: number;
  width: number;
  height: number;
  space: string;
  channels: number;
  hasAlpha: boolean;
  density: number | null;
  pages: number;
  orientation: number;
}>;

/** Levels run from 0 to 255. Every `stdev` is near 0 in a blank image. */
export function stats(path: string): Promise<{
  path: string;
  channels: Array<{ min: number; max: number; mean: number; stdev: number }>;
  dominant: { r: number; g: number; b: number };
  isOpaque: boolean;
  meanBrightness: number;
}>;

// These turn the image upright first, and return `output`. Colours are CSS's: "white", "#2b6cb0", "transparent".

/** One side keeps the proportions. With both, "cover" (the default) crops, "contain" pads and "inside" does neither. */
export function resize(
  input: string,
  output: string,
  options: Source &
    Encoding & {
      width?: number;
      height?: number;
      fit?: "cover" | "contain" | "fill" | "inside" | "outside";
      background?: string;
      withoutEnlargement?: boolean;
    },
): Promise<string>;
export function convert(input: string, output: string, options?: Source & Encoding): Promise<string>;
export function crop(
  input: string,
  output: string,
  box: { left: number; top: number; width: number; height: number },
): Promise<string>;
/** Degrees clockwise. With no angle it only applies the EXIF orientation. */
export function rotate(
  input: string,
  output: string,
  options?: Source & { angle?: number; background?: string },
): Promise<string>;
/** Shrinks it to fit a square of `size` (256), uncropped. */
export function thumbnail(input: string, output: string, size?: number): Promise<string>;
/** Lays images over it in order, each at `left` and `top`, or by `gravity` (the centre). `opacity` is 0 to 1. */
export function composite(
  input: string,
  output: string,
  layers: Array<{
    input: string;
    left?: number;
    top?: number;
    gravity?: Gravity;
    opacity?: number;
  }>,
): Promise<string>;
/** A grid of images, row by row, each fitted into a square of `cell` (200). */
export function contactSheet(
  inputs: string[],
  output: string,
  options?: { cell?: number; columns?: number; background?: string },
): Promise<string>;
/** Writes on it, wrapping long lines. By default: bold, white with a black outline, 16 pixels from the southeast corner. */
export function text(
  input: string,
  output: string,
  options: {
    text: string;
    size?: number;
    colour?: string;
    outline?: string | boolean;
    /** A family's name. */
    font?: string;
    weight?: "normal" | "bold";
    gravity?: Gravity;
    left?: number;
    top?: number;
    padding?: number;
    opacity?: number;
  },
): Promise<string>;
