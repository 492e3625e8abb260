import { basename } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { bundle, sourcesEnding } from "./bundle.js";

export const GUEST_FOLDER = "dist/runner/guest";
const SUFFIX = ".bundle.ts";

/** The entry points below a folder: `NAME.bundle.ts` is built to `NAME.js`. */
export function bundlesIn(folder: string): Array<{ in: string; out: string }> {
  return sourcesEnding(SUFFIX)
    .filter((file) => file.startsWith(folder))
    .map((file) => ({ in: file, out: basename(file, SUFFIX) }));
}

export const builtinBundles = bundlesIn("src/runtime/guest/bundles/");

/** Leaves imports of the built-in bundles to the context's `require`, so that all share one `Buffer` and one `fs`. */
const sharedBuiltins: Plugin = {
  name: "shared-builtins",
  setup(plugin): void {
    const names = new Set(builtinBundles.map(({ out }) => out));
    plugin.onResolve({ filter: /^[a-z][\w:/-]*$/ }, ({ path }) => {
      const name = path.replace(/^node:|\/$/g, "").replace("/", "-");
      if (names.has(name) || /^workbench[:-]/.test(name)) return { path: name, external: true };
      return name === "abort-controller" ? { path: "workbench-web", external: true } : undefined;
    });
  },
};

/** Builds CommonJS text for a script's context. An entry's default export, if it has one, is the whole module. */
export function bundleForContext(options: BuildOptions): Promise<string[]> {
  return bundle({
    format: "cjs",
    platform: "browser",
    // Names stay, for stack traces and for libraries that read `constructor.name`.
    minifyWhitespace: true,
    lineLimit: 500,
    supported: { "dynamic-import": false },
    inject: ["tools/build/private-process.js"],
    footer: { js: "module.exports = module.exports.default ?? { ...module.exports };" },
    ...options,
    define: { global: "globalThis", ...options.define },
    plugins: [...(options.plugins ?? []), sharedBuiltins],
  });
}
