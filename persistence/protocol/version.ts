import { remembered } from "../../src/support/pace.js";
import { listedPath } from "../../src/vfs/nodes.js";
import { damagedObject } from "../errors.js";
import { placeOfBlob } from "../format/blob.js";
import { type CommitHeader, FILES, isCommitHeader } from "../format/commit.js";
import { type Blob, eachBlob, type Rows } from "../format/rows.js";
import { asOnePage, type LayeredTable, segmentRows } from "./format-1.js";
import type { Packs } from "./packs.js";
import { decodedAt, eachPage, NO_ROWS, pageIn, type TablePage } from "./pages.js";

type Commit = { readonly blob: Blob; readonly header: CommitHeader };
type Roots = ReadonlyMap<string, () => Promise<TablePage>>;

/** The workspace as one commit left it. Its pages are fetched when they are first asked for. */
export class Version {
  readonly seq: number;
  /** `null` for the empty version that comes before any commit. */
  readonly commit: Commit | null;
  private readonly roots: Roots;
  /** Only in format 1. */
  private readonly layered: readonly LayeredTable[] | undefined;

  constructor(seq: number, commit: Commit | null = null, roots: Roots = new Map(), layered?: LayeredTable[]) {
    this.seq = seq;
    this.commit = commit;
    this.roots = roots;
    this.layered = layered;
  }

  static async read(packs: Packs, blob: Blob, fetched?: Uint8Array): Promise<Version> {
    const document = await decodedAt(packs, blob, await packs.read(blob, fetched));
    const { header, tables } = document;
    if (!isCommitHeader(header)) throw damagedObject(packs.where(blob), `there is no commit at offset ${blob.offset}`);
    if ("links" in header) {
      const roots = Object.entries(header.links).map(([name, links]) => {
        const root = { ...pageIn(packs, blob, name, links, document), gaps: header.gaps?.[name] };
        return [name, async () => root] as const;
      });
      return new Version(header.seq, { blob, header }, new Map(roots));
    }
    const layered = Object.entries(header.segments).map(
      ([name, segments]): LayeredTable => ({ name, segments, top: tables.get(name) ?? new Map() }),
    );
    const roots = layered.map((table) => [table.name, remembered(() => asOnePage(packs, table))] as const);
    return new Version(header.seq, { blob, header }, new Map(roots), layered);
  }

  get tableNames(): string[] {
    return [...this.roots.keys()];
  }

  get isFormat1(): boolean {
    return this.layered !== undefined;
  }

  async root(table: string): Promise<TablePage> {
    return this.roots.get(table)?.() ?? NO_ROWS;
  }

  /**
   * Visits every blob that the version refers to, with the path of the file that it is. Pages whose places are in
   * `visited` are passed over, and the others are added to it.
   */
  async eachBlob(packs: Packs, visited: Set<string>, visit: (blob: Blob, path?: string) => void): Promise<void> {
    const isPassed = (blob: Blob): boolean => {
      const isNew = visited.size < visited.add(placeOfBlob(blob)).size;
      if (isNew) visit(blob);
      return !isNew;
    };
    const visitRows = (table: string, rows: Rows): Promise<void> =>
      eachBlob(rows, (blob, key) => visit(blob, table === FILES ? listedPath(key) : undefined));
    // A writer of format 1 may rely on a blob in a row that a later layer replaces.
    for (const { name, segments, top } of this.layered ?? []) {
      await visitRows(name, top);
      for (const blob of segments) if (!isPassed(blob)) await visitRows(name, await segmentRows(packs, name, blob));
    }
    for (const name of this.layered ? [] : this.tableNames) {
      await eachPage(
        await this.root(name),
        ({ rows }) => visitRows(name, rows),
        ({ blob }) => isPassed(blob),
      );
    }
  }
}

export type Committed = Version & { readonly commit: object };
