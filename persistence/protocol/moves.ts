// An edit follows a file that the other side moved. A move is known as Git knows it: by what the new file holds.

import { mapPaced, remembered } from "../../src/support/pace.js";
import type { FileEntry, TreeState } from "../../src/vfs/changes.js";
import type { Writer } from "../../src/vfs/keeper.js";
import { contentLikeness, mergeContents } from "../../src/vfs/merge/contents.js";
import { isFile, nodeIn } from "../../src/vfs/nodes.js";
import { basename, extname } from "../../src/vfs/paths.js";
import { eachEntry } from "../pace.js";
import { changedPaths, type Difference, isSameNode, type PathChange } from "./difference.js";

/** A file that was edited as well as moved is looked for among this many new ones, each of which is fetched. */
const MAX_CANDIDATES = 8;
const MAX_COMPARED_BYTES = 1024 * 1024;
const LEAST_LIKENESS = 0.6;

type Added = Array<[path: string, entry: FileEntry]>;

export interface Followed {
  readonly changes: readonly PathChange[];
  /** Where our edits went, by our path for them. */
  readonly redirects: Map<string, string>;
}

export async function followMoves({ base, paths }: Difference, theirs: TreeState, writer?: Writer): Promise<Followed> {
  const changes = new Map<string, PathChange>();
  const crossed: Array<PathChange & { from: FileEntry }> = [];
  const ourNew: Added = [];
  const stored = await mapPaced(paths, ({ path }) => nodeIn(theirs, path));
  await eachEntry(paths, (index, change) => {
    const { path, from, to } = change;
    const found = stored[index];
    changes.set(path, change);
    if (from === undefined && found === undefined && isFile(to)) ourNew.push([path, to]);
    if (isFile(from) && (isFile(to) ? found === undefined : !to && isFile(found) && !isSameNode(found, from))) {
      crossed.push({ path, from, to });
    }
  });
  const theirNew = remembered(async (): Promise<Added> => {
    const { paths: theirChanges } = await changedPaths(base, theirs, (path) => changes.has(path));
    return theirChanges.flatMap(({ path, from, to }): Added => (!from && isFile(to) ? [[path, to]] : []));
  });

  const redirects = new Map<string, string>();
  const taken = new Set<string>();
  for (const { path, from, to } of crossed) {
    const [target, entry] = (await movedTo(path, from, to ? await theirNew() : ourNew)) ?? [];
    // A move takes no change across the line of an access rule.
    if (!target || !entry || taken.has(target) || [path, target].some((at) => writer?.isFenced(at))) continue;
    taken.add(target);
    if (to) {
      changes.delete(path);
      changes.set(target, { path: target, from, to });
      redirects.set(path, target);
      continue;
    }
    const edited = (await nodeIn(theirs, path)) as FileEntry;
    const versions = { base: from.content, theirs: edited.content, ours: entry.content };
    const content = await mergeContents(target, versions, writer?.parses);
    if (!content) continue;
    await content.hash();
    changes.set(path, { path, from: edited, to: undefined });
    changes.set(target, { path: target, from: undefined, to: { content, mtime: Date.now() } });
  }
  return { changes: [...changes.values()], redirects };
}

/** The one new file that is this one. If several could be, none is. */
async function movedTo(path: string, { content }: FileEntry, added: Added): Promise<Added[number] | undefined> {
  const namesakes = (files: Added): Added => files.filter(([other]) => basename(other) === basename(path));
  const only = (files: Added): Added[number] | undefined =>
    [files, namesakes(files)].find((some) => some.length === 1)?.[0];
  const same = added.filter(([, entry]) => entry.content.knownHash === content.knownHash);
  if (same.length > 0) return only(content.size > 0 ? same : namesakes(same));
  const kin = added.filter(
    ([other, entry]) =>
      extname(other) === extname(path) && Math.max(entry.content.size, content.size) <= MAX_COMPARED_BYTES,
  );
  const alike: Added = [];
  for (const file of (kin.length > MAX_CANDIDATES ? namesakes(kin) : kin).slice(0, MAX_CANDIDATES)) {
    if ((await contentLikeness(content, file[1].content)) >= LEAST_LIKENESS) alike.push(file);
  }
  return only(alike);
}
