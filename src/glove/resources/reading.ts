import { notFound } from "../../support/errors.js";
import { assertCount } from "../../support/options.js";
import { mapPaced } from "../../support/pace.js";
import { formatBytes } from "../../support/sizes.js";
import { globFiles, grepFiles } from "../../vfs/find.js";
import { startOf } from "../../vfs/large-text.js";
import { hasMeta } from "../../vfs/meta/capabilities.js";
import { newRecord } from "../../vfs/meta/record.js";
import type { FileMeta } from "../../vfs/meta/types.js";
import { basename, childPath } from "../../vfs/paths.js";
import type { Tree } from "../../vfs/tree.js";
import { DEFAULT_LIMITS } from "../../workspace/limits.js";
import { bodyInRange, contentTypeOf, decodeBody, searchedText } from "./body.js";
import type { ResourceScope } from "./scope.js";
import type { ResourceBody, ResourceEntry, ResourceStat, Resources } from "./types.js";

/** A listing does not fetch a larger file only to learn its content type. */
const MAX_LISTED_PROBE_BYTES = 64 * 1024;
const FIRST_LINES: [number, number] = [1, 50];

type Reading = Pick<Resources, "list" | "read" | "stat" | "exists" | "grep" | "glob" | "linksFor">;

export function readingMethods(scope: ResourceScope): Reading {
  /** The root counts as an empty directory until something is written there. */
  const isUnmade = async (tree: Tree, path: string): Promise<boolean> =>
    path === scope.root && !(await tree.lookup(path));
  return {
    async list(path, { recursive = false, limit = Number.POSITIVE_INFINITY } = {}) {
      assertCount("limit", limit);
      const [tree, dir] = [await scope.tree(), scope.start(path)];
      if (await isUnmade(tree, dir)) return [];
      const own = (await tree.list(dir)).map(({ name }) => childPath(dir, name));
      const paths = recursive ? await globFiles(tree, "/**", dir, limit) : own.slice(0, limit);
      return (await mapPaced(paths, (each) => statOf(tree, each, MAX_LISTED_PROBE_BYTES))).flatMap(entriesOf);
    },
    async read(path, { range = FIRST_LINES } = {}) {
      const [tree, file] = [await scope.tree(), scope.path(path)];
      const body = await bodyInRange(await readResource(tree, file), range);
      const stat = await tree.lookup(file);
      if (!stat) throw notFound(file);
      return { ...(await metaOf(tree, file, stat.mtime)), body };
    },
    stat: async (path) => statOf(await scope.tree(), scope.path(path), Number.POSITIVE_INFINITY),
    exists: async (path) => scope.has(path) && (await scope.tree()).exists(path),
    async grep({ contentTypes, ...spec }) {
      const [tree, path] = [await scope.tree(), scope.start(spec.path)];
      if (await isUnmade(tree, path)) return [];
      return grepFiles(tree, { ...spec, path }, (file, bytes) => searchedText(file, bytes, contentTypes));
    },
    async glob(pattern, { path, limit = Number.POSITIVE_INFINITY } = {}) {
      assertCount("limit", limit);
      return globFiles(await scope.tree(), pattern, scope.start(path), limit);
    },
    async linksFor(kind, id) {
      const tree = await scope.tree();
      const links = hasMeta(tree) ? await tree.linksFor(kind, id) : [];
      return [...new Set(links.map(({ path }) => path))].filter((path) => scope.has(path));
    },
  };
}

export async function readResource(tree: Tree, path: string): Promise<ResourceBody> {
  const { content } = await tree.open(path);
  if (content.size > DEFAULT_LIMITS.maxWholeFileBytes) {
    throw new RangeError(
      `${path} is ${formatBytes(content.size)}, too large to read as a resource. Search it with grep.`,
    );
  }
  return decodeBody(path, await content.seen().bytes());
}

async function metaOf(tree: Tree, path: string, mtime: number): Promise<FileMeta> {
  // A hidden directory that leads to a grant is listed, and has no metadata to show.
  const meta = hasMeta(tree) && tree.access(path) !== "none" ? await tree.getMeta(path) : null;
  return meta ?? { path, ...newRecord([], mtime) };
}

async function statOf(tree: Tree, path: string, probeBytes: number): Promise<ResourceStat | null> {
  const stat = await tree.lookup(path);
  if (!stat) return null;
  const { metadata, createdAt, updatedAt } = await metaOf(tree, path, stat.mtime);
  if (stat.kind === "dir") return { path, kind: "directory", createdAt, updatedAt };
  const contentType = stat.size > probeBytes ? undefined : contentTypeOf(path, await probeOf(tree, path));
  return { path, kind: "file", size: stat.size, ...(contentType && { contentType }), metadata, createdAt, updatedAt };
}

/** Only all of a URL's record shows that it is one, and a file that is too large to read as a resource is none. */
async function probeOf(tree: Tree, path: string): Promise<Uint8Array> {
  const { content } = await tree.open(path);
  return content.size > DEFAULT_LIMITS.maxWholeFileBytes ? startOf(content) : content.bytes();
}

function entriesOf(stat: ResourceStat | null): ResourceEntry[] {
  if (!stat) return [];
  const { metadata, createdAt: _, ...entry } = stat;
  const name = basename(stat.path);
  if (!metadata) return [{ name, path: stat.path, kind: stat.kind }];
  return [
    { name, ...entry, ...(metadata.summary !== undefined && { summary: metadata.summary }), tags: metadata.tags },
  ];
}
