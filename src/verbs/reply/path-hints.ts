// Adds the way out to an error about a path. It goes by the words, since a script's error arrives as nothing else.
import { nearest } from "../../support/suggest.js";
import { ancestors, basename, childPath, normalizePath } from "../../vfs/paths.js";
import type { Reader } from "../../workspace/overlay.js";
import { someOf } from "./budget.js";

/** Comparing more names than this isn't worth the time. */
const MAX_NAMES = 2000;
const NAMES_SHOWN = 8;
/** Where a file is looked for when only its name is right. */
const USUAL_PLACES = ["/inbox", "/out", "/scripts", "/skills", "/std", "/tmp"];

/** Ours, and that of `node:fs`. */
const MISSING = /no such file or directory(?:: (\/.*)|, \w+ '(\/[^']*)')$/;
const RELATIVE = /(?<=must be absolute: did you mean ")\/.*(?="\?$)/;
const DIRECTORY = /^(\/.*) is a directory, not a file$/;

export async function withPathHint(reader: Reader, message: string): Promise<string> {
  const [first = ""] = message.split("\n", 1);
  return (await mended(reader, first).catch(() => first)) + message.slice(first.length);
}

async function mended(reader: Reader, line: string): Promise<string> {
  const [, directory] = DIRECTORY.exec(line) ?? [];
  if (directory) return `${line}. ${await contentsOf(reader, directory)}`;
  const [guess] = RELATIVE.exec(line) ?? [];
  const [, ours, nodes] = MISSING.exec(line) ?? [];
  const given = guess ?? ours ?? nodes;
  if (given === undefined) return line;
  const path = normalizePath(given);
  if (await reader.lookup(path)) return line;
  let dir = "/";
  for (const above of ancestors(path)) if ((await reader.lookup(above))?.kind === "dir") dir = above;
  const meant = await meantBy(reader, path, dir);
  if (guess) return line.replace(RELATIVE, () => meant ?? guess);
  if (path.includes("*"))
    return `${line}. A path is not a glob: use grep's glob field, or glob() from env:fs in a script.`;
  return `${line}. ${meant ? `Did you mean ${meant}?` : await contentsOf(reader, dir)}`;
}

/** `dir` is as much of the path as exists. */
async function meantBy(reader: Reader, path: string, dir: string): Promise<string | undefined> {
  const names = await namesIn(reader, dir);
  const [step = "", ...rest] = path.slice(dir.length).split("/").filter(Boolean);
  const name = basename(path);
  const candidates = [[nearest(step, names), ...rest], [nearest(name, names)]]
    .filter(([start]) => start !== undefined)
    .map((steps) => childPath(dir, steps.join("/")));
  for (const candidate of [...candidates, ...USUAL_PLACES.map((place) => childPath(place, name.replace(/^env:/, "")))])
    if (await reader.lookup(candidate)) return candidate;
  return undefined;
}

async function namesIn(reader: Reader, dir: string): Promise<string[]> {
  const entries = (await reader.children(dir)).slice(0, MAX_NAMES);
  return entries.map(({ name }) => name);
}

async function contentsOf(reader: Reader, dir: string): Promise<string> {
  const names = (await namesIn(reader, dir)).sort();
  if (names.length === 0) return `${dir} is empty.`;
  if (names.length > NAMES_SHOWN) return `Use ls on ${dir} to see what is there.`;
  return `${dir} holds ${someOf(names, NAMES_SHOWN)}.`;
}
