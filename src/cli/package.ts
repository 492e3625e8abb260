// The installed copy of this package, wherever and however it was installed.
import { readFileSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { globMatcher } from "../vfs/glob.js";

const require = createRequire(import.meta.url);

export const packageRoot: string = dirname(require.resolve("foundry-workbench/package.json"));

export const manifest: { name: string; version: string; files: string[] } = JSON.parse(
  readFileSync(join(packageRoot, "package.json"), "utf8"),
);

/** npm packs these whatever `files` says. */
const ALWAYS_PACKED = ["package.json", "README.md", "LICENSE"];

const exclusions = manifest.files.filter((entry) => entry.startsWith("!")).map((entry) => globMatcher(entry.slice(1)));

/** The files that npm packs at or under a path. In a checkout, that leaves out what running a template left there. */
export async function packedFiles(path: string): Promise<string[]> {
  if (exclusions.some((excludes) => excludes(`/${path}`))) return [];
  if ((await stat(join(packageRoot, path))).isFile()) return [path];
  const names = (await readdir(join(packageRoot, path))).sort();
  return (await Promise.all(names.map((name) => packedFiles(`${path}/${name}`)))).flat();
}

/** This very copy, as a tarball that npm and pnpm install with no registry entry and no build. */
export async function packSelf(): Promise<Uint8Array> {
  const { packTar } = await import("modern-tar");
  const roots = [...ALWAYS_PACKED, ...manifest.files.filter((entry) => !entry.startsWith("!"))];
  const entries = [];
  for (const path of (await Promise.all(roots.map(packedFiles))).flat()) {
    const body = await readFile(join(packageRoot, path));
    // With a fixed time, the same copy always has the same checksum in a lock file.
    entries.push({ header: { name: `package/${path}`, size: body.length, mtime: new Date(0) }, body });
  }
  return gzipSync(await packTar(entries));
}
