import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix } from "node:path";
import type { Transform } from "sucrase";
import { transform } from "sucrase/dist/index.js";
import { decodeText } from "../../src/support/text.js";
import type { Files } from "./binding.js";
import { REACT_MODULES, type SceneModules } from "./protocol.js";

const CODE = /\.m?[jt]sx?$/;
const ENDINGS = [".jsx", ".tsx", ".js", ".ts"].flatMap((ending) => [ending, `/index${ending}`]);
const REQUIRE = /\brequire\((["'])([^"'\n]+)\1\)/g;
/** Reading these up front saves starting the scene again when it asks for them. */
const LIKELY_ASSET = /["'`(]([^"'`()\n:$]{1,200}\.(?:png|jpe?g|gif|webp|avif|svg|woff2?|[ot]tf|json|csv))["'`)]/gi;

function specifiersIn(code: string): string[] {
  return Array.from(code.matchAll(REQUIRE), (match) => match[2] as string);
}

/** React's development build, whose errors are words and not numbers. No text of the scene's leads here. */
export function reactModules(from: string): SceneModules {
  const modules: SceneModules = {};
  const ids = new Map<string, string>();
  const add = (file: string, id: string): string => {
    if (ids.has(file)) return ids.get(file) as string;
    ids.set(file, id);
    const code = readFileSync(file, "utf8");
    const used = specifiersIn(code).filter((specifier) => !specifier.includes(".production"));
    const { resolve } = createRequire(file);
    modules[id] = { code, imports: Object.fromEntries(used.map((name) => [name, add(resolve(name), name)])) };
    return id;
  };
  for (const name of REACT_MODULES) add(createRequire(from).resolve(name), name);
  return modules;
}

function compile(path: string, bytes: Uint8Array): string {
  const url = JSON.stringify(path.split("/").map(encodeURIComponent).join("/"));
  if (path.endsWith(".css")) return `linkStyle(${url})`;
  if (!CODE.test(path) && !path.endsWith(".json")) return `module.exports = ${url}`;
  const text = decodeText(bytes, { path });
  const transforms: Transform[] = ["imports"];
  if (/\.m?tsx?$/.test(path)) transforms.push("typescript");
  if (!/\.m?ts$/.test(path)) transforms.push("jsx");
  try {
    if (!CODE.test(path)) return `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(text)))})`;
    return transform(text, { transforms, jsxRuntime: "automatic", production: true, disableESTransforms: true }).code;
  } catch (error) {
    const { message, loc, pos = 0 } = error as Error & { loc?: { line: number }; pos?: number };
    // Sucrase backs out of an arrow function that it can't parse, and then blames the arrow.
    const fault = /^\s*=>/.test(text.slice(pos)) ? "a syntax error in the arrow function that starts here" : message;
    const line = loc ? `\n  ${loc.line} | ${text.split("\n")[loc.line - 1]?.trim().slice(0, 160)}` : "";
    throw new SyntaxError(`${path}: ${fault}${line}`);
  }
}

/** The scene and what it imports from the tree, and the paths that must be read before that is complete. */
export function sceneModules(scene: string, files: Files): { modules: SceneModules; needs: string[] } {
  if (!CODE.test(scene)) throw new TypeError(`a scene is the path of a .jsx or .tsx file, got ${scene.slice(0, 80)}`);
  if (files.get(scene) === null) throw new Error(`there is no scene at ${scene}. Write it first.`);
  const modules: SceneModules = {};
  const wanted = new Set([scene]);
  const reached = new Set([scene]);
  for (const path of reached) {
    const bytes = files.get(path);
    if (!bytes) continue;
    const code = compile(path, bytes);
    const imports: Record<string, string> = {};
    modules[path] = { code, imports };
    if (!CODE.test(path)) continue;
    for (const [, asset = ""] of code.matchAll(LIKELY_ASSET)) wanted.add(posix.resolve(posix.dirname(scene), asset));
    for (const specifier of specifiersIn(code).filter((each) => /^\.{0,2}\//.test(each))) {
      const base = posix.resolve(posix.dirname(path), specifier);
      const candidates = [base, ...ENDINGS.map((ending) => base.replace(/\.js$/, "") + ending)];
      for (const candidate of candidates) wanted.add(candidate);
      const target = candidates.find((candidate) => files.get(candidate));
      if (target === undefined) continue;
      imports[specifier] = target;
      reached.add(target);
    }
  }
  return { modules, needs: [...wanted].filter((path) => !files.has(path)) };
}
