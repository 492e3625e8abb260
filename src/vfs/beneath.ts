import { mapPaced } from "../support/pace.js";
import type { FileChange } from "./changes.js";
import {
  DIRECTORY,
  keysBelow,
  listedPath,
  listKey,
  NODE_GAUGE,
  type Node,
  type NodeList,
  type PresentNode,
} from "./nodes.js";
import { addTotals, type PageTotals, totalsOf } from "./paged-map.js";
import { ancestors } from "./paths.js";

/** What the stored list has at the paths that some changes touch. */
export interface Touched {
  readonly nodes: ReadonlyMap<string, Node>;
  /** For each directory that is removed, what is below it, by key. */
  readonly removed: ReadonlyMap<string, ReadonlyMap<string, PresentNode>>;
}

/** The stored list of files under a tree in memory, and which of its paths the tree has since replaced or removed. */
export class Beneath {
  readonly list: NodeList;
  /** By key. */
  private readonly covered = new Map<string, PresentNode>();
  private readonly coveredTotals: PageTotals = { count: 0, files: 0, bytes: 0 };

  constructor(list: NodeList) {
    this.list = list;
  }

  /** Whether the stored node at a path is still the tree's. */
  shows(path: string): boolean {
    return !this.covered.has(listKey(path));
  }

  /** Fetches what it takes to check and make some changes without waiting again. */
  async touchedBy(changes: readonly FileChange[]): Promise<Touched> {
    const nodes = new Map<string, Node>();
    const removed = new Map<string, ReadonlyMap<string, PresentNode>>();
    await mapPaced(changes, async ({ op, path }) => {
      // From the top, since nothing is below what isn't a directory.
      for (const at of [...ancestors(path), path]) {
        if (!nodes.has(at)) nodes.set(at, await this.list.get(listKey(at)));
        if (nodes.get(at) !== DIRECTORY) return;
      }
      if (op === "rm") removed.set(path, await this.list.load(keysBelow(path)));
    });
    return { nodes, removed };
  }

  /** Notes a change that the tree has made. */
  cover({ op, path }: FileChange, { nodes, removed }: Touched): void {
    for (const at of op === "rm" ? [path] : [...ancestors(path), path]) this.hide(listKey(at), nodes.get(at));
    if (op === "rm") for (const [key, node] of removed.get(path) ?? []) this.hide(key, node);
  }

  /** Of what is covered below a directory. */
  coveredBelow(dir: string): Readonly<PageTotals> {
    if (dir === "/") return this.coveredTotals;
    const [totals, prefix] = [{ count: 0, files: 0, bytes: 0 }, keysBelow(dir)];
    for (const [key, node] of this.covered)
      if (key.startsWith(prefix)) addTotals(totals, totalsOf(NODE_GAUGE.size(node)));
    return totals;
  }

  /** What it still shows. */
  capture(): NodeList {
    return this.list.with(new Map(Array.from(this.covered.keys(), (key) => [key, null])));
  }

  /** The files that it still shows below a directory, newest first. */
  async *newestBelow(dir: string): AsyncGenerator<{ path: string; size: number; mtime: number }> {
    for await (const [key, node] of this.list.byTime("newest", keysBelow(dir))) {
      if (node === DIRECTORY || this.covered.has(key)) continue;
      yield { path: listedPath(key), size: node.content.size, mtime: node.mtime };
    }
  }

  private hide(key: string, node: Node): void {
    if (!node || this.covered.has(key)) return;
    this.covered.set(key, node);
    addTotals(this.coveredTotals, totalsOf(NODE_GAUGE.size(node)));
  }
}
