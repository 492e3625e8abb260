import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** A host may mount any number of libraries, and each compiled one holds megabytes. */
const MAX_CACHED_LIBRARIES = 12;
const MAX_CACHED_FILES = 64;
/** The cache counts against the memory of every later run in the worker. */
const MAX_CACHED_CHARACTERS = 100 * 1024;

const builtins = new Map<string, Script>();
const libraries = new Map<string, Script>();
const files = new Map<string, Script>();
let builtinFiles: Set<string> | undefined;

/** `filename` shows in stack traces. */
function compile(code: string, filename: string, lineOffset = 0): Script {
  return new Script(code, { filename, lineOffset, importModuleDynamically: refuseImport });
}

/** A script's own `import()` is compiled away, so this is a library's. A string belongs to no realm. */
function refuseImport(): never {
  throw "import() is not available inside a library";
}

/** A bundle, which evaluates to its CommonJS wrapper. */
function compileBundle(text: string, name: string): Script {
  return compile(`(function (require, module, exports) {${text}\n})`, `workbench:${name}`);
}

export function compileBoot(): Script {
  return compile(readFileSync(join(__dirname, "boot.js"), "utf8"), "workbench:boot");
}

/** The built-in bundle that a bundle means by `specifier`, if any: `node:fs/promises` is `fs-promises`. */
export function builtinName(specifier: string): string | undefined {
  const name = specifier.replace(/^node:/, "").replaceAll("/", "-");
  builtinFiles ??= new Set(readdirSync(join(__dirname, "guest")));
  return builtinFiles.has(`${name}.js`) ? name : undefined;
}

export function builtinBundle(name: string): Script {
  const script =
    builtins.get(name) ?? compileBundle(readFileSync(join(__dirname, "guest", `${name}.js`), "utf8"), name);
  builtins.set(name, script);
  return script;
}

export function libraryBundle(name: string, key: string, fetchText: () => string): Script {
  return recent(libraries, MAX_CACHED_LIBRARIES, key, () => compileBundle(fetchText(), name));
}

/** V8's own cache never hits for code that has an `import()` callback. */
export function scriptFile(code: string, path: string): Script {
  // The compiler's own line comes first.
  const make = (): Script => compile(code, path, -1);
  if (code.length > MAX_CACHED_CHARACTERS) return make();
  return recent(files, MAX_CACHED_FILES, `${path}\0${code}`, make);
}

function recent(cache: Map<string, Script>, most: number, key: string, make: () => Script): Script {
  const script = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, script);
  for (const oldest of cache.keys()) {
    if (cache.size <= most) break;
    cache.delete(oldest);
  }
  return script;
}
