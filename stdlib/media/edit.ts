import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, wholeBetween } from "../../src/support/arguments.js";
import { type Made, makeFile } from "../programs/ffmpeg/job.js";
import { outputFormat } from "../programs/ffmpeg/output-format.js";
import { encodeVideo, streamable } from "../programs/ffmpeg/video.js";
import { clock, fps, pathsUpTo, scale, seconds } from "./arguments.js";
import { isVideoFormat, keptSound, MEDIA_FORMATS, type MediaFormat, soundEncoding } from "./codecs.js";
import { rateOf } from "./probe.js";
import {
  type MediaJob,
  type MediaSource,
  openMedia,
  requireBeforeEnd,
  requireTrack,
  saveMedia,
  tracks,
} from "./source.js";
import { keptSubtitles, type TimeSpan } from "./subtitle-tracks.js";
import { cutting } from "./timing.js";

/** Each one has its decoders open for the whole call. */
const MAX_JOINED = 100;

/** The start of a graph: the picture of input `at`, at the size that it is shown. */
export function picture(source: MediaSource, at = 0): string {
  const { index, width, height } = requireTrack(source, "video");
  return `[${at}:${index}]scale=${width}:${height},setsar=1`;
}

interface Changes {
  span?: TimeSpan;
  filters?: string[];
  crf?: number | undefined;
}

async function convert(job: MediaJob, source: MediaSource, format: MediaFormat, changes: Changes): Promise<Made> {
  const { span, filters = [], crf } = changes;
  const cut = span && cutting(source, span.start, Math.min(source.duration, span.end ?? source.duration));
  const inputs = cut?.input ?? source.input;
  const trimmed = cut && tracks(source, "audio").length > 0 ? ["-af", cut.sound] : [];
  if (!isVideoFormat(format)) {
    const sound = ["-map", `0:${requireTrack(source, "audio").index}`, ...trimmed, ...soundEncoding(format)];
    return makeFile(job, [...inputs, ...sound, ...streamable(format)], format);
  }
  const graph = [picture(source), ...(cut ? [cut.picture()] : []), ...filters].join(",");
  const subtitles = await keptSubtitles(job, source, format, span);
  const rest = [...keptSound(format), ...trimmed, ...subtitles.output];
  return encodeVideo(job, { inputs: [...inputs, ...subtitles.inputs], graph, format, crf, rest });
}

export async function clip(job: MediaJob, args: unknown[]): Promise<string> {
  const { input, output, range } = checkArguments(
    'clip("/inbox/talk.mp4", "/out/a.mp4", { start: 5, end: 20 })',
    args,
    {
      input: pathArgument,
      output: pathArgument,
      range: z.strictObject({ start: z._default(seconds, 0), end: z.optional(seconds) }),
    },
  );
  const format = outputFormat(output, MEDIA_FORMATS);
  const { start, end } = range;
  if (end !== undefined && end <= start) throw new RangeError(`end must be after start (${start}), got ${end}.`);
  const source = await openMedia(job, input);
  requireBeforeEnd(source, "start", start);
  if (end && end > source.duration) job.warnings.push(`${input} ends at ${source.duration} s, so the clip ends there.`);
  return saveMedia(job, output, await convert(job, source, format, { span: range }));
}

export async function transcode(job: MediaJob, args: unknown[]): Promise<string> {
  const example = 'transcode("/inbox/talk.mov", "/out/talk.mp4", { scale: [1280, -1] })';
  const { input, output, options } = checkArguments(example, args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ crf: z.optional(wholeBetween(0, 51)), scale: z.optional(scale), fps: z.optional(fps) }),
  });
  const format = outputFormat(output, MEDIA_FORMATS);
  const filters = [
    ...(options.fps ? [`fps=${options.fps}`] : []),
    ...(options.scale ? [`scale=${options.scale.join(":")},setsar=1`] : []),
  ];
  return saveMedia(job, output, await convert(job, await openMedia(job, input), format, { filters, crf: options.crf }));
}

/** Each part is made to last exactly as long as its file, so that sound and picture stay in step. */
function joinedSound(sources: MediaSource[]): string {
  const all = sources.flatMap((source) => tracks(source, "audio").slice(0, 1));
  const rate = Math.max(...all.map(({ sampleRate = 48_000 }) => sampleRate));
  const layout = all.every(({ channels }) => channels === 1) ? "mono" : "stereo";
  const parts = sources.map((source, at) => {
    const [sound] = tracks(source, "audio");
    const origin = sound ? `[${at}:${sound.index}]aresample=${rate}:first_pts=0,apad` : `anullsrc=r=${rate}`;
    return `${origin},atrim=end=${clock(source.duration)},aformat=channel_layouts=${layout}[a${at}];`;
  });
  return parts.join("");
}

function joinedPictures(sources: MediaSource[]): string {
  const { width, height } = requireTrack(sources[0] as MediaSource, "video");
  const box = `${width}:${height}`;
  const rate = Math.max(...sources.map((source) => rateOf(source.probe, requireTrack(source, "video").index)));
  const fit = `scale=${box}:force_original_aspect_ratio=decrease,format=yuv444p,pad=${box}:-1:-1,setsar=1,fps=${rate}`;
  return sources.map((source, at) => `${picture(source, at)},${fit}[v${at}];`).join("");
}

export async function concat(job: MediaJob, args: unknown[]): Promise<string> {
  const { inputs: paths, output } = checkArguments('concat(["/tmp/a.mp4", "/tmp/b.mp4"], "/out/both.mp4")', args, {
    inputs: pathsUpTo(MAX_JOINED),
    output: pathArgument,
  });
  const format = outputFormat(output, MEDIA_FORMATS);
  const sources: MediaSource[] = [];
  for (const path of paths) sources.push(await openMedia(job, path));
  const inputs = sources.flatMap(({ input }) => ["-threads", "1", ...input]);
  const join = (...kinds: string[]): string => {
    const labels = sources.flatMap((_, at) => kinds.map((kind) => `[${kind}${at}]`)).join("");
    return `${labels}concat=n=${sources.length}:v=${+kinds.includes("v")}:a=${+kinds.includes("a")}`;
  };
  if (!isVideoFormat(format)) {
    for (const source of sources) requireTrack(source, "audio");
    const encoding = ["-filter_complex", joinedSound(sources) + join("a"), ...soundEncoding(format)];
    return saveMedia(job, output, await makeFile(job, [...inputs, ...encoding, ...streamable(format)], format));
  }
  if (sources.some((source) => tracks(source, "subtitle").length > 0)) {
    job.warnings.push("Subtitle tracks are not joined. To keep them, burnSubtitles first.");
  }
  const hasSound = format !== "gif" && sources.some((source) => tracks(source, "audio").length > 0);
  const joined = hasSound ? `${joinedSound(sources)}${join("v", "a")}[all][sound];[all]null` : join("v");
  const rest = hasSound ? ["-map", "[sound]", ...soundEncoding(format)] : [];
  return saveMedia(
    job,
    output,
    await encodeVideo(job, { inputs, graph: joinedPictures(sources) + joined, format, rest }),
  );
}
