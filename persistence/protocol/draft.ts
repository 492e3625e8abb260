import type { Content } from "../../src/vfs/content.js";
import { type CommitHeader, FILES, type VersionNote } from "../format/commit.js";
import { type Head, REMEMBERED_SAVES } from "../format/head.js";
import { type Blob, encodeDocument, flatten, type Rows } from "../format/rows.js";
import { ContentWriter } from "./content-writer.js";
import type { Repository, Tip } from "./repository.js";
import type { PackWriter, Uploads } from "./uploads.js";
import { type Segment, Version } from "./version.js";

/** Every save and every open carries a table's changes, so past either of these they go into a segment. */
const MAX_CARRIED_ROWS = 250;
const MAX_CARRIED_BYTES = 48 * 1024;
const MENTION_BYTES = 100;
const TYPICAL_COMPRESSION = 3;

/** A shelf's segment is rewritten with newer rows unless it is over this size, and this many times theirs. */
const SMALL_SEGMENT_BYTES = 128 * 1024;
const SEGMENT_RATIO = 4;

/** The next commit on a tip, while it is being put together. */
export class Draft {
  readonly contents: ContentWriter;
  private readonly tip: Tip;
  private readonly writer: PackWriter;
  private readonly segments: Map<string, readonly Segment[]>;
  private readonly changes: Map<string, Rows>;

  constructor(repository: Repository, tip: Tip, uploads: Uploads) {
    this.tip = tip;
    this.writer = uploads.writer(tip.head.seq);
    this.contents = new ContentWriter(repository, tip.head.floor, uploads, this.writer);
    this.segments = new Map(tip.version.segments);
    this.changes = new Map(tip.version.changes);
  }

  place(content: Content, earlier?: Blob): Promise<Blob> {
    return this.contents.place(content, earlier);
  }

  has(content: Content): boolean {
    return this.contents.has(content);
  }

  uploaded(hash: string): Blob | undefined {
    return this.contents.uploaded(hash);
  }

  /** Keeps what follows out of the contents' packs. */
  endContents(): Promise<void> {
    return this.writer.endPack();
  }

  /** Lays rows over a table. */
  async change(table: string, rows: Rows): Promise<void> {
    const segments = [...(this.segments.get(table) ?? [])];
    const carried = await flatten([this.changes.get(table) ?? new Map(), rows], segments.length > 0);
    const bytes = textBytes(carried);
    if (carried.size <= MAX_CARRIED_ROWS && bytes <= MAX_CARRIED_BYTES) {
      this.segments.set(table, segments);
      this.changes.set(table, carried);
      return;
    }
    const layers: Rows[] = [carried];
    let size = bytes / TYPICAL_COMPRESSION;
    for (let top = segments.at(-1); top; top = segments.at(-1)) {
      // The files have one segment, so that opening takes three reads.
      if (table !== FILES && top.blob.size > Math.max(SMALL_SEGMENT_BYTES, size * SEGMENT_RATIO)) break;
      layers.unshift(await top.rows());
      size += top.blob.size;
      segments.pop();
    }
    const merged = await flatten(layers, segments.length > 0);
    const blob = await this.writer.add(await encodeDocument({ header: null, tables: new Map([[table, merged]]) }));
    this.segments.set(table, [...segments, { blob, rows: async () => merged }]);
    this.changes.delete(table);
  }

  /** Writes a table afresh. */
  replace(table: string, rows: Rows): Promise<void> {
    this.segments.delete(table);
    this.changes.delete(table);
    return this.change(table, rows);
  }

  /** Uploads the commit, and gives the head that would publish it. */
  async finish(id: string, note: VersionNote): Promise<{ head: Head; version: Version }> {
    const { head } = this.tip;
    const header: CommitHeader = {
      seq: head.seq + 1,
      parent: head.commit,
      time: Date.now(),
      note,
      segments: Object.fromEntries(Array.from(this.segments, ([table, all]) => [table, all.map(({ blob }) => blob)])),
    };
    const { segments, changes } = this;
    const blob = await this.writer.add(await encodeDocument({ header, tables: changes }));
    await this.writer.finish();
    this.contents.finished();
    return {
      head: { ...head, seq: header.seq, commit: blob, saves: [id, ...head.saves].slice(0, REMEMBERED_SAVES) },
      version: new Version(header.seq, { commit: { blob, header }, segments, changes }),
    };
  }
}

/** Roughly the size of rows before compression, judged from the first few hundred. */
function textBytes(rows: Rows): number {
  let bytes = 0;
  let count = 0;
  for (const [key, row] of rows) {
    bytes += key.length + (row ? JSON.stringify(row.value).length + row.blobs.length * MENTION_BYTES : 0);
    if (++count > MAX_CARRIED_ROWS) break;
  }
  return count && (bytes / count) * rows.size;
}
