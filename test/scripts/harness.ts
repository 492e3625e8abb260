import { constants, createContext, runInContext } from "node:vm";
import { buildSync } from "esbuild";
import { resolveImport } from "../../src/scripts/resolve.js";
import { perform } from "../../src/scripts/script-jobs.offload.js";
import type { ImportScope, ProvidedModule } from "../../src/scripts/types.js";
import { Content } from "../../src/vfs/content.js";

export type Files = Record<string, string>;

const fn = { kind: "function" } as const;

function bundled(specifier: string, exports: string[] | null, groups = {}): ProvidedModule {
  return { specifier, exports, groups, source: { kind: "bundle", bundle: specifier.replace("node:", "") } };
}

function adapter(name: string, members): ProvidedModule {
  const source = { kind: "adapter" as const, name, members, borrowed: {} };
  return { specifier: `env:${name}`, exports: Object.keys(members), source };
}

export const BUILT_IN = [
  bundled("env:fs", ["readFile", "readBytes", "writeFile", "readdir", "rm", "glob"]),
  bundled("env:std", ["csv", "json", "sleep"], { csv: ["parse", "rows", "stringify"], json: ["parse", "stringify"] }),
  bundled("env:assert", ["equal", "ok"]),
  ...["fs", "node:fs"].map((name) => bundled(name, ["readFile", "readFileSync", "promises"])),
  ...["path", "node:path"].map((name) => bundled(name, ["join", "parse"])),
];

export const MODULES = [
  ...BUILT_IN,
  adapter("documents", { describe: fn, pdf: { kind: "group", members: { create: fn, merge: fn } } }),
  adapter("spreadsheets", { describe: fn, read: fn }),
  bundled("exceljs", ["Workbook"]),
  bundled("unlisted", null),
];

export function scopeOf(files: Files, modules = MODULES): ImportScope {
  const contents = new Map(Object.entries(files).map(([path, text]) => [path, Content.copyOf(text)]));
  return {
    modules: new Map(modules.map((module) => [module.specifier, module])),
    file: async (path) => contents.get(path) ?? null,
    filesUnder: async (dir) => [...contents.keys()].filter((path) => path.startsWith(`${dir}/`)),
    apart: perform,
  };
}

let linkerCode: string | undefined;

/** The linker in a context with no code generation. `provided` is the source of an object of bundles' exports. */
export async function linkerFor(files: Files, provided = "{}") {
  linkerCode ??= buildSync({
    entryPoints: ["src/runtime/guest/linker.ts"],
    bundle: true,
    write: false,
    globalName: "linker",
  }).outputFiles[0].text;
  const context = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false } });
  const scope = scopeOf(files);
  // The linker resolves synchronously, so every string in a file is resolved beforehand.
  const resolved = new Map<string, unknown>();
  for (const [from, text] of [...Object.entries(files), ["/", JSON.stringify(Object.keys(files))]]) {
    for (const [, specifier] of text.matchAll(/["'`]([./][\w./-]*|env:\w+|exceljs)["'`]/g)) {
      resolved.set(`${from} ${specifier}`, await resolveImport(specifier, from, scope).catch((error) => error));
    }
  }
  const bundles = runInContext(`(${provided})`, context);
  const linker = runInContext(
    `(() => { ${linkerCode}; return linker.createLinker; })()`,
    context,
  )({
    resolve(specifier, from) {
      const result = resolved.get(`${from} ${specifier}`) ?? new Error(`unknown import ${specifier}`);
      if (result instanceof Error) throw result;
      return result;
    },
    evaluate: (code, filename) => runInContext(code, context, { filename, lineOffset: -1 }),
    provide: (source) => bundles[source.bundle ?? source.name],
  });
  return { context, load: (path: string) => linker.import(path, "/") };
}
