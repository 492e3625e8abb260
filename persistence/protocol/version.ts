import { messageOf } from "../../src/support/errors.js";
import { damaged } from "../errors.js";
import { type CommitHeader, isCommitHeader } from "../format/commit.js";
import { type Blob, type Document, decodeDocument, eachBlob, type Layers, type Rows } from "../format/rows.js";
import { remembered } from "../pace.js";
import type { Packs } from "./packs.js";

/** Rows of one table that are stored once and shared by many versions. */
export interface Segment {
  readonly blob: Blob;
  rows(): Promise<Rows>;
}

function storedSegment(packs: Packs, table: string, blob: Blob): Segment {
  return { blob, rows: remembered(async () => (await readDocument(packs, blob)).tables.get(table) ?? new Map()) };
}

/** The workspace as one commit left it. Its tables are fetched when they are first asked for. */
export class Version {
  readonly seq: number;
  /** `null` for the empty version that comes before any commit. */
  readonly commit: { readonly blob: Blob; readonly header: CommitHeader } | null;
  /** By table, oldest first. */
  readonly segments: ReadonlyMap<string, readonly Segment[]>;
  /** By table, on top of its segments. */
  readonly changes: ReadonlyMap<string, Rows>;

  constructor(seq: number, parts: Partial<Pick<Version, "commit" | "segments" | "changes">> = {}) {
    this.seq = seq;
    this.commit = parts.commit ?? null;
    this.segments = parts.segments ?? new Map();
    this.changes = parts.changes ?? new Map();
  }

  /** Segments that `neighbour` has too are shared with it, so that they are fetched once. */
  static async read(packs: Packs, blob: Blob, neighbour?: Version, fetched?: Uint8Array): Promise<Version> {
    const { header, tables } = await readDocument(packs, blob, fetched);
    if (!isCommitHeader(header)) throw damaged(packs.where(blob), `there is no commit at offset ${blob.offset}`);
    const segmentOf = (table: string, stored: Blob): Segment =>
      neighbour?.segments.get(table)?.find((known) => isSamePlace(known.blob, stored)) ??
      storedSegment(packs, table, stored);
    const segments = new Map(
      Object.entries(header.segments).map(([table, blobs]) => [table, blobs.map((each) => segmentOf(table, each))]),
    );
    return new Version(header.seq, { commit: { blob, header }, segments, changes: tables });
  }

  get tableNames(): string[] {
    return [...this.segments.keys()];
  }

  async layers(name: string): Promise<Layers> {
    const stored = await Promise.all((this.segments.get(name) ?? []).map((segment) => segment.rows()));
    return [...stored, this.changes.get(name) ?? new Map()];
  }

  /**
   * Visits every blob that the commit or its segments mention, with the row that does. Segments in `visited` are
   * passed over, and the others are added to it.
   */
  async eachBlob(visited: WeakSet<Segment>, visit: (blob: Blob, table: string, key?: string) => void): Promise<void> {
    for (const [table, segments] of this.segments) {
      const visitRows = (rows: Rows): Promise<void> => eachBlob(rows, (blob, key) => visit(blob, table, key));
      await visitRows(this.changes.get(table) ?? new Map());
      for (const segment of segments.filter((each) => !visited.has(each))) {
        visited.add(segment);
        visit(segment.blob, table);
        await visitRows(await segment.rows());
      }
    }
  }
}

export type Committed = Version & { readonly commit: object };

function isSamePlace(a: Blob, b: Blob): boolean {
  return a.pack === b.pack && a.offset === b.offset;
}

async function readDocument(packs: Packs, blob: Blob, fetched?: Uint8Array): Promise<Document<unknown>> {
  return decodeDocument(await packs.read(blob, fetched)).catch((cause: unknown) => {
    throw damaged(packs.where(blob), `the rows at offset ${blob.offset} can't be read (${messageOf(cause)})`, cause);
  });
}
