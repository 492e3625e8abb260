import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Sharp } from "sharp";
import { asBuffer } from "../../../src/support/bytes.js";
import { MAX_PIXELS, type TreeFile } from "../../formats/image/open.js";
import { requireResultSize } from "../resized.js";
import { isPlainObject } from "./chain.js";

/** One image that sharp will read. */
interface Input {
  file?: string;
  buffer?: Buffer;
  rawWidth?: number;
  textValue?: string;
  textFontfile?: string;
  pages?: number;
  autoOrient: boolean;
  limitInputPixels: number;
  unlimited: boolean;
}

/**
 * What sharp's methods have gathered for its native code. Until an output is asked for, they touch no file; and that
 * code opens only `file`, `textFontfile`, `withIccProfile` and `fileOut`, however a script came to set them.
 */
export interface SharpSettings extends Record<`extend${"Left" | "Right" | "Top" | "Bottom"}`, number> {
  input: Input;
  withIccProfile: string;
  formatOut: string;
  /** -1 unless given. */
  width: number;
  height: number;
  widthPre: number;
  heightPre: number;
  canvas: string;
  withoutEnlargement: boolean;
}

const BUILT_IN_PROFILES = /^(|srgb|p3|cmyk)$/;
const FITS: Readonly<Record<string, string>> = { max: "inside", min: "outside", embed: "contain" };

export function settingsOf(image: Sharp): SharpSettings {
  return (image as unknown as { options: SharpSettings }).options;
}

/** The main input, and those to join, overlay or combine with it. */
export function inputsIn(value: unknown): Input[] {
  if (Array.isArray(value)) return value.flatMap(inputsIn);
  if (!isPlainObject(value)) return [];
  return "limitInputPixels" in value ? [value as unknown as Input] : Object.values(value).flatMap(inputsIn);
}

export function treePathsIn(settings: SharpSettings): string[] {
  const profile = BUILT_IN_PROFILES.test(settings.withIccProfile) ? undefined : settings.withIccProfile;
  const paths = [profile, ...inputsIn(settings).flatMap(({ file, textFontfile }) => [file, textFontfile])];
  return paths.filter((path) => path !== undefined);
}

/** Replaces every path with the tree's file: as bytes, or where sharp insists on a path, as a copy in `folder`. */
export async function supplyFiles(
  settings: SharpSettings,
  files: ReadonlyMap<string, TreeFile>,
  folder: string,
): Promise<void> {
  const bytesOf = (path: string): Buffer => asBuffer((files.get(path) as TreeFile).bytes);
  const copyOf = async (path: string): Promise<string> => {
    const copy = join(folder, String([...files.keys()].indexOf(path)));
    await writeFile(copy, bytesOf(path));
    return copy;
  };
  if (!BUILT_IN_PROFILES.test(settings.withIccProfile)) settings.withIccProfile = await copyOf(settings.withIccProfile);
  for (const input of inputsIn(settings)) {
    if (input.file !== undefined) input.buffer = bytesOf(input.file);
    if (input.textFontfile !== undefined) input.textFontfile = await copyOf(input.textFontfile);
    delete input.file;
    input.limitInputPixels = Math.min(input.limitInputPixels || MAX_PIXELS, MAX_PIXELS);
  }
}

export async function requireOutputSize(image: Sharp): Promise<void> {
  const settings = settingsOf(image);
  const margin = {
    width: settings.extendLeft + settings.extendRight,
    height: settings.extendTop + settings.extendBottom,
  };
  const [width, height] = [settings.width, settings.height].map((side) => (side > 0 ? side : undefined));
  if (!width && !height && margin.width + margin.height === 0) return;
  const { autoOrient, ...stored } = await image.metadata();
  const whole = settings.input.autoOrient ? autoOrient : stored;
  const frames = stored.pageHeight ? stored.height / stored.pageHeight : 1;
  const from =
    settings.widthPre > 0
      ? { width: settings.widthPre, height: settings.heightPre }
      : { width: whole.width, height: whole.height / frames };
  const { canvas, withoutEnlargement } = settings;
  requireResultSize(from, frames, { width, height, fit: FITS[canvas] ?? "cover", withoutEnlargement }, margin);
}
