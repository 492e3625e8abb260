import { posix } from "node:path";
import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument, wholeBetween } from "../../src/support/arguments.js";
import { outputFormat } from "../programs/ffmpeg/output-format.js";
import type { MotionCall } from "./binding.js";
import type { SceneStage } from "./protocol.js";

/** 4K video, either way up. */
const MAX_SIDE = 4096;
const MAX_FPS = 120;
const USUAL_SECONDS = 3;

export interface RenderPlan {
  scene: string;
  output: string;
  /** Empty for a folder of frames. */
  format: "mp4" | "webm" | "gif" | "png" | "";
  stage: SceneStage;
  /** The frames that the scene goes through, in order. The last `shots` of them are kept. */
  steps: number[];
  shots: number;
  crf: number;
  framesFolder: string | undefined;
}

const common = {
  fps: z._default(between(0.1, MAX_FPS), 30),
  durationInFrames: z.optional(z.int().check(z.gte(1))),
  durationSeconds: z.optional(z.number().check(z.gt(0))),
  width: z._default(wholeBetween(2, MAX_SIDE), 1280),
  height: z._default(wholeBetween(2, MAX_SIDE), 720),
  background: z._default(z.string(), "#ffffff"),
  mode: z._default(z.enum(["auto", "clock", "frame"]), "auto"),
  crf: z._default(wholeBetween(0, 51), 18),
  keepFrames: z.optional(z.union([z.boolean(), pathArgument])),
};
const withFrame = { ...common, frame: z.optional(z.int().check(z.gte(0))) };

export function planOf({ name, args, settings }: MotionCall): RenderPlan {
  const example = `${name}("/scenes/intro.jsx", "/out/intro.${name === "still" ? "png" : settings.formats[0]}", { fps: 30 })`;
  const { scene, output, options } = checkArguments(example, args, {
    scene: pathArgument,
    output: pathArgument,
    options: optionsOf((name === "still" ? withFrame : common) as typeof withFrame),
  });
  const format = outputFormat<RenderPlan["format"]>(output, name === "still" ? ["png"] : [...settings.formats, ""]);
  const { fps, background, frame = 0, durationSeconds, keepFrames } = options;
  const usual = Math.max(frame + 1, Math.round(USUAL_SECONDS * fps));
  const durationInFrames =
    options.durationInFrames ?? (durationSeconds ? Math.round(durationSeconds * fps) || 1 : usual);
  if (frame >= durationInFrames)
    throw new RangeError(`frame is ${frame}, but the last one is ${durationInFrames - 1}.`);
  const count = format === "png" ? frame + 1 : durationInFrames;
  if (count > settings.maxFrames) {
    throw new RangeError(
      `that is ${count} frames, and the most is ${settings.maxFrames} (maxFrames). Lower fps, or shorten it.`,
    );
  }
  const isVideo = format === "mp4" || format === "webm";
  if (isVideo && background === "transparent")
    throw new TypeError(`an ${format} can't be transparent. Give a background colour.`);
  // A video's sides must be even, and drawing at that size is sharper than stretching to it.
  const side = (length: number): number => (isVideo ? length + (length % 2) : length);
  const kept = keepFrames === true ? `${output.replace(/\.\w+$/, "")}-frames` : keepFrames || undefined;
  const skips = format === "png" && options.mode === "frame";
  return {
    scene: posix.resolve("/", scene),
    output,
    format,
    stage: { fps, width: side(options.width), height: side(options.height), durationInFrames, background },
    steps: skips ? [...new Set([0, frame])] : Array.from({ length: count }, (_, at) => at),
    shots: format === "png" ? 1 : count,
    crf: options.crf,
    framesFolder: format === "" ? output : format === "png" ? undefined : kept,
  };
}
