import * as z from "zod/mini";
import { between, checkArguments, optionsOf, pathArgument, wholeBetween } from "../../src/support/arguments.js";
import { ffmpeg, type Made, makeFile } from "../programs/ffmpeg/job.js";
import { outputFormat } from "../programs/ffmpeg/output-format.js";
import { encodeVideo, streamable, type VideoFormat } from "../programs/ffmpeg/video.js";
import type * as Api from "./api.js";
import { track } from "./arguments.js";
import { isVideoFormat, MEDIA_FORMATS, SOUND_FORMATS, soundEncoding } from "./codecs.js";
import { picture } from "./edit.js";
import { type MediaJob, type MediaSource, noteDamage, openMedia, requireTrack, saveMedia, tracks } from "./source.js";
import { keptSubtitles } from "./subtitle-tracks.js";

type Levels = Omit<Awaited<ReturnType<typeof Api.loudness>>, "path">;

/** The tolerance of streaming services, in LU. */
const NEAR_ENOUGH = 1;
const CODECS = ["mp3", "aac", "flac", "opus", "vorbis", "pcm"] as const;

const soundOptions = {
  bitrate: z.optional(between(6, 1536)),
  sampleRate: z.optional(wholeBetween(8000, 192_000)),
  channels: z.optional(wholeBetween(1, 8)),
  track,
};

export async function extractAudio(job: MediaJob, args: unknown[]): Promise<string> {
  const { input, output, options } = checkArguments('extractAudio("/inbox/talk.mp4", "/out/talk.mp3")', args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ codec: z.optional(z.enum([...CODECS, "copy"])), ...soundOptions }),
  });
  const format = outputFormat(output, SOUND_FORMATS);
  const source = await openMedia(job, input);
  const { index, codec } = requireTrack(source, "audio", options.track);
  const encoding = ["-map", `0:${index}`, ...soundEncoding(format, options, codec), ...streamable(format)];
  return saveMedia(job, output, await makeFile(job, [...source.input, ...encoding], format));
}

/** The filter's report is the last thing in the log, after any text of the file's own. */
function levelsIn(log: string, side: "input" | "output"): Levels {
  const report: Record<string, string> = JSON.parse(log.slice(log.lastIndexOf("{"), log.lastIndexOf("}") + 1));
  const level = (name: string): number => Number(report[`${side}_${name}`]?.replace("inf", "Infinity"));
  return { lufs: level("i"), truePeak: level("tp"), range: level("lra"), threshold: level("thresh") };
}

async function measure(
  job: MediaJob,
  source: MediaSource,
  index: number,
  before = "",
): Promise<{ log: string } & Levels> {
  const filter = `${before}loudnorm=print_format=json`;
  const log = await ffmpeg(job, [...source.input, "-map", `0:${index}`, "-af", filter, "-f", "null", "-"]);
  return { log, ...levelsIn(log, "input") };
}

export async function loudness(job: MediaJob, args: unknown[]): ReturnType<typeof Api.loudness> {
  const { input } = checkArguments('loudness("/inbox/talk.mp3")', args, { input: pathArgument });
  const source = await openMedia(job, input);
  const { log, ...levels } = await measure(job, source, requireTrack(source, "audio").index);
  noteDamage(job, log);
  return { path: input, ...levels };
}

/** A video with new sound. Its picture is copied, if the format can hold it. */
async function withPicture(job: MediaJob, source: MediaSource, format: VideoFormat, sound: string[]): Promise<Made> {
  const { index, codec } = requireTrack(source, "video");
  if (tracks(source, "audio").length > 1) job.warnings.push(`The other sound tracks of ${source.path} were left out.`);
  const subtitles = await keptSubtitles(job, source, format);
  const inputs = [...source.input, ...subtitles.inputs];
  const rest = [...sound, ...subtitles.output];
  return (format === "webm" ? /^(vp[89]|av1)$/ : /^(h264|hevc)$/).test(codec)
    ? makeFile(job, [...inputs, "-map", `0:${index}`, "-c:v", "copy", ...rest, ...streamable(format)], format)
    : encodeVideo(job, { inputs, graph: picture(source), format, rest });
}

export async function normalize(job: MediaJob, args: unknown[]): Promise<string> {
  const { input, output, options } = checkArguments('normalize("/inbox/a.wav", "/out/a.mp3", { lufs: -16 })', args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({
      codec: z.optional(z.enum(CODECS)),
      ...soundOptions,
      lufs: z._default(between(-70, -5), -14),
      truePeak: z._default(between(-9, 0), -1.5),
      range: z._default(between(1, 20), 11),
    }),
  });
  const format = outputFormat(
    output,
    MEDIA_FORMATS.filter((each) => each !== "gif"),
  );
  const source = await openMedia(job, input);
  const { index, sampleRate, channels } = requireTrack(source, "audio", options.track);
  // Mixing channels changes the loudness, so it comes first.
  const mix = options.channels ? `aformat=channel_layouts=${options.channels}c,` : "";
  const found = await measure(job, source, index, mix);
  if (!Number.isFinite(found.lufs))
    throw new Error(`${input} is silent or under 0.4 s, so it has no loudness to change.`);
  const target = `I=${options.lufs}:TP=${options.truePeak}:LRA=${options.range}`;
  const measured = `measured_I=${Math.min(0, found.lufs)}:measured_TP=${found.truePeak}:measured_LRA=${found.range}`;
  const filter = `${mix}loudnorm=${target}:${measured}:measured_thresh=${found.threshold}:print_format=json`;
  // The filter works at 192 kHz, and forgets the layout.
  const restored = `aresample=${options.sampleRate ?? sampleRate},aformat=channel_layouts=${options.channels ?? channels}c`;
  const sound = ["-map", `0:${index}`, "-af", `${filter},${restored}`, ...soundEncoding(format, options)];
  const made = await (isVideoFormat(format)
    ? withPicture(job, source, format, sound)
    : makeFile(job, [...source.input, ...sound, ...streamable(format)], format));
  const { lufs } = levelsIn(made.log, "output");
  if (Math.abs(lufs - options.lufs) > NEAR_ENOUGH) {
    job.warnings.push(`${output} is at ${lufs} LUFS, not ${options.lufs}: truePeak and range allow no nearer.`);
  }
  return saveMedia(job, output, made);
}
