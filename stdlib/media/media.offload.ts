import type { Outcome } from "../calls/engine-call.js";
import type { Inputs } from "../formats/inputs.js";
import { inJob, type JobSettings } from "../programs/ffmpeg/job.js";
import type * as Api from "./api.js";
import { clip, concat, transcode } from "./edit.js";
import { check, describe } from "./inspect.js";
import { frames, slideshow, thumbnail, waveform } from "./pictures.js";
import { extractAudio, loudness, normalize } from "./sound.js";
import type { MediaJob } from "./source.js";
import { burnSubtitles, extractSubtitles } from "./subtitles.js";

type Engine = {
  [Name in keyof typeof Api]: (job: MediaJob, args: unknown[]) => Promise<Awaited<ReturnType<(typeof Api)[Name]>>>;
};

const functions = {
  ...({
    describe,
    thumbnail,
    frames,
    clip,
    concat,
    transcode,
    extractAudio,
    loudness,
    normalize,
    waveform,
    extractSubtitles,
    burnSubtitles,
    slideshow,
  } satisfies Engine),
  check,
};

type Call = [name: keyof typeof functions, args: unknown[], settings: JobSettings & { ffprobe: string }];

export function call([name, args, settings]: Call, inputs: Inputs): Promise<Outcome<unknown>> {
  return inJob(settings, async (base) => {
    const job: MediaJob = { ...base, ffprobe: settings.ffprobe, inputs, copies: 0, writes: [], warnings: [] };
    const result = await functions[name](job, args);
    return { result, writes: job.writes, warnings: job.warnings };
  });
}
