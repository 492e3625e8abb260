import { copyFile, mkdir } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";

import { manifest, publicEntries } from "../manifest.js";
import { bundle, packageRoots, sourcesEnding } from "./bundle.js";

/** The tables of the CJK encodings are 350 KB that every start would parse, so they stay a file that is read on use. */
const lazyEncodingTables: Plugin = {
  name: "lazy-encoding-tables",
  setup(plugin): void {
    plugin.onResolve({ filter: /^\.\/multi-byte\.encodings\.json$/ }, async ({ path, resolveDir }) => {
      await mkdir("dist", { recursive: true });
      await copyFile(join(resolveDir, path), join("dist", path));
      return { path, external: true };
    });
  },
};

/**
 * What a first script needs on the host, where loading each package from its own files would slow every start: the
 * parsers of scripts and of options, and the text decoder. Any other is a dependency, which an audit can see.
 */
const BUNDLED =
  /\/(acorn|sucrase|ts-interface-checker|lines-and-columns|@jridgewell\/.*|zod|fastest-levenshtein|@exodus\/bytes)$/;

const ALWAYS_LOADED = ["src/index.ts", "src/support/find-program.ts", "src/net/policy.ts", "src/support/slots.ts"];

/**
 * esbuild makes a chunk for each set of entry points that share a file, and Node takes milliseconds to load each. So
 * every entry point and lazy import of ours is made to import the commonest files too, which are then one chunk.
 */
const oneSharedChunk: Plugin = {
  name: "one-shared-chunk",
  setup(plugin): void {
    plugin.onResolve({ filter: /^[^@]/ }, ({ kind, path, importer, resolveDir }) => {
      const isLazy = kind === "dynamic-import" && path.startsWith(".") && importer.endsWith(".ts");
      if ((!isLazy && kind !== "entry-point") || plugin.initialOptions.external?.includes(path)) return undefined;
      return { path: relative(".", resolve(resolveDir, path.replace(/\.js$/, ".ts"))), namespace: "with-main" };
    });
    plugin.onLoad({ filter: /./, namespace: "with-main" }, ({ path }) => {
      const companions = path.startsWith("stdlib") ? [...ALWAYS_LOADED, "stdlib/index.ts"] : ALWAYS_LOADED;
      const imports = companions.map((file) => `import "./${file}";`).join("");
      return { contents: `${imports} export * from ${JSON.stringify(`./${path}`)};`, resolveDir: "." };
    });
  },
};

/**
 * Builds what the host and the offload process load, as few files, because each one costs start-up time.
 *
 * `dist/` is flat, so `new URL("./name.offload.js", import.meta.url)` finds the build of any `name.offload.ts`.
 * Dependencies and peers are imported at run time; development dependencies are bundled.
 */
export async function buildHost(): Promise<string[]> {
  const offloaded = sourcesEnding(".offload.ts").map((file) => ({ in: file, out: basename(file, ".ts") }));
  const options = {
    format: "esm",
    platform: "node",
    splitting: true,
    // Its ES build can be shaken, and loads 10 ms sooner. The source names the CommonJS one, which Node can load.
    alias: {
      "sucrase/dist/index.js": "sucrase/dist/esm/index.js",
      "sucrase/dist/parser/index.js": "sucrase/dist/esm/parser/index.js",
    },
    external: [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), "./s3-sdk.js"],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'const require = globalThis.process.getBuiltinModule("node:module").createRequire(import.meta.url);',
    },
  } satisfies BuildOptions;
  const bundled = await Promise.all([
    // Apart, since they never share a process, and each file that both use would be one more chunk for a host to load.
    bundle({ ...options, entryPoints: publicEntries, outdir: "dist", plugins: [lazyEncodingTables, oneSharedChunk] }),
    bundle({ ...options, entryPoints: offloaded, outdir: "dist", plugins: [lazyEncodingTables] }),
    // The command imports the package as a user does. Built with it, it would split the chunks that hosts load.
    bundle({
      ...options,
      entryPoints: ["src/cli/main.ts"],
      outdir: "dist/cli",
      external: [...options.external, "foundry-workbench"],
    }),
  ]);
  const strays = packageRoots(bundled.flat()).filter((root) => !BUNDLED.test(root));
  if (strays.length > 0) throw new Error(`${strays.join(", ")} would be bundled. Move it to "dependencies".`);
  return bundled.flat();
}
