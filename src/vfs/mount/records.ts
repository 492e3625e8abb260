import type { Records, Shelf, SystemRecord } from "../changes.js";
import { lazyShelf } from "../shelves.js";
import type { Mount, MountTable } from "./table.js";

type Parts<T> = ReadonlyMap<Mount, T>;

/** One shelf across mounts. Finding a record costs the same however many there are. */
export class MergedRecords implements Records {
  private readonly table: MountTable;
  private readonly parts: Parts<Records>;
  private all: Records | undefined;

  constructor(table: MountTable, parts: Parts<Records>) {
    this.table = table;
    this.parts = parts;
  }

  get(key: string): SystemRecord | undefined {
    for (const mount of this.table.sourcesOf(key)) {
      const record = this.parts.get(mount)?.get(mount.inner(key));
      if (record) return record;
    }
    return undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  get size(): number {
    return this.merged().size;
  }

  keys(): MapIterator<string> {
    return this.merged().keys();
  }

  values(): MapIterator<SystemRecord> {
    return this.merged().values();
  }

  entries(): MapIterator<[string, SystemRecord]> {
    return this.merged().entries();
  }

  [Symbol.iterator](): MapIterator<[string, SystemRecord]> {
    return this.entries();
  }

  forEach(visit: (record: SystemRecord, key: string, records: Records) => void): void {
    this.merged().forEach(visit);
  }

  private merged(): Records {
    this.all ??= merge(this.table, this.parts);
    return this.all;
  }
}

function merge(table: MountTable, parts: Parts<Records>): Records {
  const merged = new Map<string, SystemRecord>();
  for (const [mount, records] of parts) {
    for (const [key, record] of records) {
      const outer = table.outerKey(mount, key);
      if (outer !== undefined) merged.set(outer, record);
    }
  }
  return merged;
}

/** Splits shelves among mounts and joins them again, fetching nothing. Unchanged parts give the same shelf back. */
export class ShelfJoiner {
  private readonly table: MountTable;
  private readonly last = new Map<string, { parts: Parts<Shelf>; joined: Shelf }>();

  constructor(table: MountTable) {
    this.table = table;
  }

  split(name: string, shelf: Shelf): Parts<Shelf> {
    const { table } = this;
    const whole = lazyShelf(() => shelf.load());
    const partFor = (mount: Mount): Shelf =>
      lazyShelf(async () => {
        const own = [...(await whole.load())].filter(
          ([key]) => table.holderOf(key) === mount && table.isRestorable(key),
        );
        return new Map(own.map(([key, record]) => [mount.inner(key), record]));
      });
    const open = table.holders.filter((mount) => !mount.isReadOnly && mount.tree.isRestorable(mount.inner(mount.at)));
    const parts = new Map(open.map((mount) => [mount, partFor(mount)]));
    this.last.set(name, { parts, joined: shelf });
    return parts;
  }

  join(name: string, parts: Parts<Shelf>): Shelf {
    const last = this.last.get(name);
    if (last?.parts.size === parts.size && [...parts].every(([mount, part]) => last.parts.get(mount) === part)) {
      return last.joined;
    }
    const joined = lazyShelf(async () => {
      const loaded = await Promise.all(Array.from(parts, async ([mount, part]) => [mount, await part.load()] as const));
      return merge(this.table, new Map(loaded));
    });
    this.last.set(name, { parts, joined });
    return joined;
  }
}
