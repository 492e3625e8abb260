import type { Stream } from "./api.js";

interface ProbedStream {
  index: number;
  codec_type?: string;
  codec_name?: string;
  width?: number;
  height?: number;
  sample_aspect_ratio?: string;
  avg_frame_rate?: string;
  r_frame_rate?: string;
  channels?: number;
  sample_rate?: string;
  disposition?: { attached_pic?: number };
  side_data_list?: Array<{ rotation?: number }>;
  tags?: { language?: string; title?: string };
}

/** What ffprobe prints. */
export interface Probe {
  format: { format_name: string; duration?: string; size: string; tags?: { major_brand?: string } };
  streams: ProbedStream[];
}

/** ffprobe gives the rate of the clock, such as 1000, when frames come at uneven times. */
const MAX_PEAK_FPS = 60;

function ratio(text = ""): number | undefined {
  const [above, below] = text.split(/[/:]/).map(Number);
  return above && below ? above / below : undefined;
}

function kindOf({ codec_type: type, disposition }: ProbedStream): Stream["kind"] {
  if (disposition?.attached_pic) return "cover";
  return type === "video" || type === "audio" || type === "subtitle" ? type : "data";
}

function pictureOf(stream: ProbedStream): Pick<Stream, "width" | "height" | "fps"> {
  const stored = [Math.round((stream.width ?? 0) * (ratio(stream.sample_aspect_ratio) ?? 1)), stream.height];
  const sideways = stream.side_data_list?.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
  const [width, height] = sideways ? stored.reverse() : stored;
  const fps = ratio(stream.avg_frame_rate) ?? ratio(stream.r_frame_rate);
  return { width, height, ...(fps && { fps: Number(fps.toFixed(3)) }) };
}

/** A steady frame rate that loses nothing of a stream whose own rate varies. */
export function rateOf({ streams }: Probe, index: number): number {
  const { avg_frame_rate: average, r_frame_rate: peak } = streams[index] ?? {};
  return Math.max(ratio(average) ?? 0, Math.min(MAX_PEAK_FPS, ratio(peak) ?? MAX_PEAK_FPS));
}

export function streamsOf({ streams }: Probe): Array<Stream & { index: number }> {
  const counts = { video: 0, audio: 0, subtitle: 0, cover: 0, data: 0 };
  return streams.map((stream) => {
    const kind = kindOf(stream);
    const { language, title } = stream.tags ?? {};
    return {
      index: stream.index,
      kind,
      codec: stream.codec_name ?? "unknown",
      track: counts[kind]++,
      ...(language && language !== "und" && { language }),
      ...(title && { title }),
      ...(kind === "video" && pictureOf(stream)),
      ...(kind === "audio" && { channels: stream.channels, sampleRate: Number(stream.sample_rate) }),
    };
  });
}

/** One name, where ffprobe gives a family such as "mov,mp4,m4a,3gp,3g2,mj2". */
export function containerName({ format, streams }: Probe): string {
  const [family = ""] = format.format_name.split(/[,_]/);
  if (family === "mov") return { "qt  ": "mov", "M4A ": "m4a" }[format.tags?.major_brand ?? ""] ?? "mp4";
  if (family !== "matroska") return family;
  return streams.every(({ codec_name = "" }) => /^(vp[89]|av1|opus|vorbis|webvtt)$/.test(codec_name)) ? "webm" : "mkv";
}
