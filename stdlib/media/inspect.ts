import { checkArguments, pathArgument } from "../../src/support/arguments.js";
import type { Finding } from "../../src/support/findings.js";
import { complaints, ffmpeg } from "../programs/ffmpeg/job.js";
import type * as Api from "./api.js";
import { containerName } from "./probe.js";
import { type MediaJob, openMedia, tracks } from "./source.js";

export async function describe(job: MediaJob, args: unknown[]): ReturnType<typeof Api.describe> {
  const { path } = checkArguments('describe("/inbox/talk.mp4")', args, { path: pathArgument });
  const source = await openMedia(job, path);
  const { probe, duration } = source;
  const [video] = tracks(source, "video");
  const bytes = Number(probe.format.size);
  return {
    path,
    format: containerName(probe),
    bytes,
    duration,
    bitrate: duration && Math.round((bytes * 8) / duration),
    ...(video && { width: video.width, height: video.height, fps: video.fps }),
    streams: source.streams.map(({ index: _, ...stream }) => stream),
  };
}

/** Reads every packet but decodes none, which finds a file that was cut short at the speed of a copy. */
export async function check(job: MediaJob, [path]: unknown[]): Promise<Finding[]> {
  const { input } = await openMedia(job, String(path));
  const faults = complaints(await ffmpeg(job, [...input, "-c", "copy", "-f", "null", "-"]));
  const fix = "Make it again, or ask for another copy.";
  return faults ? [{ kind: "damaged-media", where: "the file", message: `It is damaged: ${faults}`, fix }] : [];
}
