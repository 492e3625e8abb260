import type { SearchOptions } from "./types.js";

export const DEFAULT_SEARCH_LIMIT = 10;

/** How an access layer above tells a search which files exist for this caller, so that no score depends on others. */
export const VISIBLE = Symbol("visible");

export interface ScopedSearchOptions extends SearchOptions {
  [VISIBLE]?: (path: string) => boolean;
}
