// Times are in seconds. The output's extension picks its format, and a function gives back the output's path.
// Video: mp4, m4v, mov, mkv, webm, gif. Sound: mp3, m4a, aac, wav, flac, ogg, opus. Pictures: png, jpg.

export interface Stream {
  /** "cover" is a still picture, such as album art. */
  kind: "video" | "audio" | "subtitle" | "cover" | "data";
  codec: string;
  /** Counted from 0 among the streams of its kind. */
  track: number;
  language?: string;
  title?: string;
  width?: number;
  height?: number;
  fps?: number;
  channels?: number;
  sampleRate?: number;
}

export interface AudioOptions {
  /** By default the usual one for the extension. "copy" keeps the sound as it is. */
  codec?: "mp3" | "aac" | "flac" | "opus" | "vorbis" | "pcm" | "copy";
  /** In kbps. */
  bitrate?: number;
  sampleRate?: number;
  channels?: number;
  /** Which sound track, from 0. */
  track?: number;
}

/** `width` and `height` are as it is shown, after any rotation. `bitrate` is in bits a second. */
export function describe(path: string): Promise<{
  path: string;
  format: string;
  bytes: number;
  duration: number;
  bitrate: number;
  width?: number;
  height?: number;
  fps?: number;
  streams: Stream[];
}>;

/** The picture that shows at `at`: by default at 1, or in the middle of a shorter video. */
export function thumbnail(input: string, output: string, at?: number): Promise<string>;

/** Writes `<dir>/frame-0001.png` and so on, from time 0. By default `fps` is 1 and `limit` 200. */
export function frames(input: string, dir: string, options?: { fps?: number; limit?: number }): Promise<string[]>;

/** Cuts at exactly these times, not at keyframes. */
export function clip(input: string, output: string, range: { start?: number; end?: number }): Promise<string>;

/** Joins files in order, each fitted into the size of the first. One with no sound gets silence. */
export function concat(inputs: string[], output: string): Promise<string>;

export function transcode(
  input: string,
  output: string,
  options?: {
    /** From 0 to 51: higher is smaller and worse. By default 23, or 32 for webm. */
    crf?: number;
    /** Width and height. -1 for one of them keeps the shape. */
    scale?: [number, number];
    fps?: number;
  },
): Promise<string>;

export function extractAudio(input: string, output: string, options?: AudioOptions): Promise<string>;

/** By EBU R 128. Silence has `lufs: -Infinity`. */
export function loudness(
  input: string,
): Promise<{ path: string; lufs: number; truePeak: number; range: number; threshold: number }>;

/** Brings the sound to a loudness: by default `lufs: -14, truePeak: -1.5, range: 11`. A video output keeps the picture. */
export function normalize(
  input: string,
  output: string,
  options?: AudioOptions & { lufs?: number; truePeak?: number; range?: number },
): Promise<string>;

/** Draws the sound on white. `size` is `[1000, 200]` by default; `colour` is a name or "#rrggbb". */
export function waveform(
  input: string,
  output: string,
  options?: { size?: [number, number]; colour?: string },
): Promise<string>;

/** Writes a subtitle track as srt, vtt or ass. The input may be a subtitle file, and `encoding` is then its text's. */
export function extractSubtitles(
  input: string,
  output: string,
  options?: { track?: number; encoding?: string },
): Promise<string>;

/** Draws subtitles into the picture: those of the srt, vtt or ass file `subtitles`, or else the video's own. */
export function burnSubtitles(
  input: string,
  output: string,
  options?: { track?: number; subtitles?: string; encoding?: string },
): Promise<string>;

/** Shows each image for `frameMs`, 1000 by default, fitted into `size`: by default the first's, up to 1920 a side. */
export function slideshow(
  images: string[],
  output: string,
  options?: { frameMs?: number; size?: [number, number] },
): Promise<string>;
