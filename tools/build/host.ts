import { basename } from "node:path";
import { manifest, publicEntries } from "../manifest.js";
import { bundle, sourcesEnding } from "./bundle.js";

/**
 * Builds what the host and the offload process load, as few files, because each one costs start-up time.
 *
 * `dist/` is flat, so `new URL("./name.offload.js", import.meta.url)` finds the build of any `name.offload.ts`.
 * Dependencies and peers are imported at run time; development dependencies are bundled.
 */
export function buildHost(): Promise<string[]> {
  const offloaded = sourcesEnding(".offload.ts").map((file) => ({ in: file, out: basename(file, ".ts") }));
  return bundle({
    entryPoints: [...publicEntries, ...offloaded],
    outdir: "dist",
    format: "esm",
    platform: "node",
    splitting: true,
    // Its ES build can be shaken, and loads 10 ms sooner. The source names the CommonJS one, which Node can load.
    alias: {
      "sucrase/dist/index.js": "sucrase/dist/esm/index.js",
      "sucrase/dist/parser/index.js": "sucrase/dist/esm/parser/index.js",
    },
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
}
