import { builtinBundles, bundleForContext } from "./in-context.js";

/** Builds what runs inside a script's context. */
export async function buildGuestBundles(): Promise<string[]> {
  const outdir = "dist/runner/guest";
  const isEncodings = ({ out }: { out: string }): boolean => out === "workbench-encodings";
  const bundled = await Promise.all([
    bundleForContext({ entryPoints: builtinBundles.filter((entry) => !isEncodings(entry)), outdir }),
    // The browser build of this one relies on a native TextDecoder, which is what it is here to stand in for.
    bundleForContext({ entryPoints: builtinBundles.filter(isEncodings), outdir, platform: "neutral" }),
  ]);
  return bundled.flat();
}
