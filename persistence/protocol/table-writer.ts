import { sum } from "../../src/support/lists.js";
import { mapPaced, pace } from "../../src/support/pace.js";
import { countBefore, type Gap, isInGap, linkAbove, type PageSummary } from "../../src/vfs/paged-map.js";
import { FILES } from "../format/commit.js";
import { alwaysRead, gaugeOf, linkBytes, rowBytes, spelledLink, summaryOfAll, summaryOfRow } from "../format/page.js";
import { encodeDocument, type ListRow, type Rows } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import type { PackUses } from "./pack-uses.js";
import type { TableLink, TablePage } from "./pages.js";
import type { PackWriter } from "./uploads.js";

/** As text. About fifty rows or links, so that three fetches reach any of a million files. */
const PAGE_BYTES = 8 * 1024;
/** Every save and every open carries each table's root. Its rows spare the writing of pages, so they have most of it. */
const ROOT_ROW_BYTES = 6 * 1024;
const ROOT_LINK_BYTES = 2 * 1024;
/** Every message looks for files, and this way finds any of a thousand in one fetch. */
const FILES_ROOT_LINK_BYTES = 4 * 1024;
const ROOT_GAP_BYTES = 400;
const STAYING_ROW_BYTES = 4 * 1024;

type Edit = readonly [key: string, row: ListRow | null];
type KeyedRow = readonly [key: string, row: ListRow];

/** Rows or links, in order, that are yet to be cut into pages. */
type Run = KeyedRow[] | TableLink[];

const isLinks = (run: Run): run is TableLink[] => run.length > 0 && !Array.isArray(run[0]);
const bytesOf = (item: KeyedRow | TableLink): number => ("blob" in item ? linkBytes(item) : rowBytes(...item));

/** Changes a table by writing again the pages that the changes fall in, and those above them. */
export class TableWriter {
  private readonly table: string;
  private readonly writer: PackWriter;
  private readonly uses: PackUses;
  /** For each page that has gained rows, the gap after the last of them. */
  private readonly gaps: Gap[] = [];

  /** `uses` is told of every page that is made, and of every one below the root that is replaced. */
  constructor(table: string, writer: PackWriter, uses: PackUses) {
    this.table = table;
    this.writer = writer;
    this.uses = uses;
  }

  /** Gives the new root. A row that falls between pages, or in a gap, stays in the root until that is full. */
  async edit(root: TablePage, changes: Rows): Promise<TablePage> {
    const rows = new Map(root.rows);
    const below = new Map<string, ListRow | null>();
    await eachEntry(changes, (key, row) => {
      if (linkAbove(root, key)) below.set(key, row);
      else if (row) rows.set(key, row);
      else rows.delete(key);
    });
    if (!fitsIn(ROOT_ROW_BYTES, rows)) {
      const staying = await this.staying(rows);
      await eachEntry(rows, (key, row) => staying.has(key) || (below.set(key, row) && rows.delete(key)));
    }
    const edits = [...below.keys()].sort().map((key): Edit => [key, below.get(key) ?? null]);
    let run = edits.length > 0 ? await this.rewrite(root.links, edits, undefined, true) : [...root.links];
    const linkRoom = this.table === FILES ? FILES_ROOT_LINK_BYTES : ROOT_LINK_BYTES;
    while (
      isLinks(run)
        ? run.length > 1 && !fitsIn(linkRoom, run)
        : run.length > 0 && !fitsIn(ROOT_ROW_BYTES, chain(rows, run))
    ) {
      run = await this.cut(run);
    }
    const gaps = this.gapsAfter(root, edits);
    const page = isLinks(run) ? { rows, links: run, gaps } : { rows: new Map(chain(rows, run)), links: [] };
    await this.uses.add(page);
    return page;
  }

  /** The rows of a full root that every message asks for, as far as they leave room for new ones. */
  private async staying(rows: ReadonlyMap<string, ListRow>): Promise<ReadonlyMap<string, ListRow>> {
    let staying = new Map<string, ListRow>();
    for (const prefix of alwaysRead(this.table)) {
      const more = new Map(staying);
      await eachEntry(rows, (key, row) => key.startsWith(prefix) && more.set(key, row));
      if (fitsIn(STAYING_ROW_BYTES, more)) staying = more;
    }
    return staying;
  }

