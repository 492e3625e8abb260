export interface Link {
  kind: "entity" | "episode" | "resource";
  id: string;
  relation?: string;
}

export interface Metadata {
  summary?: string;
  tags: string[];
  links: Link[];
  [extra: string]: unknown;
}

/** Who changed something, and when. `timestamp` is an ISO date. */
export interface Provenance {
  source: string;
  actor: string;
  timestamp: string;
  note?: string;
}

export type EmbeddingStatus = "missing" | "fresh" | "stale";

export interface FileMeta {
  path: string;
  metadata: Metadata;
  provenance: Provenance[];
  embeddingStatus: EmbeddingStatus;
  createdAt: string;
  updatedAt: string;
}

export interface MetaMethods {
  getMeta(path: string): Promise<FileMeta | null>;
  /** A shallow merge, in which `undefined` deletes. */
  setMeta(path: string, patch: Partial<Metadata>, provenance?: Provenance): Promise<void>;
  linksFor(kind: Link["kind"], id: string): Promise<Array<{ path: string; relation?: string }>>;
  /** Returns how many files changed. */
  replaceLinkTarget(kind: Link["kind"], from: string, to: string, provenance?: Provenance): Promise<number>;
}

export interface SearchOptions {
  /** Default 10. */
  limit?: number | undefined;
  /** Search only this subtree. */
  path?: string | undefined;
  /** From 0 (the default) to 1: the share of the score that comes from being recent. */
  recencyWeight?: number | undefined;
}

export interface SearchHit {
  path: string;
  summary?: string;
  score: number;
  distance: number;
}

export interface SearchMethods {
  searchSemantic(query: string, options?: SearchOptions): Promise<SearchHit[]>;
  findNeedingEmbedding(options?: { limit?: number | undefined }): Promise<string[]>;
  setEmbedding(path: string, vector: readonly number[]): Promise<void>;
}

export interface Embedder {
  dimensions: number;
  embed(texts: string[]): Promise<number[][]>;
}
