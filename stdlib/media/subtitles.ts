import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { decodeText } from "../../src/support/text.js";
import { FONT_FAMILY } from "../formats/fonts/files.js";
import { writeFontList } from "../formats/fonts/fontconfig.js";
import { input as bytesOf } from "../formats/inputs.js";
import { outputFormat } from "../programs/ffmpeg/output-format.js";
import { encodeVideo, VIDEO_FORMATS } from "../programs/ffmpeg/video.js";
import { track } from "./arguments.js";
import { keptSound } from "./codecs.js";
import { picture } from "./edit.js";
import { type MediaJob, type MediaSource, openMedia, requireTrack, saveMedia } from "./source.js";
import { convertTrack, isPictureTrack, scriptOf } from "./subtitle-tracks.js";

const SUBTITLE_FILE = /\.(srt|vtt|ass|ssa|txt)$/i;
const TIME = String.raw`(?:(\d+):)?(\d\d?):(\d\d?)(?:[,.](\d{1,3}))?`;
const CUE = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}(\s.*)?$`);
const encoding = z.optional(z.string());

/** ffmpeg takes a cue whose times it can't read for more text of the one before, so each is respelt or refused. */
function withStrictTimes(path: string, text: string): string {
  const mark = text.trimStart().startsWith("WEBVTT") ? "." : ",";
  const time = ([hours = "0", minutes = "", secs = "", part = ""]: Array<string | undefined>): string =>
    `${[hours, minutes, secs].map((each) => each.padStart(2, "0")).join(":")}${mark}${part.padEnd(3, "0")}`;
  const lines = text.split(/\r\n?|\n/).map((line, at) => {
    if (line.includes("\0")) throw new Error(`${path}, line ${at + 1}: it has a NUL character. Take that out.`);
    const cue = CUE.exec(line);
    if (cue) return `${time(cue.slice(1, 5))} --> ${time(cue.slice(5, 9))}${cue[9]?.trimEnd() ?? ""}`;
    if (!/^\s*\d+:\d[\d:,.\s]*[-–—]+\s*>/.test(line)) return line.trimEnd();
    throw new Error(`${path}, line ${at + 1}: write the times like 00:01:02,500 --> 00:01:04,000, got ${shown(line)}.`);
  });
  return `${lines.join("\n").trim()}\n`;
}

/** A subtitle file, or a video that has subtitle tracks. */
function openSubtitles(job: MediaJob, path: string, encoding: string | undefined): Promise<MediaSource> {
  if (!SUBTITLE_FILE.test(path)) return openMedia(job, path);
  const text = decodeText(bytesOf(job.inputs, path), { path, encoding });
  return openMedia(job, path, Buffer.from(text.trim() && withStrictTimes(path, text)));
}

export async function extractSubtitles(job: MediaJob, args: unknown[]): Promise<string> {
  const { input, output, options } = checkArguments('extractSubtitles("/inbox/talk.mkv", "/out/talk.srt")', args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ track, encoding }),
  });
  const format = outputFormat(output, ["srt", "vtt", "ass"]);
  const source = await openSubtitles(job, input, options.encoding);
  return saveMedia(job, output, await convertTrack(job, source, options.track, format));
}

/** ffmpeg's `subtitles` filter opens its file with no guard, so the text goes through `ass`, which reads only that. */
async function drawing(job: MediaJob, source: MediaSource, track: number): Promise<string> {
  const script = await scriptOf(job, source, track, { start: 0 });
  if (!script) throw new Error(`${source.path} has no subtitle lines.`);
  await writeFile(join(job.folder, "burn.ass"), script.replace(/^(Style: Default,)Arial,/m, `$1${FONT_FAMILY},`));
  job.env = { FONTCONFIG_FILE: await writeFontList(job.folder) };
  return ",ass=burn.ass";
}

export async function burnSubtitles(job: MediaJob, args: unknown[]): Promise<string> {
  const example = 'burnSubtitles("/inbox/talk.mp4", "/out/talk.mp4", { subtitles: "/tmp/talk.srt" })';
  const { input, output, options } = checkArguments(example, args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ track, subtitles: z.optional(pathArgument), encoding }),
  });
  const format = outputFormat(output, VIDEO_FORMATS);
  const video = await openMedia(job, input);
  const source = options.subtitles ? await openSubtitles(job, options.subtitles, options.encoding) : video;
  const stream = requireTrack(source, "subtitle", options.track);
  const graph =
    source === video && isPictureTrack(stream)
      ? `${picture(video)}[plain];[0:${stream.index}][plain]scale2ref[words][under];[under][words]overlay=eof_action=pass`
      : picture(video) + (await drawing(job, source, options.track));
  const made = await encodeVideo(job, { inputs: video.input, graph, format, rest: keptSound(format) });
  const [, lacking] = /failed to find any fallback with glyph (0x[\dA-F]+)/i.exec(made.log) ?? [];
  if (lacking)
    job.warnings.push(`No font here has ${shown(String.fromCodePoint(Number(lacking)))}, so it shows as a box.`);
  return saveMedia(job, output, made);
}
