import { codeOf } from "../../support/errors.js";
import { assertCount, assertKeys, assertString, shown } from "../../support/options.js";
import { mapPaced } from "../../support/pace.js";
import type { FileChange, RecordChange } from "../changes.js";
import { normalizePath } from "../paths.js";
import { filesAt, type Tree } from "../tree.js";
import type { VfsStat } from "../types.js";
import { type MetaSettings, MetaTree } from "./layer.js";
import { bm25, cosine, recency } from "./rank.js";
import { META_SHELF, type MetaRecord, metaOf } from "./record.js";
import {
  DEFAULT_SEARCH_LIMIT,
  type QueueOptions,
  type ScopedSearchOptions,
  VISIBLE,
  WITHIN,
} from "./search-options.js";
import { NO_TERMS, queryTerms, termsOf } from "./terms.js";
import type { Embedder, SearchHit, SearchMethods } from "./types.js";

/** Every term is looked for in every file. This is a long paragraph's worth. */
const MAX_QUERY_TERMS = 256;

interface Candidate {
  path: string;
  stat: VfsStat;
  meta: MetaRecord | undefined;
}

/** Ranks files by their vector where they have a fresh one, and by BM25 otherwise. */
export class SearchableTree extends MetaTree implements SearchMethods {
  private readonly embedder: Embedder | undefined;

  constructor(inner: Tree, settings: MetaSettings, embedder: Embedder | undefined) {
    super(inner, settings);
    this.embedder = embedder;
  }

  async searchSemantic(query: string, options: ScopedSearchOptions = {}): Promise<SearchHit[]> {
    assertString("a query", query);
    assertKeys("a search", options, ["limit", "path", "recencyWeight"]);
    const { limit = DEFAULT_SEARCH_LIMIT, path = "/", recencyWeight = 0, [VISIBLE]: visible } = options;
    assertCount("limit", limit);
    if (typeof recencyWeight !== "number" || !(recencyWeight >= 0 && recencyWeight <= 1)) {
      throw new RangeError(`recencyWeight must be a number from 0 to 1, got ${shown(recencyWeight)}`);
    }
    const terms = queryTerms(query);
    if (terms.length > MAX_QUERY_TERMS) {
      throw new RangeError(`a query has at most ${MAX_QUERY_TERMS} different words, got ${terms.length}. Shorten it.`);
    }
    const root = normalizePath(path);
    const candidates = await this.candidates(root, visible);
    const byVector = await this.vectorRelevance(query, candidates);
    const byWords = await this.wordRelevance(terms, root, candidates);
    const now = Date.now();
    const hits = candidates.flatMap(({ path, stat, meta }, index): SearchHit[] => {
      const relevance = byVector[index] ?? byWords[index] ?? 0;
      if (relevance === 0) return [];
      const changedAt = Math.max(stat.mtime, Date.parse(meta?.updatedAt ?? "") || 0);
      const score = (1 - recencyWeight) * relevance + recencyWeight * recency(changedAt, now);
      const summary = meta?.metadata.summary;
      return [{ path, ...(summary !== undefined && { summary }), score, distance: 1 - relevance }];
    });
    return hits.sort((a, b) => b.score - a.score).slice(0, limit);
  }

  /** Only writable files are queued, since `setEmbedding` would refuse the others for ever. */
  async findNeedingEmbedding({
    limit = Number.POSITIVE_INFINITY,
    [WITHIN]: root = "/",
  }: QueueOptions = {}): Promise<string[]> {
    assertCount("limit", limit);
    const paths: string[] = [];
    for (const { path, stat, meta } of await this.candidates(root, (path) => this.access(path) === "write")) {
      if (paths.length >= limit) break;
      if ((await this.statusOf(path, stat, meta)) !== "fresh") paths.push(path);
    }
    return paths;
  }

  async setEmbedding(path: string, vector: readonly number[]): Promise<void> {
    const values = this.checked(vector, "a vector");
    await this.update(path, async (meta, target) => {
      const embedded = await (await this.open(target)).content.hash();
      return { ...meta, embeddingStatus: "fresh", vector: values, embedded };
    });
  }

  protected override async recordsFor(files: readonly FileChange[]): Promise<RecordChange[]> {
    return [...(await super.recordsFor(files)), ...(await this.index.recordsFor(files))];
  }

  /** The files that a caller may see at or below a path, sorted. */
  private async candidates(root: string, visible: ((path: string) => boolean) | undefined): Promise<Candidate[]> {
    await this.settled();
    const paths = await filesAt(this, root);
    const records = await (await this.shelf(META_SHELF)).load(root);
    const found = await mapPaced(paths, async (path) => {
      const stat = (visible?.(path) ?? true) && (await this.lookup(path));
      return stat ? [{ path, stat, meta: metaOf(records.get(path)) }] : [];
    });
    return found.flat();
  }

  private async vectorRelevance(query: string, candidates: readonly Candidate[]): Promise<Array<number | undefined>> {
    if (!this.embedder || !candidates.some(({ meta }) => meta?.vector)) return [];
    const wanted = this.checked((await this.embedder.embed([query]))?.[0], "the embedder's vector");
    return mapPaced(candidates, async ({ path, stat, meta }) => {
      if (meta?.vector?.length !== wanted.length) return undefined;
      const status = await this.statusOf(path, stat, meta).catch(unlessGone("stale"));
      return status === "fresh" ? (cosine(wanted, meta.vector) + 1) / 2 : undefined;
    });
  }

  private async wordRelevance(
    terms: readonly string[],
    root: string,
    candidates: readonly Candidate[],
  ): Promise<number[]> {
    if (terms.length === 0) return [];
    const unsaved: RecordChange[] = [];
    const termsAt = await this.index.reader(root, unsaved);
    const documents = await mapPaced(candidates, async ({ path, stat, meta }) => [
      await termsAt(path, stat).catch(unlessGone(NO_TERMS)),
      await termsOf([meta?.metadata.summary ?? "", ...(meta?.metadata.tags ?? [])].join("\n")),
    ]);
    if (unsaved.length > 0) await this.inTurn(() => this.save(unsaved));
    return bm25(terms, documents);
  }

  private async save(records: readonly RecordChange[]): Promise<void> {
    const present = await mapPaced(records, ({ key }) => this.lookup(key));
    await this.inner.apply({ records: records.filter((_, index) => present[index]) });
  }

  private checked(vector: ArrayLike<number> | undefined, what: string): number[] {
    const values = Array.from(vector ?? []);
    const dimensions = this.embedder?.dimensions ?? (values.length || 1);
    if (values.length !== dimensions || !values.every(Number.isFinite)) {
      throw new TypeError(`${what} must have ${dimensions} finite numbers, got ${values.length}: ${shown(values)}`);
    }
    return values;
  }
}

/** A file that was removed during a search, or that the disk won't give us, is not a reason for it to fail. */
function unlessGone<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) === "not_found" || codeOf(error) === "access_denied") return fallback;
    throw error;
  };
}
