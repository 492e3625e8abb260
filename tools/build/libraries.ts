import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { FONT_FILES } from "../../stdlib/formats/fonts/files.js";
import { fontSource } from "./fonts.js";
import { bundleForContext, bundlesIn, GUEST_FOLDER } from "./in-context.js";

const FOLDER = "stdlib/libraries";
const NATIVE_CODECS = `./${FOLDER}/pdf/native-codecs.ts`;
const PDFKIT = "node_modules/pdfkit/js";

/** Modules whose CommonJS text is given here, in place of whatever has that name. */
function virtual(modules: Record<string, string>): Plugin {
  return {
    name: "virtual",
    setup(plugin): void {
      plugin.onResolve({ filter: /^[\w:-]+$/ }, ({ path }) => {
        const name = path.replace(/^node:/, "");
        return Object.hasOwn(modules, name) ? { path: name, namespace: "virtual" } : undefined;
      });
      plugin.onLoad({ filter: /./, namespace: "virtual" }, ({ path }) => ({
        contents: modules[path],
        resolveDir: ".",
      }));
    },
  };
}

/** Replaces each named package with the export of that name. */
function standIns(file: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `module.exports = require("./${FOLDER}/${file}").${name}`]));
}

/** The context has its own text decoding, which loads the large tables only if they are needed. */
const sharedDecoder: Plugin = {
  name: "shared-decoder",
  setup: (plugin) =>
    plugin.onResolve({ filter: /\/support\/text\.js$/ }, () => ({ path: "workbench-text", external: true })),
};

function pdfkitOptions(): BuildOptions {
  const fonts = readdirSync(`${PDFKIT}/standard-fonts`).filter((file) => file.endsWith(".cjs"));
  const loaders = fonts.map(
    (file) => `"./standard-fonts/${file}": () => require("./${PDFKIT}/standard-fonts/${file}")`,
  );
  return {
    // Only its Node build takes paths.
    platform: "neutral",
    conditions: ["node"],
    mainFields: ["module", "main"],
    alias: { pdfkit: resolve(PDFKIT, "pdfkit.node.mjs") },
    define: { "import.meta.url": '"file:///pdfkit/"' },
    loader: { ".icc": "binary" },
    plugins: [
      virtual({
        ...standIns("pdf/lazy-fontkit.ts", "fontkit"),
        // It loads each standard font's metrics through createRequire.
        module: `exports.createRequire = () => (path) => ({ ${loaders.join(", ")} })[path]()`,
        "pdfkit-colour-profile": `module.exports = require("./${PDFKIT}/data/sRGB_IEC61966_2_1.icc")`,
      }),
    ],
  };
}

/** Builds the libraries that scripts import, and the parts that they load only when needed. */
export async function buildLibraries(): Promise<string[]> {
  const options: Record<string, BuildOptions> = {
    exceljs: {
      plugins: [sharedDecoder, virtual(standIns("exceljs/stand-ins.ts", "archiver", "jszip", "tmp", "unzipper"))],
    },
    pdfkit: pdfkitOptions(),
    "workbench-fontkit": { alias: { "brotli/decompress.js": NATIVE_CODECS, fflate: NATIVE_CODECS } },
    pptxgenjs: { plugins: [virtual(standIns("no-network.ts", "https"))] },
  };
  const libraries = bundlesIn(FOLDER).map((entry) =>
    bundleForContext({
      entryPoints: [entry],
      outdir: entry.out.startsWith("workbench-") ? GUEST_FOLDER : "dist/libraries",
      ...options[entry.out],
    }),
  );
  return (await Promise.all([...libraries, buildFonts()])).flat();
}

/** Each face of the default font as a bundle that exports its base64, since a context can load nothing but bundles. */
function buildFonts(): Promise<string[]> {
  const faces = Object.entries(FONT_FILES).map(([style, file]): [string, string] => [
    `workbench-font-${style}`,
    `module.exports = require("./${fontSource(file)}")`,
  ]);
  return bundleForContext({
    entryPoints: faces.map(([name]) => ({ in: name, out: name })),
    outdir: GUEST_FOLDER,
    plugins: [virtual(Object.fromEntries(faces))],
    loader: { ".ttf": "base64" },
    footer: {},
    lineLimit: 0,
  });
}
