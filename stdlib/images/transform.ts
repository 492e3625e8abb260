import type { Color, Sharp } from "sharp";
import { imageKind } from "../formats/image/kind.js";
import { decoding, type OpenImage, openImage, requireSize, type TreeFile } from "../formats/image/open.js";
import type { ImageCall } from "./arguments.js";
import { encodeImage, imageFormatFor, type WrittenImage } from "./encode.js";
import { requireResultSize } from "./resized.js";

type TransformSettings = ImageCall<"convert">["options"] & { background?: string | undefined };

/** At this density an SVG's pixel is one of the image's. */
const SVG_DENSITY = 72;

/** Opens an image, changes it and encodes it. */
async function transform(
  file: TreeFile,
  output: string,
  settings: TransformSettings,
  change: (opened: OpenImage, frames: number, background: Color) => Sharp,
): Promise<WrittenImage> {
  const format = imageFormatFor(output, settings.format);
  const kind = imageKind(file.bytes);
  if (settings.scale !== undefined && kind !== "svg") {
    throw new Error(`scale is for SVG, and ${file.path} is not one. Use resize with a width or a height.`);
  }
  const moves = (name: unknown): boolean => name === "gif" || name === "webp";
  if (settings.animated && !moves(format) && format !== "tiff") {
    throw new Error(`${output} can't hold several frames. Write a .gif or .webp, or leave out animated.`);
  }
  const animated = settings.animated ?? ((moves(kind) && moves(format)) || (kind === "tiff" && format === "tiff"));
  const density = settings.density ?? SVG_DENSITY * (settings.scale ?? 1);
  const opened = await openImage(file, { animated, density }).catch((error: Error) => {
    if (!/page \d+ differs/.test(error.message)) throw error;
    throw new Error(
      `${file.path} has pages of different sizes. Pass animated: false for the first, or use sharp's page option.`,
    );
  });
  const { pages = 1 } = opened.metadata;
  const { background = "transparent" } = settings;
  // sharp pads after it flattens, so a JPEG's padding has to be opaque already.
  const padding = background === "transparent" && format === "jpeg" ? "white" : background;
  const bytes = await decoding(
    file,
    encodeImage(change(opened, animated ? pages : 1, padding), format, settings.quality),
  );
  const dropped = pages > 1 && !animated && settings.animated === undefined;
  return { bytes, notes: [...opened.notes, ...(dropped ? [`${output} has only the first of ${pages} frames.`] : [])] };
}

export function convert([file]: [TreeFile], { output, options }: ImageCall<"convert">): Promise<WrittenImage> {
  return transform(file, output, options, ({ image }) => image);
}

export function resize([file]: [TreeFile], { output, options }: ImageCall<"resize">): Promise<WrittenImage> {
  const { width, height, fit, withoutEnlargement } = options;
  return transform(file, output, options, (opened, frames, background) => {
    requireResultSize(opened, frames, options);
    return opened.image.resize({ width, height, fit, withoutEnlargement, background });
  });
}

export function thumbnail([file]: [TreeFile], { input, output, size }: ImageCall<"thumbnail">): Promise<WrittenImage> {
  const withoutEnlargement = imageKind(file.bytes) !== "svg";
  return resize([file], { input, output, options: { width: size, height: size, fit: "inside", withoutEnlargement } });
}

export function crop([file]: [TreeFile], { output, box }: ImageCall<"crop">): Promise<WrittenImage> {
  return transform(file, output, {}, ({ image, width, height }) => {
    const [right, bottom] = [box.left + box.width, box.top + box.height];
    if (right <= width && bottom <= height) return image.extract(box);
    throw new RangeError(
      `the box reaches ${right} across and ${bottom} down, but ${file.path} is ${width} × ${height}. Make it smaller.`,
    );
  });
}

export function rotate([file]: [TreeFile], { output, options }: ImageCall<"rotate">): Promise<WrittenImage> {
  const { angle = 0 } = options;
  return transform(file, output, options, ({ image, width, height }, frames, background) => {
    if (angle % 360 === 0) return image;
    if (frames > 1)
      throw new Error(
        `${file.path} has ${frames} frames, which can't be turned together. Pass animated: false for the first.`,
      );
    const turn = (angle * Math.PI) / 180;
    const [sin, cos] = [Math.abs(Math.sin(turn)), Math.abs(Math.cos(turn))];
    requireSize("the result", width * cos + height * sin, width * sin + height * cos);
    return image.rotate(angle, { background });
  });
}
