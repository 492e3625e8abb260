import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument, shown, wholeBetween } from "../../src/support/arguments.js";
import { input as bytesOf } from "../formats/inputs.js";
import { ffmpeg, makeFile, tooLarge } from "../programs/ffmpeg/job.js";
import { outputFormat } from "../programs/ffmpeg/output-format.js";
import { encodeVideo, VIDEO_FORMATS } from "../programs/ffmpeg/video.js";
import { fps, pathsUpTo, seconds, size } from "./arguments.js";
import { picture } from "./edit.js";
import { type MediaJob, noteDamage, openMedia, requireBeforeEnd, requireTrack, saveMedia } from "./source.js";
import { readingFrom } from "./timing.js";

const PICTURE_FORMATS = ["png", "jpg", "jpeg"] as const;
const ONE_PICTURE = ["-frames:v", "1", "-update", "1", "-q:v", "2"];
/** As many as four digits can number. */
const MAX_FRAMES = 9999;
const MAX_SLIDES = 2000;
const USUAL_SLIDE_SIDE = 1920;
/** Some players stall on a video with fewer. */
const SLIDESHOW_FPS = 10;

export async function thumbnail(job: MediaJob, args: unknown[]): Promise<string> {
  const { input, output, at } = checkArguments('thumbnail("/inbox/talk.mp4", "/out/cover.jpg", 12.5)', args, {
    input: pathArgument,
    output: pathArgument,
    at: z.optional(seconds),
  });
  const format = outputFormat(output, PICTURE_FORMATS);
  const source = await openMedia(job, input);
  const time = at ?? (source.duration > 1 ? 1 : source.duration / 2);
  if (time > source.duration) requireBeforeEnd(source, "at", time);
  const reading = readingFrom(source, time);
  const graph = `${picture(source)},${reading.picture(1000)}`;
  return saveMedia(
    job,
    output,
    await makeFile(job, [...reading.input, "-filter_complex", graph, ...ONE_PICTURE], format),
  );
}

export async function frames(job: MediaJob, args: unknown[]): Promise<string[]> {
  const { input, dir, options } = checkArguments('frames("/inbox/talk.mp4", "/tmp/frames", { fps: 0.1 })', args, {
    input: pathArgument,
    dir: pathArgument,
    options: optionsOf({ fps: z._default(fps, 1), limit: z._default(wholeBetween(1, MAX_FRAMES), 200) }),
  });
  const source = await openMedia(job, input);
  const { limit } = options;
  const graph = `${picture(source)},fps=${options.fps}:round=up:start_time=0`;
  const numbered = ["-frames:v", `${limit + 1}`, "frame-%04d.png"];
  noteDamage(job, await ffmpeg(job, [...source.input, "-filter_complex", graph, ...numbered]));
  const names = (await readdir(job.folder)).filter((name) => name.startsWith("frame-"));
  if (names.length > limit) {
    const reached = `${Number((limit / options.fps).toFixed(1))} s of ${source.duration} s`;
    job.warnings.push(`frames stopped at the limit of ${limit}, after ${reached}. Lower fps or raise limit.`);
  }
  let room = job.limits.total.bytes;
  for (let number = 1; number <= Math.min(limit, names.length); number++) {
    const name = `frame-${String(number).padStart(4, "0")}.png`;
    room -= (await stat(join(job.folder, name))).size;
    if (room < 0) throw tooLarge(job, "total");
    job.writes.push([posix.join(dir, name), await readFile(join(job.folder, name))]);
  }
  return job.writes.map(([path]) => path);
}

export async function waveform(job: MediaJob, args: unknown[]): Promise<string> {
  const colour = z
    .string()
    .check(z.refine((text) => /^(#[\da-f]{6}|#[\da-f]{3}|[a-z]+)$/i.test(text), { error: 'a name or "#rrggbb"' }));
  const { input, output, options } = checkArguments('waveform("/inbox/talk.mp3", "/out/wave.png")', args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ size: z._default(size, [1000, 200]), colour: z._default(colour, "#2563eb") }),
  });
  const format = outputFormat(output, PICTURE_FORMATS);
  const source = await openMedia(job, input);
  const box = options.size.join("x");
  const ink = options.colour.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  const wave = `aformat=channel_layouts=mono,showwavespic=s=${box}:colors=${ink}:draw=full:filter=peak`;
  const paper = `color=white:s=${box},format=rgb24[paper]`;
  const graph = `[0:${requireTrack(source, "audio").index}]${wave}[wave];${paper};[paper][wave]overlay=format=rgb`;
  const made = await makeFile(job, [...source.input, "-filter_complex", graph, ...ONE_PICTURE], format);
  if (made.log.includes("Cannot find color")) throw new TypeError(`unknown colour ${shown(ink)}. Use "#rrggbb".`);
  return saveMedia(job, output, made);
}

export async function slideshow(job: MediaJob, args: unknown[]): Promise<string> {
  const { images, output, options } = checkArguments('slideshow(["/tmp/a.png", "/tmp/b.jpg"], "/out/a.mp4")', args, {
    images: pathsUpTo(MAX_SLIDES),
    output: pathArgument,
    options: optionsOf({ frameMs: z._default(between(10, 600_000), 1000), size: z.optional(size) }),
  });
  const format = outputFormat(output, VIDEO_FORMATS);
  const { decoding, openImage } = await import("../formats/image/open.js");
  let box = options.size;
  for (const [at, path] of images.entries()) {
    const file = { path, bytes: bytesOf(job.inputs, path) };
    const { image, width, height, notes } = await openImage(file);
    const shrink = Math.min(1, USUAL_SLIDE_SIDE / Math.max(width, height));
    box ??= [Math.ceil(width * shrink), Math.ceil(height * shrink)];
    const slide = image.flatten({ background: "white" }).resize(...box, { fit: "contain" });
    const png = slide.toColourspace("srgb").png({ compressionLevel: 1 }).toBuffer();
    await writeFile(join(job.folder, `slide-${at}.png`), await decoding(file, png));
    job.warnings.push(...notes);
  }
  const frameMs = Math.round(options.frameMs);
  const inputs = ["-framerate", `1000/${frameMs}`, "-i", "slide-%d.png"];
  const repeats = format === "gif" ? 1 : Math.ceil((frameMs * SLIDESHOW_FPS) / 1000);
  const graph = `[0:v]setsar=1,fps=${1000 * repeats}/${frameMs}`;
  return saveMedia(job, output, await encodeVideo(job, { inputs, graph, format, fromPictures: true }));
}
