import { type FfmpegJob, ffmpeg, type Made, makeFile } from "./job.js";

export const VIDEO_FORMATS = ["mp4", "m4v", "mov", "mkv", "webm", "gif"] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

export interface Encoding {
  inputs: string[];
  /** A filter graph whose picture, with square pixels, comes out of its last filter, unlabelled. */
  graph: string;
  format: VideoFormat;
  crf?: number | undefined;
  /** Set when the pictures are RGB, and so have no colour tags to carry over. */
  fromPictures?: boolean;
  /** More options for the output, such as its sound. A GIF has no use for them. */
  rest?: string[];
}

/** An encoder's output depends on its number of threads, so that is not left to the machine. */
const THREADS = "4";
/** Players need 4:2:0 colour, which needs even sides. */
const EVEN_SIDES = "ceil(iw/2)*2:ceil(ih/2)*2";
const BT709_TAGS = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"];

function encoder(format: VideoFormat, crf: number | undefined): string[] {
  if (format === "webm") return ["-c:v", "libvpx-vp9", "-b:v", "0", "-crf", `${crf ?? 32}`, "-cpu-used", "5"];
  return ["-c:v", "libx264", "-preset", "veryfast", "-crf", `${crf ?? 23}`, ...streamable(format)];
}

/** Puts the index first, so that the file plays while it downloads. */
export function streamable(format: string): string[] {
  return /^(mp4|m4v|m4a|mov)$/.test(format) ? ["-movflags", "+faststart"] : [];
}

/** The palette has a pass of its own, because a single pass holds every frame in memory. */
async function encodeGif(job: FfmpegJob, { inputs, graph }: Encoding): Promise<Made> {
  await ffmpeg(job, [...inputs, "-filter_complex", `${graph},palettegen`, "-update", "1", "palette.png"]);
  const palette = inputs.filter((argument) => argument === "-i").length;
  const painted = `${graph}[frames];[frames][${palette}:v]paletteuse=dither=bayer:diff_mode=rectangle[video]`;
  return makeFile(job, [...inputs, "-i", "palette.png", "-filter_complex", painted, "-map", "[video]"], "gif");
}

/** Encodes a video that browsers and slide programs can play. */
export function encodeVideo(job: FfmpegJob, encoding: Encoding): Promise<Made> {
  const { inputs, graph, format, crf, fromPictures, rest = [] } = encoding;
  if (format === "gif") return encodeGif(job, encoding);
  const matrix = fromPictures ? ":out_color_matrix=bt709" : "";
  const playable = `${graph},scale=${EVEN_SIDES}:out_range=tv${matrix},setsar=1,format=yuv420p[video]`;
  const output = [...encoder(format, crf), "-threads", THREADS, ...(fromPictures ? BT709_TAGS : []), ...rest];
  return makeFile(job, [...inputs, "-filter_complex", playable, "-map", "[video]", ...output], format);
}
