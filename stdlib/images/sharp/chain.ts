/** What a script did with one sharp object. Every string that sharp takes for a file is a path in the tree. */
export interface Chain {
  /** The arguments of `sharp()`. */
  input: unknown[];
  steps: Array<[method: string, args: unknown[]]>;
  finish: "metadata" | "stats" | "toBuffer" | "toFile";
  /** For `toFile`. */
  output?: string | undefined;
}

/** `data` is the image, for `toBuffer`. `info` is what sharp says of it, or the metadata or the stats. */
export interface ChainResult {
  data?: Uint8Array | undefined;
  info: object;
}

const ANIMATION = "loop delay force";
const HEIF = "quality lossless effort chromaSubsampling bitdepth tune force";

/** The options that say how to read an input, wherever one is given. */
export const INPUT_OPTIONS =
  "failOn limitInputPixels limitInputChannels unlimited autoOrient sequentialRead density ignoreIcc pages page animated raw create text join tiff svg";

/** The options of those that are objects. */
export const NESTED_OPTIONS: Readonly<Record<string, string>> = {
  raw: "width height channels premultiplied pageHeight",
  create: "width height channels background noise pageHeight",
  text: "text font fontfile width height align justify dpi rgba spacing wrap",
  join: "across animated shim background halign valign",
  tiff: "subifd",
  svg: "stylesheet highBitdepth",
};

const FORMAT_OPTIONS = {
  jpeg: "quality progressive chromaSubsampling mozjpeg optimiseCoding optimizeCoding optimiseScans optimizeScans overshootDeringing quantisationTable quantizationTable trellisQuantisation trellisQuantization force",
  png: "progressive compressionLevel adaptiveFiltering palette quality effort colours colors dither force",
  webp: `quality alphaQuality lossless nearLossless smartSubsample smartDeblock preset effort minSize mixed exact ${ANIMATION}`,
  gif: `reuse progressive colours colors effort dither interFrameMaxError interPaletteMaxError keepDuplicateFrames ${ANIMATION}`,
  tiff: "quality compression bigtiff predictor pyramid tile tileWidth tileHeight xres yres resolutionUnit bitdepth miniswhite force",
  avif: HEIF,
  heif: `compression ${HEIF}`,
  raw: "depth",
};

/** The methods that take an object of options, and the names in it. */
export const METHOD_OPTIONS: Readonly<Record<string, string>> = {
  ...FORMAT_OPTIONS,
  // One set of options often serves whichever format is chosen.
  toFormat: Object.values(FORMAT_OPTIONS).join(" "),
  resize: "width height fit position background kernel withoutEnlargement withoutReduction fastShrinkOnLoad",
  extend: "top left bottom right extendWith background",
  extract: "left top width height",
  trim: "background threshold lineArt margin",
  composite: `input blend gravity top left tile premultiplied ${INPUT_OPTIONS}`,
  joinChannel: INPUT_OPTIONS,
  boolean: INPUT_OPTIONS,
  rotate: "background",
  affine: "background idx idy odx ody interpolator",
  sharpen: "sigma m1 m2 x1 y2 y3",
  blur: "sigma precision minAmplitude",
  flatten: "background",
  negate: "alpha",
  normalise: "lower upper",
  normalize: "lower upper",
  clahe: "width height maxSlope",
  convolve: "width height kernel scale offset",
  threshold: "greyscale grayscale",
  modulate: "brightness saturation hue lightness",
  withIccProfile: "attach",
  withMetadata: "orientation density icc exif",
  timeout: "seconds",
};

const PLAIN_METHODS =
  "autoOrient flip flop median erode dilate unflatten gamma linear recomb tint greyscale grayscale pipelineColourspace pipelineColorspace toColourspace toColorspace removeAlpha ensureAlpha extractChannel bandbool withDensity keepExif withExif withExifMerge keepIccProfile keepGainMap withGainMap keepXmp withXmp keepMetadata";

/** Every method that adds a step. */
export const METHODS: readonly string[] = [...Object.keys(METHOD_OPTIONS), ...PLAIN_METHODS.split(" ")];

/** `tile` writes a folder of its own, and sharp is built without the other two. */
export const ABSENT_METHODS = ["tile", "jp2", "jxl"];

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
