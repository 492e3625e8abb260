// The list of files and each shelf are a sorted map whose pages are fetched as they are needed.
import { eachOf, mapPaced, pace, paced } from "../support/pace.js";

/** What some rows add up to. */
export interface PageTotals {
  count: number;
  /** How many of them have a content, and the size of those. */
  files: number;
  bytes: number;
}

/** What a page says of one below it, so that most questions need not fetch that one. */
export interface PageSummary extends Readonly<PageTotals> {
  readonly first: string;
  readonly last: string;
  readonly oldest: number;
  readonly newest: number;
}

export interface PageLink<Value> extends PageSummary {
  /** Two links with one id lead to the same rows. */
  readonly id: string;
  load(): Promise<MapPage<Value>>;
}

/** Two keys between which a page's links lead to no row, so that a new name in a series is known to be free. */
export type Gap = readonly [after: string, before: string];

/** The links are in order and don't overlap. No key is both among the rows and below a link. */
export interface MapPage<Value> {
  readonly rows: ReadonlyMap<string, Value>;
  readonly links: readonly PageLink<Value>[];
  readonly gaps?: readonly Gap[] | undefined;
}

/** How a row counts in its page's summary. */
export interface Gauge<Value> {
  size(value: Value): number | undefined;
  time(value: Value): number;
}

const noRoot = async (): Promise<MapPage<never>> => ({ rows: new Map<string, never>(), links: [] });

/** An immutable map: stored pages, with edits on top. An edit of `null` deletes. */
export class PagedMap<Value> {
  readonly gauge: Gauge<Value>;
  readonly root: () => Promise<MapPage<Value>>;
  readonly edits: ReadonlyMap<string, Value | null>;

  constructor(
    gauge: Gauge<Value>,
    root: () => Promise<MapPage<Value>> = noRoot,
    edits: ReadonlyMap<string, Value | null> = new Map(),
  ) {
    this.gauge = gauge;
    this.root = root;
    this.edits = edits;
  }

  get hasPages(): boolean {
    return this.root !== noRoot;
  }

  with(edits: ReadonlyMap<string, Value | null>): PagedMap<Value> {
    if (edits.size === 0) return this;
    return new PagedMap(this.gauge, this.root, new Map(this.edits.size > 0 ? [...this.edits, ...edits] : edits));
  }

  async get(key: string): Promise<Value | undefined> {
    return this.edits.has(key) ? (this.edits.get(key) ?? undefined) : this.stored(key);
  }

  /** The rows whose keys start with a prefix, or all of them, in no order. */
  async load(prefix = ""): Promise<Map<string, Value>> {
    const found = new Map<string, Value>();
    const take = (key: string, value: Value | null): unknown =>
      value === null ? found.delete(key) : found.set(key, value);
    for (const rows of [...(await this.pagesIn(prefix, () => false)), this.edits]) await eachIn(rows, prefix, take);
    return found;
  }

  /** Fetches only the pages at the two ends of the prefix, and those that were edited. */
  async totals(prefix = ""): Promise<PageTotals> {
    const totals = { count: 0, files: 0, bytes: 0 };
    const isCounted = (link: PageSummary): boolean => {
      const isInside = link.first.startsWith(prefix) && link.last.startsWith(prefix);
      if (isInside) addTotals(totals, link);
      return isInside;
    };
    const count = (value: Value | null | undefined, sign: number): void => {
      if (value !== null && value !== undefined) addTotals(totals, totalsOf(this.gauge.size(value)), sign);
    };
    const edited: string[] = [];
    for (const rows of await this.pagesIn(prefix, isCounted)) await eachIn(rows, prefix, (_, value) => count(value, 1));
    await eachIn(this.edits, prefix, (key, value) => {
      count(value, 1);
      edited.push(key);
    });
    if (this.hasPages) await mapPaced(edited, async (key) => count(await this.stored(key), -1));
    return totals;
  }

  /** Rows from the newest or from the oldest, and by key among those of one time. A page is fetched when it is next. */
  async *byTime(from: "newest" | "oldest", prefix = ""): AsyncGenerator<[string, Value]> {
    type Waiting = { rank: number; key: string } & ({ value: Value } | { link: PageLink<Value> });
    const sign = from === "newest" ? 1 : -1;
    const queue: Waiting[] = [];
    const wait = (key: string, value: Value | null): unknown =>
      value !== null && queue.push({ rank: sign * this.gauge.time(value), key, value });
    const open = async (page: MapPage<Value>): Promise<void> => {
      await eachIn(page.rows, prefix, (key, value) => this.edits.has(key) || wait(key, value));
      for (const link of overlapping(page, prefix)) queue.push({ rank: sign * link[from], key: link.first, link });
      queue.sort((a, b) => a.rank - b.rank || (a.key < b.key ? 1 : -1));
    };
    await eachIn(this.edits, prefix, wait);
    await open(await this.root());
    for (let next = queue.pop(); next; next = queue.pop()) {
      if ("link" in next) await open(await next.link.load());
      else yield [next.key, next.value];
    }
  }

