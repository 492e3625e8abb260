import { VIDEO_FORMATS, type VideoFormat } from "../programs/ffmpeg/video.js";
import type { AudioOptions } from "./api.js";

type Codec = Exclude<AudioOptions["codec"], "copy" | undefined>;

export const SOUND_FORMATS = ["mp3", "m4a", "aac", "wav", "flac", "ogg", "opus"] as const;
export const MEDIA_FORMATS = [...VIDEO_FORMATS, ...SOUND_FORMATS] as const;
export type MediaFormat = (typeof MEDIA_FORMATS)[number];

const ENCODERS: Record<Codec, string> = {
  mp3: "libmp3lame",
  aac: "aac",
  flac: "flac",
  opus: "libopus",
  vorbis: "libvorbis",
  pcm: "pcm_s16le",
};

/** The sound that each format can hold, the usual kind first. */
const HOLDS: Record<MediaFormat, readonly Codec[]> = {
  mp4: ["aac", "mp3"],
  m4v: ["aac"],
  mov: ["aac", "mp3", "pcm"],
  mkv: ["aac", "mp3", "flac", "opus", "vorbis", "pcm"],
  webm: ["opus", "vorbis"],
  gif: [],
  mp3: ["mp3"],
  m4a: ["aac"],
  aac: ["aac"],
  wav: ["pcm"],
  flac: ["flac"],
  ogg: ["vorbis", "opus", "flac"],
  opus: ["opus"],
};

export function isVideoFormat(format: MediaFormat): format is VideoFormat {
  return VIDEO_FORMATS.includes(format as VideoFormat);
}

/** The options that encode sound for a format. `present` is the input's codec, for "copy". */
export function soundEncoding(format: MediaFormat, options: AudioOptions = {}, present = ""): string[] {
  const { codec = HOLDS[format][0], bitrate, sampleRate, channels } = options;
  const wanted = (codec === "copy" ? present.replace(/_.*/, "") : codec) as Codec;
  if (!HOLDS[format].includes(wanted)) {
    const fitting = SOUND_FORMATS.find((each) => HOLDS[each].includes(wanted));
    const other = fitting ? `, or write a .${fitting} file` : "";
    throw new TypeError(`a .${format} file can't hold ${wanted} sound. Leave out codec${other}.`);
  }
  const changes = Object.entries({ "-b:a": bitrate && `${bitrate}k`, "-ar": sampleRate, "-ac": channels });
  const given = changes.flatMap(([option, value]) => (value ? [option, `${value}`] : []));
  if (codec === "copy" && given.length > 0) {
    throw new TypeError('codec "copy" can\'t change the bitrate, sampleRate or channels. Leave out codec.');
  }
  return ["-c:a", codec === "copy" ? codec : ENCODERS[wanted], ...given];
}

/** The options that carry every sound track of an input into a video. */
export function keptSound(format: VideoFormat): string[] {
  return format === "gif" ? [] : ["-map", "0:a?", ...soundEncoding(format)];
}
