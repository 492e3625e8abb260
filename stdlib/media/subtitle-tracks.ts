import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Made, makeFile } from "../programs/ffmpeg/job.js";
import type { VideoFormat } from "../programs/ffmpeg/video.js";
import { type MediaJob, type MediaSource, requireTrack, tracks } from "./source.js";

export interface TimeSpan {
  start: number;
  end?: number | undefined;
}

const HOUR_MS = 3_600_000;
/** ffmpeg writes this in an ASS file for any later time, though it reads those. */
const LAST_ASS_TIME = ",9:59:59.99,";

function assTime(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  return Math.floor(ms / HOUR_MS) + new Date(ms).toISOString().slice(13, 22);
}

/** Subtitles on discs and broadcasts are pictures. */
export function isPictureTrack({ codec }: { codec: string }): boolean {
  return /^(dvd_|dvb_|hdmv_pgs|xsub)/.test(codec);
}

export async function convertTrack(job: MediaJob, source: MediaSource, track: number, format: string): Promise<Made> {
  const stream = requireTrack(source, "subtitle", track);
  if (isPictureTrack(stream))
    throw new Error(`the subtitles of ${source.path} are pictures (${stream.codec}), not text.`);
  const chosen = [...source.input, "-map", `0:${stream.index}`];
  const made = await makeFile(job, chosen, format);
  const script = format === "ass" ? Buffer.from(made.bytes).toString() : "";
  if (!script.includes(LAST_ASS_TIME)) return made;
  const lines = await dialogueOf(job, chosen);
  return { ...made, bytes: Buffer.from(script.replace(/(?:^Dialogue: .*\r?\n)+/m, () => lines)) };
}

/** A track's lines with their true times, from its packets and ffmpeg's list of them. */
async function dialogueOf(job: MediaJob, chosen: string[]): Promise<string> {
  const packetsAs = async (format: string): Promise<Buffer> =>
    Buffer.from((await makeFile(job, [...chosen, "-c:s", "ass", "-f", format], "bin")).bytes);
  const [list, packets] = [(await packetsAs("framecrc")).toString(), await packetsAs("data")];
  const [, ticks, perSecond] = /^#tb 0: (\d+)\/(\d+)/m.exec(list) ?? [];
  const timeAt = (count: number): string => assTime((count * Number(ticks)) / Number(perSecond));
  let end = 0;
  return Array.from(list.matchAll(/^0, *-?\d+, *(\d+), *(\d+), *(\d+),/gm), ([, at, length, size]) => {
    end += Number(size);
    const [, layer, ...rest] = packets.toString("utf8", end - Number(size), end).split(",");
    return `Dialogue: ${[layer, timeAt(Number(at)), timeAt(Number(at) + Number(length)), ...rest].join().trimEnd()}\n`;
  }).join("");
}

/** A track as an ASS script, within a span and timed from its start. Undefined if no line falls there. */
export async function scriptOf(
  job: MediaJob,
  source: MediaSource,
  track: number,
  span: TimeSpan,
): Promise<string | undefined> {
  const { start, end = Number.POSITIVE_INFINITY } = span;
  const read = (time: string): number => time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const write = (time: number): string => assTime(time - start);
  const whole = Buffer.from((await convertTrack(job, source, track, "ass")).bytes).toString();
  const script = whole.replace(/^(Dialogue: [^,]*),([\d:.]+),([\d:.]+),(.*)/gm, (_line, head, first, last, words) => {
    const [from, to] = [Math.max(start, read(first)), Math.min(end, read(last))];
    return from < to ? `${head},${write(from)},${write(to)},${words}` : "";
  });
  return /^Dialogue:/m.test(script) ? script : undefined;
}

/**
 * What carries the subtitle tracks of a video's only input into it. We cut them ourselves: ffmpeg mistimes every line
 * when one is showing at the start.
 */
export async function keptSubtitles(
  job: MediaJob,
  source: MediaSource,
  format: VideoFormat,
  span: TimeSpan = { start: 0 },
): Promise<{ inputs: string[]; output: string[] }> {
  const all = tracks(source, "subtitle");
  const texts = all.filter((stream) => format !== "gif" && !isPictureTrack(stream));
  if (texts.length < all.length)
    job.warnings.push(`Subtitles of ${source.path} were left out; burnSubtitles keeps them.`);
  const inputs: string[] = [];
  const output = ["-c:s", format === "webm" ? "webvtt" : format === "mkv" ? "ass" : "mov_text"];
  let kept = 0;
  for (const { track, language = "und" } of texts) {
    const script = await scriptOf(job, source, track, span);
    if (!script) continue;
    await writeFile(join(job.folder, `track-${kept}.ass`), script);
    inputs.push("-f", "ass", "-i", `track-${kept}.ass`);
    output.push(`-metadata:s:s:${kept}`, `language=${language.replace(/[^\w-]/g, "")}`, "-map", `${++kept}:0`);
  }
  return { inputs, output };
}
