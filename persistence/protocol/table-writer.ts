import { sum } from "../../src/support/lists.js";
import { mapPaced, pace } from "../../src/support/pace.js";
import { countBefore, linkHolding, type PageSummary } from "../../src/vfs/paged-map.js";
import { gaugeOf, isAlwaysRead, linkBytes, rowBytes, spelledLink, summaryOfAll, summaryOfRow } from "../format/page.js";
import { encodeDocument, type ListRow, type Rows } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import type { PackUses } from "./pack-uses.js";
import type { TableLink, TablePage } from "./pages.js";
import type { PackWriter } from "./uploads.js";

/** As text. About a hundred rows or links, so that two fetches reach any of half a million files. */
const PAGE_BYTES = 16 * 1024;
/** Every save and every open carries each table's root, so its rows and its links have this much each. */
const ROOT_BYTES = 6 * 1024;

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

  /** `uses` is told of every page that is made, and of every one below the root that is replaced. */
  constructor(table: string, writer: PackWriter, uses: PackUses) {
    this.table = table;
    this.writer = writer;
    this.uses = uses;
  }

  /** Gives the new root. A row that falls between pages stays in the root until that is full, and so costs no page. */
  async edit(root: TablePage, changes: Rows): Promise<TablePage> {
    const rows = new Map(root.rows);
    const below = new Map<string, ListRow | null>();
    await eachEntry(changes, (key, row) => {
      if (!rows.has(key) && linkHolding(root.links, key)) below.set(key, row);
      else if (row) rows.set(key, row);
      else rows.delete(key);
    });
    for (const stays of [(key: string) => isAlwaysRead(this.table, key), () => false]) {
      if (fitsRoot(rows)) break;
      await eachEntry(rows, (key, row) => stays(key) || (below.set(key, row) && rows.delete(key)));
    }
    const edits = [...below.keys()].sort().map((key): Edit => [key, below.get(key) ?? null]);
    let run = edits.length > 0 ? await this.rewrite(root.links, edits, true) : [...root.links];
    while (!fitsRoot(isLinks(run) ? run : chain(rows, run)) && run.length > (isLinks(run) ? 1 : 0)) {
      run = await this.cut(run);
    }
    const page = isLinks(run) ? { rows, links: run } : { rows: new Map(chain(rows, run)), links: [] };
    await this.uses.add(page);
    return page;
  }

  /** What some links become. If they are the root's and all of them change, it is what was below them. */
  private async rewrite(links: readonly TableLink[], edits: readonly Edit[], isRoot = false): Promise<Run> {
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
        runs.push(page.links.length > 0 ? await this.rewrite(page.links, share) : await edited(page.rows, share));
        continue;
      }
      await endRun();
      kept.push(link);
    }
    if (isRoot && kept.length === 0) return runs.flat() as Run;
    await endRun();
    return kept;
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

function fitsRoot(items: Iterable<KeyedRow | TableLink>): boolean {
  let bytes = 0;
  for (const item of items) {
    bytes += bytesOf(item);
    if (bytes > ROOT_BYTES) return false;
  }
  return true;
}

async function edited(before: ReadonlyMap<string, ListRow>, edits: readonly Edit[]): Promise<KeyedRow[]> {
  const rows = new Map(before);
  await eachEntry(edits, (_, [key, row]) => (row ? rows.set(key, row) : rows.delete(key)));
  return [...rows.keys()].sort().map((key) => [key, rows.get(key) as ListRow]);
}
