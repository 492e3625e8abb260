import { assertOneOf, assertString, shown } from "../../support/options.js";
import type { RecordChange, SystemRecord } from "../changes.js";
import type { Json } from "../types.js";
import type { EmbeddingStatus, Link, Metadata, Provenance } from "./types.js";

export const META_SHELF = "meta";
export const LINK_KINDS = ["entity", "episode", "resource"];

/** A record keeps its first entry and the latest ones, so that a file edited daily doesn't grow one without end. */
const MAX_PROVENANCE = 100;

/** What is kept about one path. */
export interface MetaRecord {
  metadata: Metadata;
  provenance: Provenance[];
  embeddingStatus: EmbeddingStatus;
  createdAt: string;
  updatedAt: string;
  vector?: number[] | undefined;
  /** The SHA-256 of the content that `vector` stands for. */
  embedded?: string | undefined;
}

export function metaOf(record: SystemRecord | undefined): MetaRecord | undefined {
  return record?.value as MetaRecord | undefined;
}

/** The record is copied as JSON, so nothing that the caller holds can change it later. */
export function metaChange(path: string, meta: MetaRecord | undefined): RecordChange {
  return { shelf: META_SHELF, key: path, record: meta ? { value: JSON.parse(JSON.stringify(meta)) as Json } : null };
}

export function newRecord(provenance: Provenance[], createdAt: number = Date.now()): MetaRecord {
  const date = new Date(createdAt).toISOString();
  return {
    metadata: { tags: [], links: [] },
    provenance,
    embeddingStatus: "missing",
    createdAt: date,
    updatedAt: date,
  };
}

export function rewritten(meta: MetaRecord): MetaRecord {
  return { ...patched(meta, {}), embeddingStatus: "stale", vector: undefined, embedded: undefined };
}

export function patched(meta: MetaRecord, patch: Partial<Metadata>, by?: Provenance): MetaRecord {
  const merged = { ...meta.metadata, ...patch };
  const provenance = by ? [...meta.provenance, by] : [...meta.provenance];
  provenance.splice(1, provenance.length - MAX_PROVENANCE);
  const metadata = { ...merged, tags: merged.tags ?? [], links: merged.links ?? [] };
  return { ...meta, metadata, provenance, updatedAt: new Date().toISOString() };
}

export function relinked(links: readonly Link[], kind: Link["kind"], from: string, to: string): Link[] {
  return links.map((link) => (link.kind === kind && link.id === from ? { ...link, id: to } : link));
}

export function assertPatch(patch: Partial<Metadata>): void {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError(`metadata must be an object such as { summary, tags, links }, got ${shown(patch)}`);
  }
  const { summary = "", tags = [], links = [] } = patch;
  assertString("summary", summary);
  if (!Array.isArray(tags) || tags.some((tag) => typeof tag !== "string")) {
    throw new TypeError(`tags must be a list of strings, got ${shown(tags)}`);
  }
  if (!Array.isArray(links)) throw new TypeError(`links must be a list of { kind, id }, got ${shown(links)}`);
  for (const link of links) {
    assertOneOf("a link's kind", link?.kind, LINK_KINDS);
    assertString("a link's id", link.id);
  }
}
