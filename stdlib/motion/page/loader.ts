import { MOTION_MODULE, REACT_MODULES, type SceneModules } from "../protocol.js";
import { awaitBeforeFrame } from "./settle.js";

const PROCESS = { env: { NODE_ENV: "development" } };

function linkStyle(href: string): void {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  awaitBeforeFrame(new Promise((resolve) => Object.assign(link, { onload: resolve, onerror: resolve })));
  document.head.append(link);
}

function cannotImport(specifier: string, importer: string): Error {
  const reason = /^\.{0,2}\//.test(specifier)
    ? "there is no such file"
    : `a scene imports only react, ${MOTION_MODULE} and files, by a path such as "./data.json"`;
  return new Error(`${importer} can't import ${JSON.stringify(specifier)}: ${reason}.`);
}

/** Gives a module's exports. `loaded` holds those that have been run, and those that need no running. */
export function load(id: string, modules: SceneModules, loaded: Map<string, { exports: unknown }>): unknown {
  const known = loaded.get(id);
  if (known) return known.exports;
  const { code, imports } = modules[id] as SceneModules[string];
  const module = { exports: {} };
  loaded.set(id, module);
  const require = (specifier: string): unknown => {
    if (specifier === MOTION_MODULE || REACT_MODULES.includes(specifier)) return load(specifier, modules, loaded);
    if (!Object.hasOwn(imports, specifier)) throw cannotImport(specifier, id);
    return load(imports[specifier] as string, modules, loaded);
  };
  // All on the first line, so that a stack has the file's own line numbers.
  const wrapped = `(function (module, exports, require, process, linkStyle) {${code}\n})\n//# sourceURL=${encodeURI(id)}`;
  // biome-ignore lint/security/noGlobalEval: running the scene is what this page is for
  globalThis.eval(wrapped)(module, module.exports, require, PROCESS, linkStyle);
  return module.exports;
}
