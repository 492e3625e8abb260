import { resolve } from "node:path";
import { findInPackage, findProgram, USUAL_BROWSERS } from "../../src/support/find-program.js";
import { settleLimits } from "../../src/support/options.js";

export interface MotionOptions {
  /** The folder whose `node_modules` has React: by default the working directory. */
  resolveFrom?: string;
  /** By default Chromium or Chrome, on the PATH or where macOS installs it. */
  browserPath?: string;
  /** By default `ffmpeg`, on the PATH. Without it, only PNG frames are made. */
  ffmpegPath?: string;
  /** For one render: 180,000 by default. */
  timeoutMs?: number;
  /** The most frames in one render: 1,800 by default. */
  maxFrames?: number;
  /** How many renders may run at once: 2 by default. */
  maxBrowsers?: number;
  /** How long a browser is kept for the next render: 30,000 by default. */
  browserIdleMs?: number;
}

const LIMITS = { timeoutMs: 180_000, maxFrames: 1800, maxBrowsers: 2, browserIdleMs: 30_000 };
const TYPES = { resolveFrom: "string", browserPath: "string", ffmpegPath: "string" } as const;

/** A program that was not found is an empty path. */
export interface MotionSettings extends Readonly<typeof LIMITS> {
  browser: string;
  ffmpeg: string;
  /** A file from which React resolves. */
  reactFrom: string;
  formats: Array<"mp4" | "webm" | "gif" | "png">;
}

/** Finds the programs and packages, and loads none of them. */
export function settleMotionOptions(options: MotionOptions): {
  settings: MotionSettings;
  missing: string[];
  warnings: string[];
} {
  const limits = settleLimits("motion", { ...options }, { limits: LIMITS, types: TYPES });
  const { resolveFrom = ".", browserPath, ffmpegPath = "ffmpeg" } = options;
  const browser = findProgram(...(browserPath === undefined ? USUAL_BROWSERS : [browserPath])) ?? "";
  const ffmpeg = findProgram(ffmpegPath) ?? "";
  const places = [resolve(resolveFrom, "index.js"), ...(options.resolveFrom ? [] : [import.meta.url])];
  const reactFrom = places.find((from) => findInPackage(from, "react") && findInPackage(from, "react-dom")) ?? "";
  const packages = [
    ...(findInPackage(import.meta.url, "playwright-core") ? [] : ["playwright-core"]),
    ...(reactFrom ? [] : ["react", "react-dom"]),
  ];
  return {
    settings: { ...limits, browser, ffmpeg, reactFrom, formats: ffmpeg ? ["mp4", "webm", "gif", "png"] : ["png"] },
    missing: [
      ...(browser ? [] : [`${browserPath ?? "Chromium"} was not found. To install it: apt-get install chromium`]),
      ...(packages.length > 0 ? [`it needs optional packages. Install with: npm install ${packages.join(" ")}`] : []),
    ],
    warnings: ffmpeg
      ? []
      : [`${ffmpegPath} was not found, so it makes only PNG frames. For video: apt-get install ffmpeg`],
  };
}