  /** The newest of those that are still empty. */
  private gapsAfter({ gaps = [] }: TablePage, edits: readonly Edit[]): Gap[] {
    const empty = gaps.filter((gap) => !edits.some(([key]) => isInGap(gap, key)));
    let bytes = 0;
    return [...this.gaps, ...empty].filter(([after, before]) => {
      const fits = bytes + after.length + before.length <= ROOT_GAP_BYTES;
      if (fits) bytes += after.length + before.length;
      return fits;
    });
  }

  /**
   * What some links become. If they are the root's and all of them change, it is what was below them. `next` is the
   * first key after theirs.
   */
  private async rewrite(
    links: readonly TableLink[],
    edits: readonly Edit[],
    next?: string,
    isRoot = false,
  ): Promise<Run> {
    if (links.length === 0) return edits.filter((edit): edit is KeyedRow => edit[1] !== null);
    const starts = links.map(({ first }, at) => (at === 0 ? 0 : countBefore(edits, ([key]) => key < first)));
    const shares = starts.map((start, at) => edits.slice(start, starts[at + 1]));
    const pages = await mapPaced([...links.entries()], async ([at, link]) => shares[at]?.length && link.load());
    const kept: TableLink[] = [];
    // Neighbours that both change are cut afresh together, which joins those that have shrunk.
    let runs: Run[] = [];
    const endRun = async (): Promise<void> => {
      for (const link of await this.cut(runs.flat() as Run)) kept.push(link);
      runs = [];
    };
    for (const [at, link] of links.entries()) {
      const [page, share = []] = [pages[at], shares[at]];
      if (page) {
        await this.uses.add(page, -1);
        const after = links[at + 1]?.first ?? next;
        runs.push(
          await (page.links.length > 0 ? this.rewrite(page.links, share, after) : this.edited(page, share, after)),
        );
        continue;
      }
      await endRun();
      kept.push(link);
    }
    if (isRoot && kept.length === 0) return runs.flat() as Run;
    await endRun();
    return kept;
  }

  private async edited(page: TablePage, edits: readonly Edit[], next: string | undefined): Promise<KeyedRow[]> {
    const rows = new Map(page.rows);
    await eachEntry(edits, (_, [key, row]) => (row ? rows.set(key, row) : rows.delete(key)));
    const keys = [...rows.keys()].sort();
    const added = keys.findLastIndex((key) => !page.rows.has(key));
    const [after, before] = [keys[added], keys[added + 1] ?? next];
    if (after !== undefined && before !== undefined) this.gaps.push([after, before]);
    return keys.map((key) => [key, rows.get(key) as ListRow]);
  }

  /** Writes a run as pages of about one size. */
  private async cut(run: Run): Promise<TableLink[]> {
    const sizes: number[] = [];
    await eachEntry<number, KeyedRow | TableLink>(run, (_, item) => sizes.push(bytesOf(item)));
    const total = sum(sizes);
    const even = total / Math.ceil(total / PAGE_BYTES);
    // With one link a page, the levels would never end.
    const least = isLinks(run) ? 2 : 1;
    const links: TableLink[] = [];
    for (let start = 0, end = 0; start < run.length; start = end) {
      for (let size = 0; end < run.length; size += sizes[end++] as number) {
        if (end - start >= least && (size >= even || (sizes[end] as number) > PAGE_BYTES)) break;
      }
      await pace();
      links.push(await this.write(run.slice(start, end)));
    }
    return links;
  }

  private async write(run: Run): Promise<TableLink> {
    const page: TablePage = isLinks(run) ? { rows: new Map(), links: run } : { rows: new Map(run), links: [] };
    const gauge = gaugeOf(this.table);
    const parts: PageSummary[] = isLinks(run) ? run : run.map(([key, row]) => summaryOfRow(gauge, key, row));
    const tables = new Map([[this.table, page.rows]]);
    const blob = await this.writer.add(await encodeDocument({ header: page.links.map(spelledLink), tables }));
    await this.uses.add(page);
    return { ...summaryOfAll(parts), blob, id: blob.hash, load: async () => page };
  }
}

function* chain(...parts: Array<Iterable<KeyedRow>>): Generator<KeyedRow> {
  for (const part of parts) yield* part;
}

function fitsIn(room: number, items: Iterable<KeyedRow | TableLink>): boolean {
  let bytes = 0;
  for (const item of items) {
    bytes += bytesOf(item);
    if (bytes > room) return false;
  }
  return true;
}
