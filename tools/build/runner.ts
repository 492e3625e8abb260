import { mkdir, writeFile } from "node:fs/promises";
import type { BuildOptions } from "esbuild";
import { bundle } from "./bundle.js";

const FOLDER = "dist/runner";

/** Builds the runner as self-contained files, because their folder is all that it is allowed to read. */
export async function buildRunner(): Promise<string[]> {
  await mkdir(`${FOLDER}/guest`, { recursive: true });
  // piscina loads an ES module with `new Function`, which the runner forbids.
  await writeFile(`${FOLDER}/package.json`, '{ "type": "commonjs" }\n');
  const node: BuildOptions = {
    outdir: FOLDER,
    format: "cjs",
    platform: "node",
    external: ["@napi-rs/nice"],
    // Sloppy functions would show as `caller` to a library.
    banner: { js: '"use strict";' },
    // When V8 has to format a stack by itself, this name stands in for the file's host path.
    footer: { js: "//# sourceURL=workbench:runner" },
  };
  const built = await Promise.all([
    bundle({
      ...node,
      entryPoints: {
        main: "src/runtime/runner/main.ts",
        task: "src/runtime/runner/task.ts",
        worker: "node_modules/piscina/dist/worker.js",
      },
      alias: {
        piscina: "./node_modules/piscina/dist/index.js",
        "node:assert": "./tools/build/late-assert.cjs",
        "node:perf_hooks": "./tools/build/plain-clock.cjs",
      },
    }),
    bundle({
      entryPoints: ["src/runtime/guest/boot.ts"],
      outdir: FOLDER,
      format: "iife",
      globalName: "guest",
      // The file is an expression whose value is `boot`, and leaves no global behind.
      banner: { js: '(() => { "use strict";' },
      footer: { js: "return guest.boot; })()" },
    }),
  ]);
  return built.flat();
}
