import type { Content } from "../../src/vfs/content.js";
import type { PagedHeader, VersionNote } from "../format/commit.js";
import { type Head, REMEMBERED_SAVES } from "../format/head.js";
import { spelledLink } from "../format/page.js";
import { recapAfter } from "../format/recap.js";
import { type Blob, encodeDocument, type Rows } from "../format/rows.js";
import { ContentWriter } from "./content-writer.js";
import { PackUses } from "./pack-uses.js";
import { NO_ROWS, type TablePage } from "./pages.js";
import type { Repository, Tip } from "./repository.js";
import { TableWriter } from "./table-writer.js";
import type { PackWriter, Uploads } from "./uploads.js";
import { Version } from "./version.js";

/** The next commit on a tip, while it is being put together. */
export class VersionDraft {
  readonly contents: ContentWriter;
  private readonly tip: Tip;
  private readonly writer: PackWriter;
  /** The roots of the tables that have changed. */
  private readonly roots = new Map<string, TablePage>();
  private readonly uses = new PackUses();

  constructor(repository: Repository, tip: Tip, uploads: Uploads) {
    this.tip = tip;
    this.writer = uploads.writer(tip.head.seq);
    this.contents = new ContentWriter(repository, tip.head.floor, uploads, this.writer);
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
    const root = await this.rootOf(table);
    if (this.isCounted(table)) await this.uses.add(root, -1);
    this.roots.set(table, await new TableWriter(table, this.writer, this.uses).edit(root, rows));
  }

  /** Writes a table afresh. */
  async replace(table: string, rows: Rows): Promise<void> {
    if (this.isCounted(table)) await this.uses.addTable(await this.rootOf(table), -1);
    this.roots.set(table, NO_ROWS);
    await this.change(table, rows);
  }

  /** Uploads the commit, and gives the head that would publish it. On format 1, it puts every table in pages. */
  async finish(id: string, note: VersionNote): Promise<{ head: Head; version: Version }> {
    const { head, version } = this.tip;
    for (const table of version.tableNames) {
      if (!this.isCounted(table)) await this.change(table, new Map());
      this.roots.set(table, await this.rootOf(table));
    }
    const roots = [...this.roots];
    const header: PagedHeader = {
      seq: head.seq + 1,
      parent: head.commit,
      time: Date.now(),
      note,
      links: Object.fromEntries(roots.map(([table, { links }]) => [table, links.map(spelledLink)])),
      gaps: Object.fromEntries(roots.flatMap(([table, { gaps }]) => (gaps?.length ? [[table, gaps]] : []))),
      uses: [...this.uses.bytes],
      recap: version.commit && !version.isFormat1 ? recapAfter(version.commit.blob, version.commit.header) : undefined,
    };
    const tables = new Map(roots.map(([table, { rows }]) => [table, rows]));
    const blob = await this.writer.add(await encodeDocument({ header, tables }));
    await this.writer.finish();
    this.contents.finished();
    return {
      head: { ...head, seq: header.seq, commit: blob, saves: [id, ...head.saves].slice(0, REMEMBERED_SAVES) },
      version: new Version(
        header.seq,
        { blob, header },
        new Map(roots.map(([table, root]) => [table, async () => root])),
      ),
    };
  }

  private async rootOf(table: string): Promise<TablePage> {
    return this.roots.get(table) ?? this.tip.version.root(table);
  }

  /** Whether a table, as it is now, is part of what `uses` is a change from. */
  private isCounted(table: string): boolean {
    return this.roots.has(table) || !this.tip.version.isFormat1;
  }
}
