import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** `import text from "./file.md?raw"` gives the file's text. */
const rawImports: Plugin = {
  name: "raw",
  setup(plugin): void {
    plugin.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: relative(".", resolve(resolveDir, path.replace(/\?raw$/, ""))),
      namespace: "raw",
    }));
    plugin.onLoad({ filter: /./, namespace: "raw" }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "text",
    }));
  },
};

/** Runs esbuild and returns the files that went into its output, for the licence notices. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({
    bundle: true,
    target: "node20.19",
    legalComments: "none",
    logLevel: "warning",
    ...options,
    plugins: [rawImports, ...(options.plugins ?? [])],
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
}

/** The source files whose names end with `suffix`. */
export function sourcesEnding(suffix: string): string[] {
  return ["src", "persistence", "stdlib"].flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(suffix))
      .map((file) => join(root, file)),
  );
}

/** The folders of the packages that these files belong to. */
export function packageRoots(files: readonly string[]): string[] {
  return [...new Set(files.flatMap((file) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []))];
}
