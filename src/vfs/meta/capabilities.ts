import type { Vfs } from "../types.js";
import type { MetaMethods, SearchMethods } from "./types.js";

const META_METHODS = ["getMeta", "setMeta", "linksFor", "replaceLinkTarget"] as const;
const SEARCH_METHODS = ["searchSemantic", "findNeedingEmbedding", "setEmbedding"] as const;

export interface Capabilities {
  meta: boolean;
  search: boolean;
}

/**
 * Whether a tree keeps summaries, tags and links.
 *
 * @example if (hasMeta(tree)) await tree.setMeta("/a.md", { tags: ["draft"] })
 */
export function hasMeta<T extends Vfs>(fs: T): fs is T & MetaMethods {
  const { getMeta, setMeta } = fs as Partial<MetaMethods>;
  return typeof getMeta === "function" && typeof setMeta === "function";
}

/**
 * Whether a tree can be searched by relevance.
 *
 * @example if (hasSearch(tree)) await tree.searchSemantic("pricing")
 */
export function hasSearch<T extends Vfs>(fs: T): fs is T & SearchMethods {
  return typeof (fs as Partial<SearchMethods>).searchSemantic === "function";
}

export function capabilitiesOf(fs: Vfs): Capabilities {
  return { meta: hasMeta(fs), search: hasSearch(fs) };
}

/** Gives `to` the meta and search methods that `from` has. Methods that `to` already has are kept. */
export function forwardMeta(from: Vfs, to: Vfs): void {
  const source = from as Vfs & Record<string, (...args: unknown[]) => unknown>;
  for (const name of [...META_METHODS, ...SEARCH_METHODS]) {
    if (typeof source[name] !== "function" || name in to) continue;
    Object.assign(to, { [name]: (...args: unknown[]) => source[name]?.(...args) });
  }
}
