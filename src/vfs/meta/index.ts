import { assertKeys } from "../../support/options.js";
import { treeOf } from "../foreign.js";
import { normalizePath } from "../paths.js";
import type { Tree } from "../tree.js";
import type { Vfs } from "../types.js";
import { MetaTree } from "./layer.js";
import { SearchableTree } from "./search.js";
import { SIDECAR_PATH } from "./sidecar.js";
import type { Embedder, MetaMethods, Provenance, SearchMethods } from "./types.js";

export interface MetaOptions {
  /** Adds search by words. */
  lexical?: boolean;
  /** Adds search by vectors. A file without a fresh vector is ranked by its words. */
  embedder?: Embedder;
  /** Who is credited when a call names nobody. */
  defaultProvenance?: () => Provenance;
  /** Where a glove-vfs sidecar is read from, once. Default `/.vfs/meta.json`. */
  indexPath?: string;
}

/**
 * Gives files summaries, tags, links and provenance and, with `lexical` or an `embedder`, search.
 *
 * @example await withMeta(inMemoryFs(), { lexical: true }).searchSemantic("renewal terms")
 */
export function withMeta(
  fs: Vfs,
  options: MetaOptions & ({ lexical: true } | { embedder: Embedder }),
): Tree & MetaMethods & SearchMethods;
export function withMeta(fs: Vfs, options?: MetaOptions): Tree & MetaMethods;
export function withMeta(fs: Vfs, options: MetaOptions = {}): Tree & MetaMethods {
  assertKeys("withMeta", options, ["lexical", "embedder", "defaultProvenance", "indexPath"]);
  const { lexical, embedder, defaultProvenance, indexPath = SIDECAR_PATH } = options;
  if (embedder && (typeof embedder.embed !== "function" || !Number.isInteger(embedder.dimensions))) {
    throw new TypeError("an embedder is { dimensions: number, embed(texts): Promise<number[][]> }");
  }
  const settings = { sidecarPath: normalizePath(indexPath), defaultProvenance };
  return lexical || embedder ? new SearchableTree(treeOf(fs), settings, embedder) : new MetaTree(treeOf(fs), settings);
}
