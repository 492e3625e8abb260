// What is at each path of a state, whether it is held in memory or is in a stored list beneath.
import { eachOf, paced } from "../support/pace.js";
import { DIRECTORY, type FileEntry, type NodeList, type PresentNode, type TreeState } from "./changes.js";
import { type Gauge, PagedMap } from "./paged-map.js";
import { isUnder } from "./paths.js";

export { DIRECTORY, type NodeList, type PresentNode };

/** What is at a path. */
export type Node = PresentNode | undefined;

export function isFile(node: Node): node is FileEntry {
  return typeof node === "object";
}

export const NODE_GAUGE: Gauge<PresentNode> = {
  size: (node) => (isFile(node) ? node.content.size : undefined),
  time: (node) => (isFile(node) ? node.mtime : 0),
};

export const NO_NODES: NodeList = new PagedMap(NODE_GAUGE);

/** A path with its last slash doubled. Sorted so, a directory's children are together, and so is all that is below it. */
export function listKey(path: string): string {
  const at = path.lastIndexOf("/");
  return `${path.slice(0, at)}/${path.slice(at)}`;
}

export function listedPath(key: string): string {
  return key.replace("//", "/");
}

/** How the keys of all that is below a directory start. */
export function keysBelow(dir: string): string {
  return dir === "/" ? "/" : `${dir}/`;
}

/** How the keys of a directory's children start. */
export function keysIn(dir: string): string {
  return `${keysBelow(dir)}/`;
}

export async function nodeIn({ files, dirs, beneath }: TreeState, path: string): Promise<Node> {
  return dirs.has(path) ? DIRECTORY : (files.get(path) ?? beneath?.get(listKey(path)));
}

/** By path, all that is below a directory. */
export async function nodesBelow(state: TreeState, root: string): Promise<Map<string, PresentNode>> {
  const nodes = new Map<string, PresentNode>();
  const take = (path: string, node: PresentNode): unknown =>
    path !== root && isUnder(path, root) && nodes.set(path, node);
  const stored = await (state.beneath ?? NO_NODES).load(keysBelow(root));
  await paced(eachOf(stored, (key, node) => nodes.set(listedPath(key), node)));
  await paced(eachOf(state.dirs, (path) => take(path, DIRECTORY)));
  await paced(eachOf(state.files, take));
  return nodes;
}

/** The same state with nothing beneath it, for which its whole list is fetched. */
export async function wholeState(state: TreeState): Promise<TreeState> {
  if (!state.beneath) return state;
  const [files, dirs] = [new Map<string, FileEntry>(), new Set<string>()];
  await paced(
    eachOf(await nodesBelow(state, "/"), (path, node) => (isFile(node) ? files.set(path, node) : dirs.add(path))),
  );
  return { files, dirs, shelves: state.shelves };
}

/** A state with other nodes at some paths. */
export async function withNodes(state: TreeState, nodes: ReadonlyMap<string, Node>): Promise<TreeState> {
  if (nodes.size === 0) return state;
  const [files, dirs, removed] = [new Map<string, FileEntry>(), new Set(state.dirs), new Map<string, null>()];
  await paced(eachOf(state.files, (path, entry) => files.set(path, entry)));
  const put = (path: string, node: Node): void => {
    if (isFile(node)) files.set(path, node);
    else files.delete(path);
    if (node === DIRECTORY) dirs.add(path);
    else dirs.delete(path);
    if (state.beneath) removed.set(listKey(path), null);
  };
  await paced(eachOf(nodes, put));
  return { files, dirs, shelves: state.shelves, beneath: state.beneath?.with(removed) };
}

/** A state without some paths and all that is below them, and what it had there. */
export async function cutOut(
  state: TreeState,
  roots: readonly string[],
): Promise<{ rest: TreeState; cut: Map<string, PresentNode> }> {
  const cut = new Map<string, PresentNode>();
  for (const root of roots) {
    const node = root === "/" ? DIRECTORY : await nodeIn(state, root);
    if (node && root !== "/") cut.set(root, node);
    if (node === DIRECTORY) await paced(eachOf(await nodesBelow(state, root), (path, below) => cut.set(path, below)));
  }
  return { rest: await withNodes(state, new Map(Array.from(cut.keys(), (path) => [path, undefined]))), cut };
}

export async function fileCount({ files, beneath = NO_NODES }: TreeState): Promise<number> {
  return files.size + (await beneath.totals()).files;
}
