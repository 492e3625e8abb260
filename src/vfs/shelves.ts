import { remembered } from "../support/pace.js";
import type { RecordChange, Records, Shelf, SystemRecord } from "./changes.js";
import { type Gauge, PagedMap } from "./paged-map.js";
import type { Json } from "./types.js";

/** A record's time is its `ts`, in milliseconds or as ISO text. Without one it is 0. */
export function timeOfRecord(value: Json): number {
  const ts = (value as { ts?: unknown } | null)?.ts;
  return (typeof ts === "string" ? Date.parse(ts) : typeof ts === "number" && ts) || 0;
}

/** A record's size is that of its first content. */
export const RECORD_GAUGE: Gauge<SystemRecord> = {
  size: ({ contents }) => contents?.[0]?.size,
  time: ({ value }) => timeOfRecord(value),
};

export const EMPTY_SHELF: Shelf = new PagedMap(RECORD_GAUGE);

/** A shelf that is loaded whole and once, unless loading fails. */
export function lazyShelf(load: () => Promise<Records>): Shelf {
  return new PagedMap(
    RECORD_GAUGE,
    remembered(async () => ({ rows: await load(), links: [] })),
  );
}

/** Shelves in memory. One that was added stays unfetched, with later edits stacked on it, until it is read. */
export class Shelves {
  private readonly byName = new Map<string, StackedShelf>();

  async records(name: string): Promise<Records> {
    return this.byName.get(name)?.records() ?? new Map();
  }

  async record(name: string, key: string): Promise<SystemRecord | undefined> {
    return this.byName.get(name)?.record(key);
  }

  shelf(name: string): Shelf {
    return this.byName.get(name)?.capture() ?? EMPTY_SHELF;
  }

  add(shelves: ReadonlyMap<string, Shelf> | undefined): void {
    for (const [name, shelf] of shelves ?? []) {
      const present = this.shelf(name);
      if (shelf === present) continue;
      const both = async (): Promise<Records> => new Map([...(await present.load()), ...(await shelf.load())]);
      this.byName.set(name, new StackedShelf(present === EMPTY_SHELF ? shelf : lazyShelf(both)));
    }
  }

  change(changes: readonly RecordChange[] | undefined): void {
    for (const { shelf, key, record } of changes ?? []) {
      if (record && !this.byName.has(shelf)) this.byName.set(shelf, new StackedShelf(EMPTY_SHELF));
      this.byName.get(shelf)?.set(key, record);
    }
  }

  capture(): Map<string, Shelf> {
    return new Map(Array.from(this.byName, ([name, shelf]) => [name, shelf.capture()]));
  }
}

class StackedShelf {
  private readonly base: Shelf;
  private readonly edits = new Map<string, SystemRecord | null>();
  /** Every record, once they have all been asked for. */
  private all: Map<string, SystemRecord> | undefined;
  private captured: Shelf | undefined;

  constructor(base: Shelf) {
    this.base = base;
  }

  set(key: string, record: SystemRecord | null): void {
    const { edits, base } = this;
    const earlier = edits.get(key);
    if (earlier === record || (!record && !earlier && base === EMPTY_SHELF)) return;
    this.captured = undefined;
    edits.set(key, record);
    if (this.all) overlay(this.all, [[key, record]]);
    if (record || !earlier) return;
    // A long-lived host would otherwise remember every record that came and went. If the look fails, it does.
    const forget = (stored?: SystemRecord): unknown => !stored && edits.get(key) === null && edits.delete(key);
    if (base === EMPTY_SHELF) forget();
    else base.get(key).then(forget, () => {});
  }

  async record(key: string): Promise<SystemRecord | undefined> {
    return this.edits.has(key) ? (this.edits.get(key) ?? undefined) : this.base.get(key);
  }

  async records(): Promise<Records> {
    const stored = this.all ?? (await this.base.load());
    // Another reader may have got there meanwhile.
    this.all ??= overlay(stored, this.edits);
    return this.all;
  }

  capture(): Shelf {
    this.captured ??= this.base.with(this.edits);
    return this.captured;
  }
}

function overlay(
  records: Map<string, SystemRecord>,
  edits: Iterable<[string, SystemRecord | null]>,
): Map<string, SystemRecord> {
  for (const [key, record] of edits) {
    if (record) records.set(key, record);
    else records.delete(key);
  }
  return records;
}
