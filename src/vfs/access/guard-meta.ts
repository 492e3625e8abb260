import { AccessError } from "../../support/errors.js";
import { assertCount } from "../../support/options.js";
import { hasMeta, hasSearch } from "../meta/capabilities.js";
import { DEFAULT_SEARCH_LIMIT, NO_LIMIT, type ScopedSearchOptions, VISIBLE } from "../meta/search-options.js";
import type { MetaMethods, SearchHit, SearchMethods } from "../meta/types.js";
import { normalizePath } from "../paths.js";
import type { Tree } from "../tree.js";
import type { Policy } from "./policy.js";

/** The meta and search methods that a tree has, under a policy. */
export function guardedMethods(inner: Tree, policy: Policy): Partial<MetaMethods & SearchMethods> {
  return { ...(hasMeta(inner) && guardMeta(inner, policy)), ...(hasSearch(inner) && guardSearch(inner, policy)) };
}

/** Refuses a change of links unless every file that it touches is writable. A hidden file is not named. */
export function assertRelinkable(paths: readonly string[], accessAt: (path: string) => string): void {
  const refused = paths.filter((path) => accessAt(path) !== "write");
  if (refused.length === 0) return;
  const culprit = refused.find((path) => accessAt(path) === "read");
  const reason = culprit ? `${culprit} has that link and is read-only` : "a file that has that link is not readable";
  throw new AccessError(`no link was changed, because ${reason}`);
}

function writable(policy: Policy, path: string): string {
  const target = normalizePath(path);
  if (policy.accessAt(target) !== "write") throw policy.refusal(target);
  return target;
}

function guardMeta(inner: MetaMethods, policy: Policy): MetaMethods {
  return {
    async getMeta(path) {
      const target = normalizePath(path);
      if (policy.accessAt(target) === "none") throw policy.refusal(target);
      return inner.getMeta(target);
    },
    setMeta: async (path, patch, provenance) => inner.setMeta(writable(policy, path), patch, provenance),
    linksFor: async (kind, id) =>
      (await inner.linksFor(kind, id)).filter(({ path }) => policy.accessAt(path) !== "none"),
    async replaceLinkTarget(kind, from, to, provenance) {
      const paths = (await inner.linksFor(kind, from)).map(({ path }) => path);
      assertRelinkable(paths, (path) => policy.accessAt(path));
      return inner.replaceLinkTarget(kind, from, to, provenance);
    },
  };
}

function guardSearch(inner: SearchMethods, policy: Policy): SearchMethods {
  return {
    async searchSemantic(query, options: ScopedSearchOptions = {}) {
      const { limit = DEFAULT_SEARCH_LIMIT, [VISIBLE]: outer } = options;
      assertCount("limit", limit);
      const visible = (path: string): boolean => policy.accessAt(path) !== "none" && (outer?.(path) ?? true);
      // Our layer leaves hidden files out of its statistics. A foreign one ignores that, so its hits are filtered too.
      const scoped: ScopedSearchOptions = { ...options, limit: NO_LIMIT, [VISIBLE]: visible };
      const hits: SearchHit[] = [];
      for (const hit of await inner.searchSemantic(query, scoped))
        if (hits.length < limit && visible(hit.path)) hits.push(hit);
      return hits;
    },
    async findNeedingEmbedding({ limit = NO_LIMIT, ...scope } = {}) {
      assertCount("limit", limit);
      const paths = await inner.findNeedingEmbedding({ ...scope, limit: NO_LIMIT });
      return paths.filter((path) => policy.accessAt(path) === "write").slice(0, limit);
    },
    setEmbedding: async (path, vector) => inner.setEmbedding(writable(policy, path), vector),
  };
}
