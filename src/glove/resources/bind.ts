import { codeOf } from "../../support/errors.js";
import { assertCount, assertKeys } from "../../support/options.js";
import { startOf } from "../../vfs/large-text.js";
import type { Capabilities } from "../../vfs/meta/capabilities.js";
import { DEFAULT_SEARCH_LIMIT, NO_LIMIT, type QueueOptions, WITHIN } from "../../vfs/meta/search-options.js";
import type { SearchHit, SearchMethods } from "../../vfs/meta/types.js";
import type { Tree } from "../../vfs/tree.js";
import type { Vfs } from "../../vfs/types.js";
import { contentTypeOf, resourceText } from "./body.js";
import { readingMethods, readResource } from "./reading.js";
import { ResourceScope } from "./scope.js";
import type { ResourceSearch, Resources, ResourcesOptions } from "./types.js";
import { writingMethods } from "./writing.js";

/** A resource store over a tree that is asked for at each call, and so need not exist yet. */
export function lazyResources<Schema>(
  open: () => Promise<Vfs>,
  capabilities: Capabilities,
  options: ResourcesOptions<Schema> = {},
): Resources<Schema> {
  assertKeys("vfsResources", options, ["schema", "root", "identifier"]);
  const scope = new ResourceScope(open, options.root ?? "/");
  return {
    identifier: options.identifier ?? `vfs-resources:${scope.root}`,
    schema: options.schema ?? ({ listResourceRoots: () => [{ path: scope.root }] } as Schema),
    supportsSemanticSearch: capabilities.search,
    ...readingMethods(scope),
    ...writingMethods(scope),
    ...(capabilities.search && searchMethods(scope)),
  };
}

function searchMethods(scope: ResourceScope): ResourceSearch {
  const searchable = (): Promise<Tree & SearchMethods> => scope.tree() as Promise<Tree & SearchMethods>;
  return {
    async searchSemantic(query, { limit = DEFAULT_SEARCH_LIMIT, path, recencyWeight, contentTypes } = {}) {
      const tree = await searchable();
      const where = { recencyWeight, path: scope.start(path) };
      if (!contentTypes) return tree.searchSemantic(query, { ...where, limit });
      assertCount("limit", limit);
      const hits: SearchHit[] = [];
      for (const hit of await tree.searchSemantic(query, { ...where, limit: NO_LIMIT })) {
        if (hits.length >= limit) break;
        const type = contentTypeOf(hit.path, await startOf((await tree.open(hit.path)).content));
        if (type && contentTypes.includes(type)) hits.push(hit);
      }
      return hits;
    },
    async findFilesNeedingEmbedding({ limit = NO_LIMIT } = {}) {
      assertCount("limit", limit);
      const tree = await searchable();
      const files: Array<{ path: string; content: string }> = [];
      const within: QueueOptions = { limit: NO_LIMIT, [WITHIN]: scope.root };
      for (const path of await tree.findNeedingEmbedding(within)) {
        if (files.length >= limit) break;
        try {
          if (scope.has(path)) files.push({ path, content: resourceText(await readResource(tree, path)) });
        } catch (error) {
          // A file with no text would otherwise block the queue for ever.
          if (codeOf(error) !== "not_text") throw error;
        }
      }
      return files;
    },
    setEmbedding: async (path, vector) => (await searchable()).setEmbedding(scope.path(path), vector),
  };
}
