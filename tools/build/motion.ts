import { bundle } from "./bundle.js";

/** Builds what runs in the browser beside a motion scene. */
export function buildMotionPlayer(): Promise<string[]> {
  return bundle({
    entryPoints: ["stdlib/motion/page/player.ts"],
    outfile: "dist/libraries/motion-player.js",
    format: "iife",
    platform: "browser",
  });
}
