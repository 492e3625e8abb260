import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument, wholeBetween } from "../../src/support/arguments.js";
import { FORMATS } from "./formats.js";

/** More than a sheet can show, or a picture has use for. */
const MAX_IMAGES = 1000;
const MAX_TEXT = 10_000;

const optional = z.optional;
/** Sizes are often worked out by division, so a fraction is rounded. */
const pixels = (least: number): z.ZodMiniType<number> => z.pipe(between(least, 1e8), z.transform(Math.round));
const size = pixels(1);
const offset = pixels(-1e8);
const colour = z.string();
const opacity = z.prefault(between(0, 1), 1);
const gravity = z.enum([
  "centre",
  "center",
  "north",
  "northeast",
  "east",
  "southeast",
  "south",
  "southwest",
  "west",
  "northwest",
]);

const files = { input: pathArgument, output: pathArgument };
const source = {
  scale: optional(between(0.02, 1000)),
  density: optional(between(1, 100_000)),
  animated: optional(z.boolean()),
};
const encoding = {
  format: optional(z.enum([...FORMATS, "jpg"])),
  quality: optional(wholeBetween(1, 100)),
};

/** An example of each function's call, and its parameters. */
const CALLS = {
  describe: ['describe("/inbox/photo.jpg")', { input: pathArgument }],
  stats: ['stats("/inbox/photo.jpg")', { input: pathArgument }],
  resize: [
    'resize("/inbox/photo.jpg", "/out/photo.jpg", { width: 800 })',
    {
      ...files,
      options: z
        .strictObject({
          width: optional(size),
          height: optional(size),
          fit: z.prefault(z.enum(["cover", "contain", "fill", "inside", "outside"]), "cover"),
          background: optional(colour),
          withoutEnlargement: z.prefault(z.boolean(), false),
          ...source,
          ...encoding,
        })
        .check(
          z.refine((given) => given.width ?? given.height ?? given.scale ?? given.density, "given a width or a height"),
        ),
    },
  ],
  convert: [
    'convert("/inbox/photo.png", "/out/photo.webp", { quality: 80 })',
    { ...files, options: optionsOf({ ...source, ...encoding }) },
  ],
  crop: [
    'crop("/inbox/photo.jpg", "/out/face.jpg", { left: 100, top: 50, width: 400, height: 400 })',
    { ...files, box: z.strictObject({ left: pixels(0), top: pixels(0), width: size, height: size }) },
  ],
  rotate: [
    'rotate("/inbox/scan.png", "/out/scan.png", { angle: 90 })',
    {
      ...files,
      options: optionsOf({ angle: optional(z.number()), background: optional(colour), ...source }),
    },
  ],
  thumbnail: ['thumbnail("/inbox/photo.jpg", "/out/small.jpg", 256)', { ...files, size: z.prefault(size, 256) }],
  composite: [
    'composite("/inbox/photo.jpg", "/out/photo.jpg", [{ input: "/inbox/logo.png", gravity: "southeast" }])',
    {
      ...files,
      layers: z
        .array(
          z.strictObject({
            input: pathArgument,
            left: optional(offset),
            top: optional(offset),
            gravity: optional(gravity),
            opacity,
          }),
        )
        .check(z.minLength(1), z.maxLength(MAX_IMAGES)),
    },
  ],
  contactSheet: [
    'contactSheet(["/inbox/a.jpg", "/inbox/b.jpg"], "/out/sheet.jpg", { columns: 2 })',
    {
      inputs: z.array(pathArgument).check(z.minLength(1), z.maxLength(MAX_IMAGES)),
      output: pathArgument,
      options: optionsOf({
        cell: z.prefault(size, 200),
        columns: optional(size),
        background: z.prefault(colour, "white"),
      }),
    },
  ],
  text: [
    'text("/inbox/photo.jpg", "/out/photo.jpg", { text: "Draft", gravity: "southeast" })',
    {
      ...files,
      options: z.strictObject({
        text: z.string().check(z.maxLength(MAX_TEXT), z.regex(/[^\s\p{C}]/u, "more than white space")),
        size: optional(between(1, 2000)),
        colour: optional(colour),
        color: optional(colour),
        outline: z.prefault(z.union([colour, z.boolean(), z.null()]), true),
        font: optional(
          z.string().check(z.regex(/^[^/]+$/, "a family's name (for a font file, use sharp's text.fontfile)")),
        ),
        weight: z.prefault(z.enum(["normal", "bold"]), "bold"),
        gravity: z.prefault(gravity, "southeast"),
        left: optional(offset),
        top: optional(offset),
        padding: z.prefault(pixels(0), 16),
        opacity,
      }),
    },
  ],
} as const;

export type ImageFunction = keyof typeof CALLS;
export type ImageCall<Name extends ImageFunction> = z.output<z.ZodMiniObject<(typeof CALLS)[Name][1]>>;

/** A call's arguments by name, and the files that it reads: the image itself, then any others in order. */
export function checkCall(name: ImageFunction, args: unknown[]): { call: object; paths: string[] } {
  const [example, parameters] = CALLS[name];
  const call: object = checkArguments(example, args, parameters);
  const { input, inputs = [input], layers = [] } = call as ImageCall<"composite"> & { inputs?: string[] };
  return { call, paths: [...inputs, ...layers.map((layer) => layer.input)] };
}
