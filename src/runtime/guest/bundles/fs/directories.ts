import type { VfsStat } from "../../../../vfs/types.js";
import { service, treeSync } from "../host.js";
import { asText } from "../values.js";
import { Dirent, Stats } from "./entries.js";
import { attempt, systemError } from "./errors.js";
import { treePath, under } from "./paths.js";

export const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 };

function lookup(path: string): VfsStat | null {
  return attempt("stat", path, () => treeSync("stat", path));
}

function existing(syscall: string, path: string): VfsStat {
  const found = lookup(path);
  if (!found) throw systemError("ENOENT", syscall, path);
  return found;
}

export function exists(path: unknown): boolean {
  try {
    return lookup(treePath(path)) !== null;
  } catch {
    return false;
  }
}

export function stat(file: unknown, options?: { throwIfNoEntry?: boolean }): Stats | undefined {
  const path = treePath(file);
  const found = options?.throwIfNoEntry === false ? lookup(path) : existing("stat", path);
  return found ? new Stats(found) : undefined;
}

export function access(file: unknown): void {
  existing("access", treePath(file));
}

export function realpath(file: unknown): string {
  access(file);
  return treePath(file);
}

export function readdir(dir: unknown, options?: { withFileTypes?: boolean; recursive?: boolean }): unknown[] {
  const root = treePath(dir);
  const found: unknown[] = [];
  const pending = [""];
  for (const prefix of pending) {
    const path = treePath(under(root, prefix));
    const parent = typeof dir !== "string" ? path : prefix ? under(dir, prefix.slice(0, -1)) : dir;
    const entries = attempt("scandir", path, () => treeSync("readdir", path));
    for (const { name, kind } of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      found.push(options?.withFileTypes ? new Dirent(name, kind, parent) : prefix + name);
      if (kind === "dir" && options?.recursive) pending.push(`${prefix}${name}/`);
    }
  }
  return found;
}

/** Files only. A relative pattern gives relative paths. */
export function glob(patterns: string | string[], options?: { cwd?: unknown }): string[] {
  const base = under(treePath(options?.cwd ?? "/"), "");
  const matches = [patterns].flat().flatMap((pattern) => {
    const prefix = asText(pattern, "the pattern").startsWith("/") ? "" : base;
    return treeSync("glob", treePath(prefix + pattern)).map((path) =>
      path.slice(path.startsWith(prefix) ? prefix.length : 0),
    );
  });
  return [...new Set(matches)];
}

export function mkdir(dir: unknown, options?: { recursive?: boolean }): void {
  const path = treePath(dir);
  const found = lookup(path);
  if (found?.kind === "dir" && options?.recursive) return;
  if (found) throw systemError("EEXIST", "mkdir", path, found.kind === "dir" ? "{ recursive: true } allows that" : "");
  attempt("mkdir", path, () => treeSync("mkdir", path));
}

export function mkdtemp(prefix: string): string {
  const path = prefix + service("decode", service("randomBytes", 3), "hex");
  mkdir(path);
  return path;
}

function remove(syscall: string, path: string): void {
  attempt(syscall, path, () => treeSync("rm", path));
}

export function rm(file: unknown, options?: { recursive?: boolean; force?: boolean }): void {
  const path = treePath(file);
  const found = options?.force ? lookup(path) : existing("rm", path);
  if (found?.kind === "dir" && !options?.recursive) throw needsRecursive("rm", path);
  if (found) remove("rm", path);
}

export function rmdir(dir: unknown, options?: { recursive?: boolean }): void {
  const path = treePath(dir);
  if (readdir(path).length > 0 && !options?.recursive) throw systemError("ENOTEMPTY", "rmdir", path);
  remove("rmdir", path);
}

export function unlink(file: unknown): void {
  const path = treePath(file);
  if (existing("unlink", path).kind === "dir") throw systemError("EISDIR", "unlink", path);
  remove("unlink", path);
}

export function rename(source: unknown, target: unknown): void {
  const [from, to] = [treePath(source), treePath(target)];
  const { kind } = existing("rename", from);
  if (from === to) return;
  const replaced = lookup(to)?.kind;
  if (replaced && replaced !== kind) throw systemError(kind === "dir" ? "ENOTDIR" : "EISDIR", "rename", to);
  if (replaced === "dir" && readdir(to).length > 0) throw systemError("ENOTEMPTY", "rename", to);
  attempt("rename", from, () => treeSync("mv", from, to));
}

export function copyFile(source: unknown, target: unknown, mode = 0): void {
  const [from, to] = [treePath(source), treePath(target)];
  if (existing("copyfile", from).kind === "dir") throw systemError("EISDIR", "copyfile", from);
  const replaced = lookup(to)?.kind;
  if (replaced && mode & constants.COPYFILE_EXCL) throw systemError("EEXIST", "copyfile", to);
  if (replaced === "dir") throw systemError("EISDIR", "copyfile", to);
  if (from !== to) attempt("copyfile", from, () => treeSync("cp", from, to));
}

interface CopyOptions {
  recursive?: boolean;
  force?: boolean;
  errorOnExist?: boolean;
  filter?(from: string, to: string): boolean;
}

export function cp(source: unknown, target: unknown, options: CopyOptions = {}): void {
  const [from, to] = [treePath(source), treePath(target)];
  if (options.filter && !options.filter(from, to)) return;
  if (existing("cp", from).kind === "file") {
    if (options.force !== false || !lookup(to)) copyFile(from, to);
    else if (options.errorOnExist) throw systemError("EEXIST", "cp", to);
    return;
  }
  if (!options.recursive) throw needsRecursive("cp", from);
  if (under(to, "").startsWith(under(from, ""))) throw systemError("EINVAL", "cp", to, `it is inside ${from}`);
  mkdir(to, { recursive: true });
  for (const name of readdir(from) as string[]) cp(under(from, name), under(to, name), options);
}

function needsRecursive(syscall: string, path: string): Error {
  return Object.assign(systemError("EISDIR", syscall, path, "pass { recursive: true }"), { code: "ERR_FS_EISDIR" });
}
