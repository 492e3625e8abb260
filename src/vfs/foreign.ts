import { forwardMeta } from "./meta/capabilities.js";
import { isTree, type Tree } from "./tree.js";
import type { Vfs } from "./types.js";
import { WriteThroughTree } from "./write-through.js";

const METHODS = ["read", "write", "rm", "mkdir", "exists", "stat", "list", "files", "totalSize"] as const;

const adapters = new WeakMap<Vfs, Tree>();

/** One of our trees as it is, or the one adapter of any other, which calls only its public methods. */
export function treeOf(fs: Vfs): Tree {
  if (isTree(fs)) return fs;
  let adapter = adapters.get(fs);
  if (!adapter) {
    assertVfs(fs);
    adapter = new WriteThroughTree(fs);
    forwardMeta(fs, adapter);
    adapters.set(fs, adapter);
  }
  return adapter;
}

function assertVfs(fs: Vfs): void {
  if (fs instanceof Promise) throw new TypeError("expected a file tree, got a promise. Await it first.");
  const missing = METHODS.filter((name) => typeof fs?.[name] !== "function");
  if (missing.length > 0) {
    throw new TypeError(`expected a file tree such as inMemoryFs(), got a value without ${missing.join(", ")}`);
  }
}
