import { looksBinary, searchableText } from "../../support/text.js";
import type { FileChange, RecordChange } from "../changes.js";
import type { Content } from "../content.js";
import { ancestors } from "../paths.js";
import type { Tree } from "../tree.js";
import type { VfsStat } from "../types.js";
import { NO_TERMS, type Terms, termsOf } from "./terms.js";

/** Keyed by path, so that a record goes where its file goes. It is found, and trusted, by its content hash alone. */
export const INDEX_SHELF = "search";

/** A larger file is found by its summary and tags only. */
const MAX_INDEXED_BYTES = 32 * 1024 * 1024;
/** What a write indexes at once, for each file and in all. The first search does the rest. */
const EAGER_FILE_BYTES = 256 * 1024;
const EAGER_TOTAL_BYTES = 4 * 1024 * 1024;
/** How coarse the clock that stamps files may be. */
const CLOCK_TICK_MS = 20;

type IndexRecord = { hash: string; length: number; counts: string };

/** What has been worked out about the file at a path, while it stays as it is. */
interface Known {
  stat: VfsStat;
  terms?: Terms;
  hash?: string;
}

/** The terms and hashes of a tree's files. Each is worked out once, and terms are saved beside stored contents. */
export class TextIndex {
  private readonly tree: Tree;
  private readonly known = new Map<string, Known>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  forget(paths: readonly string[]): void {
    for (const path of paths) this.known.delete(path);
  }

  async hashOf(path: string, stat: VfsStat): Promise<string> {
    const known = this.about(path, stat);
    known.hash ??= await (await this.tree.open(path)).content.hash();
    return known.hash;
  }

  /** The index records for files that are being written, while their bytes are at hand. */
  async recordsFor(changes: readonly FileChange[]): Promise<RecordChange[]> {
    const removedAt = new Map(changes.flatMap(({ op, path }, step) => (op === "rm" ? [[path, step]] : [])));
    const records: RecordChange[] = [];
    let budget = EAGER_TOTAL_BYTES;
    for (const [step, change] of changes.entries()) {
      const { path } = change;
      if (change.op !== "write" || !this.isSaved(path)) continue;
      if ([...ancestors(path), path].some((at) => (removedAt.get(at) ?? -1) > step)) continue;
      const { content } = change.entry;
      let value: IndexRecord | undefined;
      if (content.held && content.size <= Math.min(budget, EAGER_FILE_BYTES)) {
        budget -= content.size;
        value = await index(content);
      } else if (change.movedFrom !== undefined) {
        value = (await this.tree.record(INDEX_SHELF, change.movedFrom))?.value as IndexRecord | undefined;
      }
      records.push({ shelf: INDEX_SHELF, key: path, record: value ? { value } : null });
    }
    return records;
  }

  /** A reader of terms for one search at or below `root`. `unsaved` collects the index records that it had to make. */
  async reader(root: string, unsaved: RecordChange[]): Promise<(path: string, stat: VfsStat) => Promise<Terms>> {
    const saved = await (await this.tree.shelf(INDEX_SHELF)).load(root);
    const byHash = new Map(
      Array.from(saved.values(), ({ value }) => [(value as IndexRecord).hash, value as IndexRecord]),
    );
    return async (path, stat) => {
      if (stat.size > MAX_INDEXED_BYTES) return NO_TERMS;
      const known = this.about(path, stat);
      if (known.terms) return known.terms;
      const { content } = await this.tree.open(path);
      known.hash = await content.hash();
      const value = byHash.get(known.hash) ?? (await index(content));
      const isRecorded = (saved.get(path)?.value as IndexRecord | undefined)?.hash === value.hash;
      if (!isRecorded && this.isSaved(path)) unsaved.push({ shelf: INDEX_SHELF, key: path, record: { value } });
      known.terms = value;
      return value;
    };
  }

  /** Elsewhere a file has to be read to learn its hash, so a saved record would spare no read. */
  private isSaved(path: string): boolean {
    return this.tree.keepsByReference(path);
  }

  private about(path: string, stat: VfsStat): Known {
    const known = this.known.get(path);
    if (known?.stat.size === stat.size && known.stat.mtime === stat.mtime) return known;
    const fresh = { stat };
    // An unannounced write within the same tick of the clock would look like no change.
    if (Date.now() - stat.mtime > CLOCK_TICK_MS) this.known.set(path, fresh);
    return fresh;
  }
}

async function index(content: Content): Promise<IndexRecord> {
  const bytes = await content.bytes();
  const terms = looksBinary(bytes) ? NO_TERMS : await termsOf(await searchableText(bytes));
  return { hash: await content.hash(), ...terms };
}
