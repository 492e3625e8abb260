import { hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Outcome } from "../calls/engine-call.js";
import { type Inputs, input } from "../formats/inputs.js";
import { complaints, type FfmpegJob, type Made, runInJob } from "../programs/ffmpeg/job.js";
import type { Stream } from "./api.js";
import { type Probe, streamsOf } from "./probe.js";

export interface MediaJob extends FfmpegJob, Required<Omit<Outcome<never>, "result">> {
  ffprobe: string;
  inputs: Inputs;
  /** How many inputs have been copied into the folder. */
  copies: number;
}

/** A file of the tree, as ffmpeg may read it. */
export interface MediaSource {
  path: string;
  /** The only way that a user's file is ever given to ffmpeg. */
  input: string[];
  probe: Probe;
  duration: number;
  streams: Array<Stream & { index: number }>;
}

/**
 * Formats that hold all of their own data. Playlists and the like (hls, concat, dash, sdp, imf, vobsub, image2) name
 * other files and addresses, which ffmpeg would open.
 */
const SELF_CONTAINED = [
  "mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,mxf,ogg,ivf,h264,hevc,yuv4mpegpipe,gif,apng",
  "mp3,aac,ac3,eac3,wav,w64,flac,aiff,caf,au,amr,ape,wv",
  "png_pipe,jpeg_pipe,webp_pipe,srt,webvtt,ass",
].join(",");
const GUARD = ["-protocol_whitelist", "file", "-format_whitelist", SELF_CONTAINED];
const PLAYLIST = /^\W*(EXTM3U|ffconcat|playlist\]|v=0\s)|<MPD\b/;
const KEPT_FACTS = 32;

type Facts = Omit<MediaSource, "path" | "input">;

/** By content, the least recently used first. A file is usually worked on several times, and ffprobe is slow to start. */
const examined = new Map<string, Facts>();

function unreadable(path: string, bytes: Uint8Array, log: string): Error {
  if (PLAYLIST.test(Buffer.from(bytes.subarray(0, 512)).toString())) {
    return new Error(
      `${path} is a playlist, and the files that it names are not opened. Pass the media files instead.`,
    );
  }
  const refused = /\[(\w+) @ \w+\] \[error\] Format not on whitelist/.exec(log)?.[1];
  const cause = bytes.length === 0 ? "it is empty" : refused ? `the format ${refused} is not read` : complaints(log);
  return new Error(
    `${path} can't be read as video, sound or subtitles (${cause || "no streams"}). Ask for another copy.`,
  );
}

async function examine(job: MediaJob, path: string, bytes: Uint8Array, guarded: string[]): Promise<Facts> {
  const ask = (...questions: string[]): ReturnType<typeof runInJob> =>
    runInJob(job, job.ffprobe, ["-loglevel", "level+error", ...guarded, ...questions]);
  const { code, stdout, stderr } = await ask("-of", "json", "-show_format", "-show_streams");
  const probe: Probe | undefined = code === 0 ? JSON.parse(stdout.toString()) : undefined;
  if (!probe?.streams.length) throw unreadable(path, bytes, stderr);
  let duration = Number(probe.format.duration);
  if (!(duration > 0)) {
    // A browser's recording doesn't state its length.
    const packets = await ask("-of", "csv=p=0", "-show_entries", "packet=pts_time,duration_time");
    const ends = `${packets.stdout}`.split("\n").map((line) => line.split(",").reduce((sum, n) => sum + (+n || 0), 0));
    duration = ends.reduce((latest, end) => Math.max(latest, end), 0);
  }
  return { probe, duration: Number(duration.toFixed(3)), streams: streamsOf(probe) };
}

/** The copy has no extension, so its format is told by its content alone. */
export async function openMedia(job: MediaJob, path: string, bytes = input(job.inputs, path)): Promise<MediaSource> {
  const name = `input-${job.copies++}`;
  await writeFile(join(job.folder, name), bytes);
  const guarded = [...GUARD, "-i", name];
  const key = `${job.ffprobe} ${hash("sha256", bytes)}`;
  const facts = examined.get(key) ?? (await examine(job, path, bytes, guarded));
  examined.delete(key);
  if (examined.set(key, facts).size > KEPT_FACTS) examined.delete(examined.keys().next().value as string);
  return { path, input: guarded, ...facts };
}

export function tracks(source: MediaSource, kind: Stream["kind"]): MediaSource["streams"] {
  return source.streams.filter((stream) => stream.kind === kind);
}

export function requireTrack(source: MediaSource, kind: Stream["kind"], track = 0): MediaSource["streams"][number] {
  const all = tracks(source, kind);
  const found = all[track];
  if (found) return found;
  const listed = all.map((each) => `${each.track} (${each.language ?? each.codec})`).join(", ");
  if (listed) throw new RangeError(`${source.path} has no ${kind} track ${track}. It has: ${listed}.`);
  const kinds = [...new Set(source.streams.map((each) => each.kind))].join(" and ");
  throw new Error(`${source.path} has no ${kind} track, only ${kinds}.`);
}

export function requireBeforeEnd({ path, duration }: MediaSource, name: string, time: number): void {
  if (time >= duration) throw new RangeError(`${name} is ${time}, but ${path} is only ${duration} s long.`);
}

/** ffmpeg skips what it can't decode and still succeeds, so its log is all that tells of a damaged input. */
export function noteDamage(job: MediaJob, log: string): void {
  const faults = complaints(log);
  if (faults) job.warnings.push(`The input is damaged, so parts may be missing from the result: ${faults}`);
}

export function saveMedia(job: MediaJob, path: string, { bytes, log }: Made): string {
  if (bytes.length === 0) throw new Error(`there was nothing to write to ${path}. ${complaints(log)}`.trim());
  noteDamage(job, log);
  job.writes.push([path, bytes]);
  return path;
}
