import { builtinBundles, bundleForContext, GUEST_FOLDER } from "./in-context.js";
import { buildLibraries } from "./libraries.js";

/** Builds what runs inside a script's context. */
export async function buildGuestBundles(): Promise<string[]> {
  const outdir = GUEST_FOLDER;
  const isEncodings = ({ out }: { out: string }): boolean => out === "workbench-encodings";
  const bundled = await Promise.all([
    bundleForContext({ entryPoints: builtinBundles.filter((entry) => !isEncodings(entry)), outdir }),
    // The browser build of this one relies on a native TextDecoder, which is what it is here to stand in for.
    bundleForContext({ entryPoints: builtinBundles.filter(isEncodings), outdir, platform: "neutral" }),
    buildLibraries(),
  ]);
  return bundled.flat();
}
