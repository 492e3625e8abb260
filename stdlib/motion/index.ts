import { basename } from "node:path";
import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { Slots } from "../../src/support/slots.js";
import types from "./api.d.ts?raw";
import { renderScene } from "./binding.js";
import docs from "./README.md?raw";
import { type MotionOptions, settleMotionOptions } from "./settings.js";
import recipe from "./skills/animated-chart.md?raw";

export type { MotionOptions };

/**
 * Limits that give a render time to finish.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [motion()], limits: MOTION_LIMITS });
 */
export const MOTION_LIMITS: Readonly<{ runTimeoutMs: number }> = Object.freeze({ runTimeoutMs: 240_000 });

/** The lines of the types that hold only with ffmpeg: a comment's, and the option below it. */
const ABOUT_VIDEO = /^.*For a video.*\n(?: +\w+\?:.*\n)?/gm;

/**
 * `env:motion`: renders a React scene to video or frames, the same bytes each time. It needs Chromium and the packages
 * `playwright-core`, `react` and `react-dom`, and for video, ffmpeg.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [motion()], limits: MOTION_LIMITS });
 */
export function motion(options: MotionOptions = {}): Adapter {
  const { settings, missing, warnings } = settleMotionOptions(options);
  const { browser, ffmpeg, maxFrames, maxBrowsers, formats } = settings;
  const slots = new Slots(maxBrowsers);
  return defineAdapter({
    name: "motion",
    description: `Renders an animated React scene to ${ffmpeg ? "MP4, WebM, GIF or " : ""}PNG frames`,
    types: ffmpeg ? types : types.replace(ABOUT_VIDEO, ""),
    docs: `${docs}\nOne render has at most ${maxFrames} frames.\n`,
    skills: ffmpeg
      ? [{ name: "animated-chart", summary: "Turn figures into a short animated video", body: recipe }]
      : [],
    repeatable: true,
    unavailable: missing.join("; ") || undefined,
    warnings,
    create: (fs, ctx): typeof import("./api.js") => ({
      render: (...args) => slots.take(() => renderScene({ name: "render", args, settings }, fs, ctx), ctx.signal),
      still: (...args) => slots.take(() => renderScene({ name: "still", args, settings }, fs, ctx), ctx.signal),
      capabilities: async () => ({
        browser: basename(browser),
        canRender: true,
        reanimated: false,
        maxFrames,
        maxBrowsers,
        formats,
      }),
    }),
  });
}
