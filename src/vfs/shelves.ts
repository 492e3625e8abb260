import type { RecordChange, Records, Shelf, SystemRecord } from "./changes.js";

type Edits = Map<string, SystemRecord | null>;

/** A shelf that is loaded once, unless loading fails. */
export function lazyShelf(load: () => Promise<Records>): Shelf {
  let loading: Promise<Records> | undefined;
  return {
    load() {
      loading ??= load().catch((error) => {
        loading = undefined;
        throw error;
      });
      return loading;
    },
  };
}

/** Shelves in memory. One that was added stays unfetched, with later edits stacked on it, until it is read. */
export class Shelves {
  private readonly byName = new Map<string, StackedShelf>();

  async records(name: string): Promise<Records> {
    return this.byName.get(name)?.records() ?? new Map();
  }

  add(shelves: ReadonlyMap<string, Shelf> | undefined): void {
    for (const [name, shelf] of shelves ?? []) this.named(name).add(shelf);
  }

  change(changes: readonly RecordChange[] | undefined): void {
    for (const { shelf, key, record } of changes ?? []) {
      if (record || this.byName.has(shelf)) this.named(shelf).set(key, record);
    }
  }

  capture(): Map<string, Shelf> {
    return new Map(Array.from(this.byName, ([name, shelf]) => [name, shelf.capture()]));
  }

  private named(name: string): StackedShelf {
    const shelf = this.byName.get(name) ?? new StackedShelf();
    this.byName.set(name, shelf);
    return shelf;
  }
}

class StackedShelf {
  private readonly settled = new Map<string, SystemRecord>();
  /** What lies on top of `settled`, oldest first. */
  private readonly stack: Array<Shelf | Edits> = [];
  private captured: Shelf | undefined;

  add(shelf: Shelf): void {
    if (shelf === this.captured) return;
    this.captured = this.settled.size === 0 && this.stack.length === 0 ? shelf : undefined;
    this.stack.push(shelf);
  }

  set(key: string, record: SystemRecord | null): void {
    const top = this.stack.at(-1);
    if (!top && (this.settled.get(key) ?? null) === record) return;
    this.captured = undefined;
    if (top instanceof Map) top.set(key, record);
    else if (top) this.stack.push(new Map([[key, record]]));
    else overlay(this.settled, [[key, record]]);
  }

  async records(): Promise<Records> {
    for (let next = this.stack[0]; next; next = this.stack[0]) {
      const edits = next instanceof Map ? next : await next.load();
      // Another reader may have settled it meanwhile.
      if (this.stack[0] !== next) continue;
      overlay(this.settled, edits);
      this.stack.shift();
    }
    return this.settled;
  }

  capture(): Shelf {
    if (this.captured) return this.captured;
    const records = new Map(this.settled);
    const stack = this.stack.map((layer) => (layer instanceof Map ? new Map(layer) : layer));
    this.captured = lazyShelf(async () => {
      for (const layer of stack) overlay(records, layer instanceof Map ? layer : await layer.load());
      return records;
    });
    return this.captured;
  }
}

function overlay(records: Map<string, SystemRecord>, edits: Iterable<[string, SystemRecord | null]>): void {
  for (const [key, record] of edits) {
    if (record) records.set(key, record);
    else records.delete(key);
  }
}
