import sharp from "sharp";
import { bundleForContext } from "./in-context.js";

/** Builds the `sharp` that scripts import, which records a chain for the images module to run. */
export function buildSharpLibrary(): Promise<string[]> {
  const constants = Object.entries(sharp).filter(([name, value]) => typeof value === "object" && name !== "queue");
  return bundleForContext({
    entryPoints: ["stdlib/images/sharp/library.ts"],
    outfile: "dist/libraries/sharp.js",
    define: { SHARP_CONSTANTS: JSON.stringify(Object.fromEntries(constants)) },
  });
}
