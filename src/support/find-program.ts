import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, delimiter, join, resolve, sep } from "node:path";

/** Where Chromium or Chrome is usually found. */
export const USUAL_BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The full path of the first of these that exists: a bare name is looked for on `PATH`. It starts nothing. */
export function findProgram(...candidates: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  for (const name of candidates) {
    const found = (basename(name) === name ? folders.map((folder) => folder + sep + name) : [name]).find(isExecutable);
    if (found) return resolve(found);
  }
  return undefined;
}

/** A file of a package, where Node would look from `from`. Its own resolver takes milliseconds of every start. */
export function findInPackage(from: string, name: string, file = "package.json"): string | undefined {
  const folders = process.getBuiltinModule("node:module").createRequire(from).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name, file)).find((path) => existsSync(path));
}
