import type { SearchOptions } from "./types.js";

export const DEFAULT_SEARCH_LIMIT = 10;

/** Stands for no limit, in a form that a foreign tree can pass to its database. */
export const NO_LIMIT = 2 ** 31 - 1;

/** How an access layer above tells a search which files exist for this caller, so that no score depends on others. */
export const VISIBLE = Symbol("visible");

/** How a resource store keeps the queue of files to embed to its root. A foreign tree ignores it. */
export const WITHIN = Symbol("within");

export interface QueueOptions {
  limit?: number | undefined;
  [WITHIN]?: string;
}

export interface ScopedSearchOptions extends SearchOptions {
  [VISIBLE]?: (path: string) => boolean;
}