  /** The keys that may have another value in the other map. Pages that the two share are not fetched. */
  async differing(other: PagedMap<Value>): Promise<Set<string>> {
    const keys = new Set<string>();
    await eachDiffering(this.edits, other.edits, (key) => keys.add(key));
    if (this.root === other.root) return keys;
    let links: Array<readonly PageLink<Value>[]> = [[], []];
    for (let pages = [[await this.root()], [await other.root()]]; pages.flat().length > 0; ) {
      for (const { rows } of pages.flat()) await eachIn(rows, "", (key) => keys.add(key));
      links = links.map((held, side) => held.concat(pages[side]?.flatMap((page) => page.links) ?? []));
      const ids = links.map((side) => new Set(side.map(({ id }) => id)));
      links = links.map((side, at) => side.filter(({ id }) => !ids[1 - at]?.has(id)));
      // The larger ones first, since a smaller one on the other side may turn out to be among their own.
      const most = links.flat().reduce((largest, { count }) => Math.max(largest, count), 0);
      const isDue = ({ count }: PageSummary): boolean => count * 4 >= most;
      pages = await Promise.all(links.map((side) => mapPaced(side.filter(isDue), (link) => link.load())));
      links = links.map((side) => side.filter((link) => !isDue(link)));
    }
    return keys;
  }

  private async stored(key: string): Promise<Value | undefined> {
    for (let page = await this.root(); ; ) {
      const link = linkAbove(page, key);
      if (!link) return page.rows.get(key);
      page = await link.load();
    }
  }

  /** The rows of each page that may hold a prefix, lowest pages first, but for those below a link that `isPassed`. */
  private async pagesIn(
    prefix: string,
    isPassed: (link: PageSummary) => boolean,
  ): Promise<Array<ReadonlyMap<string, Value>>> {
    const levels: Array<Array<MapPage<Value>>> = [];
    for (let pages = [await this.root()]; pages.length > 0; await pace()) {
      levels.unshift(pages);
      const links = pages.flatMap((page) => overlapping(page, prefix)).filter((link) => !isPassed(link));
      pages = await mapPaced(links, (link) => link.load());
    }
    return levels.flat().map(({ rows }) => rows);
  }
}

export function totalsOf(size: number | undefined): PageTotals {
  return { count: 1, files: size === undefined ? 0 : 1, bytes: size ?? 0 };
}

export function addTotals(to: PageTotals, { count, files, bytes }: Readonly<PageTotals>, sign = 1): void {
  to.count += sign * count;
  to.files += sign * files;
  to.bytes += sign * bytes;
}

/** How many of some sorted items come before the first that `isBefore` refuses. */
export function countBefore<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isInGap([after, before]: Gap, key: string): boolean {
  return after < key && key < before;
}

/** The link that a key may be below. */
export function linkAbove<Value>({ rows, links, gaps }: MapPage<Value>, key: string): PageLink<Value> | undefined {
  if (rows.has(key) || gaps?.some((gap) => isInGap(gap, key))) return undefined;
  const link = links[countBefore(links, ({ last }) => last < key)];
  return link && link.first <= key ? link : undefined;
}

function overlapping<Value>({ links, gaps }: MapPage<Value>, prefix: string): Array<PageLink<Value>> {
  if (gaps?.some((gap) => isInGap(gap, prefix) && !gap[1].startsWith(prefix))) return [];
  return links.slice(
    countBefore(links, ({ last }) => last < prefix),
    countBefore(links, ({ first }) => first < prefix || first.startsWith(prefix)),
  );
}

const sortedKeys = new WeakMap<object, string[]>();

function eachIn<Value>(
  rows: ReadonlyMap<string, Value>,
  prefix: string,
  visit: (key: string, value: Value) => unknown,
): Promise<void> {
  if (prefix === "") return paced(eachOf(rows, visit));
  const keys = sortedKeys.get(rows) ?? [...rows.keys()].sort();
  sortedKeys.set(rows, keys);
  const inside = keys.slice(
    countBefore(keys, (key) => key < prefix),
    countBefore(keys, (key) => key < prefix || key.startsWith(prefix)),
  );
  return paced(eachOf(inside, (_, key) => visit(key, rows.get(key) as Value)));
}

/** Visits each key whose value is not the same object in both. */
export async function eachDiffering<Value>(
  before: ReadonlyMap<string, Value>,
  after: ReadonlyMap<string, Value>,
  visit: (key: string) => void,
): Promise<void> {
  if (before === after) return;
  let removed = before.size;
  await eachIn(after, "", (key, value) => {
    const earlier = before.get(key);
    if (earlier !== undefined) removed--;
    if (earlier !== value) visit(key);
  });
  if (removed > 0) await eachIn(before, "", (key) => after.has(key) || visit(key));
}
