import { wrongType } from "../values.js";

/** Relative, or with a part that is empty, `.` or `..`. */
const NEEDS_RESOLVING = /^[^/]|\/\.{0,2}(?:\/|$)/;

/** A path argument as a path in the tree. The working directory is `/`. */
export function treePath(path: unknown): string {
  const text = typeof path === "string" ? path : pathText(path);
  if (text === "") throw wrongType("a path", 'a string such as "/out/report.pdf"', path);
  return NEEDS_RESOLVING.test(text) ? require("node:path").resolve(text) : text;
}

function pathText(path: unknown): string {
  if (path instanceof Uint8Array) return new TextDecoder().decode(path);
  const isUrl = typeof path === "object" && path !== null && "href" in path;
  return isUrl ? require("node:url").fileURLToPath(path) : "";
}

export function under(dir: string, name: string): string {
  return dir.endsWith("/") ? dir + name : `${dir}/${name}`;
}
