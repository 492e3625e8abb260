import { clock } from "./arguments.js";
import { rateOf } from "./probe.js";
import { type MediaSource, requireTrack } from "./source.js";

/** Formats that list their keyframes. In the others a seek can land after one, and the picture is lost until the next. */
const INDEXED = /^(mov|matroska|avi|wav|flac)\b/;
/** Holds the last picture, for sound that goes on longer. */
const HOLD = "tpad=stop=-1:stop_mode=clone";

/**
 * How to read a source from a time on, with the picture that is showing then. ffmpeg's exact seek begins at the next
 * picture, which in a screen recording or a slideshow can be many seconds later.
 */
export function readingFrom(
  source: MediaSource,
  start: number,
): { input: string[]; picture(fps: number): string; sound: string } {
  const seeks = start > 0 && INDEXED.test(source.probe.format.format_name);
  const shift = `PTS-${clock(seeks ? 0 : start)}/TB`;
  return {
    input: [...(seeks ? ["-noaccurate_seek", "-ss", clock(start)] : []), ...source.input],
    picture: (fps) => `${HOLD},setpts=${shift},fps=${fps}:start_time=0`,
    sound: `asetpts=${shift},atrim=start=0`,
  };
}

/** The options and filters that keep only the part of a source between two times. */
export function cutting(
  source: MediaSource,
  start: number,
  end: number,
): { input: string[]; picture(): string; sound: string } {
  const { input, picture, sound } = readingFrom(source, start);
  return {
    input,
    picture(): string {
      const fps = rateOf(source.probe, requireTrack(source, "video").index);
      return `${picture(fps)},trim=end_frame=${Math.max(1, Math.round((end - start) * fps))}`;
    },
    sound: `${sound}:end=${clock(end - start)}`,
  };
}
