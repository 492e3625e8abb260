import { PathError } from "../support/errors.js";

/** Linux's PATH_MAX. It also bounds how deeply directories nest. */
const MAX_PATH_LENGTH = 4096;

/** Where bookkeeping appears in a snapshot. The nine methods of our trees never show these. */
export const SYSTEM_ROOTS = ["/.env", "/.vfs"];

const CONTROL_CHARACTER = /[^ -~\u0080-\uffff]/;
const NEEDS_COLLAPSING = /\/\.{0,2}(?:\/|$)/;

/**
 * Collapses `//`, `.` and `..`, and refuses a path that is relative or climbs above the root.
 *
 * @example normalizePath("/out/../tmp//a.txt") // "/tmp/a.txt"
 */
export function normalizePath(path: string): string {
  if (typeof path !== "string" || path === "") {
    throw new PathError(`a path must be a string such as "/out/report.pdf", got ${path === "" ? '""' : typeof path}`);
  }
  if (path.length > MAX_PATH_LENGTH) {
    throw new PathError(`a path has at most ${MAX_PATH_LENGTH} characters, got ${path.length}: ${path.slice(0, 60)}…`);
  }
  if (CONTROL_CHARACTER.test(path)) throw new PathError(`path ${JSON.stringify(path)} has a control character`);
  if (!path.startsWith("/")) {
    throw new PathError(`path "${path}" must be absolute: did you mean "/${path.replace(/^(\.\/?)+/, "")}"?`);
  }
  if (!NEEDS_COLLAPSING.test(path)) return path;
  const segments: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") {
      if (segments.pop() === undefined) throw new PathError(`path "${path}" climbs above the root`);
    } else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}`;
}

// The functions below take normalised paths.

export function dirname(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its dot, in the case that it was written. */
export function extname(path: string): string {
  const name = basename(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? name.slice(dot) : "";
}

export function childPath(dir: string, name: string): string {
  return dir === "/" ? `/${name}` : `${dir}/${name}`;
}

/** The directories above a path, outermost first, without the root. */
export function ancestors(path: string): string[] {
  const found: string[] = [];
  for (let at = path.indexOf("/", 1); at !== -1; at = path.indexOf("/", at + 1)) found.push(path.slice(0, at));
  return found;
}

/** True for the prefix itself too. */
export function isUnder(path: string, prefix: string): boolean {
  return prefix === "/" || (path.startsWith(prefix) && (path.length === prefix.length || path[prefix.length] === "/"));
}

export function isSystemPath(path: string): boolean {
  return SYSTEM_ROOTS.some((root) => isUnder(path, root));
}

/** Where a path at or under `from` lands when `from` becomes `to`. */
export function rebase(path: string, from: string, to: string): string {
  if (path === from) return to;
  return childPath(to, path.slice(from === "/" ? 1 : from.length + 1));
}

/** Whether a name from a disk or a store gives a path that a caller could ask for. */
export function isNormalPath(path: string): boolean {
  return path.length <= MAX_PATH_LENGTH && !CONTROL_CHARACTER.test(path) && !NEEDS_COLLAPSING.test(path);
}
