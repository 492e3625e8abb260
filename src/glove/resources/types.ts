import type { GrepMatch, GrepSpec } from "../../vfs/find.js";
import type { FileMeta, Link, Metadata, Provenance, SearchHit, SearchOptions } from "../../vfs/meta/types.js";

export type ResourceBody =
  { type: "text" | "markdown"; text: string } | { type: "url"; url: string; cachedText?: string };

export interface ResourceEntry {
  name: string;
  path: string;
  kind: "file" | "directory";
  contentType?: ResourceBody["type"];
  size?: number;
  summary?: string;
  tags?: string[];
  updatedAt?: string;
}

export interface ResourceStat extends Pick<ResourceEntry, "path" | "kind" | "size" | "contentType"> {
  metadata?: Metadata;
  createdAt: string;
  updatedAt: string;
}

export interface ResourceFile extends FileMeta {
  body: ResourceBody;
}

/** glove-memory types a schema as a class with private members, which nothing else can stand for. */
// biome-ignore lint/suspicious/noExplicitAny: as above
export type DefaultSchema = any;

export interface ContentFilter {
  /** Only resources of these kinds. */
  contentTypes?: ReadonlyArray<ResourceBody["type"]> | undefined;
}

export interface ResourcesOptions<Schema = unknown> {
  /** glove-memory's schema, which is passed on as it is. By default, one whose only resource root is `root`. */
  schema?: Schema;
  /** Only this subtree is offered. Paths stay as they are in the tree. Default `/`. */
  root?: string;
  identifier?: string;
}

export interface ResourceSearch {
  searchSemantic(query: string, options?: SearchOptions & ContentFilter): Promise<SearchHit[]>;
  findFilesNeedingEmbedding(options?: { limit?: number }): Promise<Array<{ path: string; content: string }>>;
  setEmbedding(path: string, vector: number[]): Promise<void>;
}

/** glove-memory's `ResourceFsAdapter`. The search methods are there if `supportsSemanticSearch` is true. */
export interface Resources<Schema = unknown> extends Partial<ResourceSearch> {
  identifier: string;
  schema: Schema;
  supportsSemanticSearch: boolean;
  list(path: string, options?: { recursive?: boolean; limit?: number }): Promise<ResourceEntry[]>;
  /** `range` is inclusive lines from 1, with -1 for the end. Default `[1, 50]`. */
  read(path: string, options?: { range?: [number, number] }): Promise<ResourceFile>;
  stat(path: string): Promise<ResourceStat | null>;
  exists(path: string): Promise<boolean>;
  grep(spec: GrepSpec & ContentFilter): Promise<GrepMatch[]>;
  glob(pattern: string, options?: { path?: string; limit?: number }): Promise<string[]>;
  linksFor(kind: Link["kind"], id: string): Promise<string[]>;
  /** `metadata` replaces what the file had. */
  write(path: string, body: ResourceBody, metadata?: Partial<Metadata>, provenance?: Provenance): Promise<void>;
  /** `oldText` must occur exactly once. */
  edit(path: string, oldText: string, newText: string, provenance?: Provenance): Promise<void>;
  mkdir(path: string, provenance?: Provenance): Promise<void>;
  /** Refused if it would replace a file. */
  move(from: string, to: string, provenance?: Provenance): Promise<void>;
  remove(path: string, recursive?: boolean, provenance?: Provenance): Promise<void>;
  setMetadata(path: string, patch: Partial<Metadata>, provenance?: Provenance): Promise<void>;
  replaceLinkTarget(
    kind: Link["kind"],
    from: string,
    to: string,
    provenance?: Provenance,
  ): Promise<{ updated: number }>;
}
