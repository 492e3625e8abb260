import { isUnder } from "../vfs/paths.js";

export function isScriptPath(path: string): boolean {
  return /\.m?[jt]s$/.test(path) && !/\.d\.m?ts$/.test(path);
}

export function isTypeScriptPath(path: string): boolean {
  return /\.m?ts$/.test(path);
}

export function isTestPath(path: string): boolean {
  return /\.test\.m?[jt]s$/.test(path);
}

export function isLibraryPath(path: string): boolean {
  return isUnder(path, "/scripts/lib");
}

export function isStoredScript(path: string): boolean {
  return isUnder(path, "/scripts") && isScriptPath(path);
}

/** A script that is meant to be run by itself: not a library or a test. */
export function isRunnable(path: string): boolean {
  return isStoredScript(path) && !isLibraryPath(path) && !isTestPath(path);
}

/** Where the `.d.ts` beside a script goes. */
export function declarationPath(path: string): string {
  return path.replace(/\.m?[jt]s$/, ".d.ts");
}

/** Whether an import names a file in the tree, as opposed to a provided module. */
export function isTreeSpecifier(specifier: string): boolean {
  return /^(?:\/|\.\.?(?:\/|$)|file:\/\/\/)/.test(specifier);
}
