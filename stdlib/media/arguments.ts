import * as z from "zod/mini";
import { between, pathArgument, wholeBetween } from "../../src/support/arguments.js";

/** Above 8K video. */
const MAX_SIDE = 8192;
const MAX_FPS = 240;

/** Ten days, which also keeps a time from being printed with an exponent. */
export const seconds = between(0, 864_000);
export const fps = between(0.0001, MAX_FPS);
export const track = z._default(z.int().check(z.gte(0)), 0);
export const size = z.tuple([wholeBetween(2, MAX_SIDE), wholeBetween(2, MAX_SIDE)]);
export const scale = z.tuple([wholeBetween(-2, MAX_SIDE), wholeBetween(-2, MAX_SIDE)]).check(
  z.refine(([width, height]) => width * height !== 0 && Math.max(width, height) > 0, {
    error: "a width and a height, of which one may be -1",
  }),
);

export function pathsUpTo(most: number): z.ZodMiniArray<typeof pathArgument> {
  return z.array(pathArgument).check(z.minLength(1), z.maxLength(most));
}

/** A time as ffmpeg reads it. */
export function clock(time: number): string {
  return time.toFixed(6);
}
