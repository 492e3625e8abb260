import { dirname, join } from "node:path";
import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import { findProgram } from "../../src/support/find-program.js";
import { heldLimits } from "../../src/support/held-limits.js";
import { settleLimits } from "../../src/support/options.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine } from "../calls/engine-call.js";
import types from "./api.d.ts?raw";
import docs from "./README.md?raw";
import recipe from "./skills/captioned-clip.md?raw";

export interface MediaOptions {
  /** By default `ffmpeg`, on the PATH. */
  ffmpegPath?: string;
  /** By default the `ffprobe` beside ffmpeg, or else on the PATH. */
  ffprobePath?: string;
  /** For one call: 120,000 by default. */
  timeoutMs?: number;
}

const KNOWN_OPTIONS = {
  limits: { timeoutMs: 120_000 },
  types: { ffmpegPath: "string", ffprobePath: "string" },
} as const;
const ENGINE = new URL("./media.offload.js", import.meta.url);
const EXTENSIONS =
  "mp4 m4v mov mkv webm avi wmv flv mpg mpeg m2ts 3gp ogv mp3 m4a aac wav flac ogg oga opus aiff wma amr";
const MAGIC = [
  ...["ftypisom", "ftypmp4", "ftypM4", "ftypqt"].map((bytes) => ({ bytes, offset: 4 })),
  ...["WAVEfmt ", "AVI LIST"].map((bytes) => ({ bytes, offset: 8 })),
  ...["OggS\0", "fLaC", "ID3\x03", "ID3\x04", [0x1a, 0x45, 0xdf, 0xa3]].map((bytes) => ({ bytes })),
];

/**
 * `env:media`: reads, cuts, joins and converts video and sound. It needs ffmpeg.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [media()], limits: { runTimeoutMs: 150_000 } });
 */
export function media(options: MediaOptions = {}): Adapter {
  const { timeoutMs } = settleLimits("media", { ...options }, KNOWN_OPTIONS);
  const { ffmpegPath = "ffmpeg", ffprobePath } = options;
  const ffmpeg = findProgram(ffmpegPath);
  const ffprobe =
    ffmpeg && findProgram(...(ffprobePath ? [ffprobePath] : [join(dirname(ffmpeg), "ffprobe"), "ffprobe"]));
  const missing = ffmpeg ? (ffprobePath ?? "ffprobe") : ffmpegPath;

  function call<Result>(fs: EnvFs, ctx: AdapterContext, name: string, args: unknown[]): Promise<Result> {
    const settings = { ffmpeg, ffprobe, timeoutMs, limits: heldLimits(fs.limits) };
    const subtitles = name === "burnSubtitles" && (args[2] as { subtitles?: unknown } | undefined)?.subtitles;
    return callEngine(fs, ctx, ENGINE, "call", [name, args, settings], [args[0], subtitles].flat());
  }

  return defineAdapter({
    name: "media",
    description: "Cuts, joins, converts and captions video and sound",
    types,
    docs,
    skills: [{ name: "captioned-clip", summary: "Cut a video, caption it and even out its sound", body: recipe }],
    handles: { extensions: EXTENSIONS.split(" ").map((name) => `.${name}`), magic: MAGIC },
    repeatable: true,
    unavailable: ffprobe ? undefined : `${missing} was not found. To install it: apt-get install ffmpeg`,
    create(fs, ctx): typeof import("./api.js") {
      const bound =
        <Result>(name: string) =>
        (...args: unknown[]): Promise<Result> =>
          call(fs, ctx, name, args);
      return {
        describe: bound("describe"),
        thumbnail: bound("thumbnail"),
        frames: bound("frames"),
        clip: bound("clip"),
        concat: bound("concat"),
        transcode: bound("transcode"),
        extractAudio: bound("extractAudio"),
        loudness: bound("loudness"),
        normalize: bound("normalize"),
        waveform: bound("waveform"),
        extractSubtitles: bound("extractSubtitles"),
        burnSubtitles: bound("burnSubtitles"),
        slideshow: bound("slideshow"),
      };
    },
    check: (path, fs, ctx) => call(fs, ctx, "check", [path]),
  });
}
