// Bookkeeping as files of a write-through tree, one for each record. docs/tree.md describes the form.

import { codeOf, messageOf } from "../support/errors.js";
import { mapPaced } from "../support/pace.js";
import { LOOSE_FILES, type RecordChange, type Records, type Shelf, type SystemRecord } from "./changes.js";
import { Content, sha256 } from "./content.js";
import { childPath, isSystemPath, isUnder, SYSTEM_ROOTS } from "./paths.js";
import { lazyShelf, Shelves } from "./shelves.js";
import { OWN_AREA } from "./snapshot-records.js";
import { type WalkEntry, walk } from "./tree.js";
import type { Json, Vfs } from "./types.js";

/** What a write-through tree needs of the storage beneath it. */
export type Backing = Omit<Vfs, "exists" | "files">;

const SHELVES_DIR = `${OWN_AREA}/shelves-v1`;

interface RecordFile {
  key: string;
  value: Json;
  contents?: Array<{ sha256: string; size: number }>;
}

export class RecordFiles {
  private readonly backing: Backing;
  private readonly shelves = new Shelves();
  private readonly known = new Set<string>();
  private readonly fetched = new Set<string>();
  /** For each content file that was handed out, a way to bring its bytes into memory before it is deleted. */
  private readonly rescues = new Map<string, () => Promise<void>>();
  /** A wrapper round one of our trees refuses `/.env`. Its records stay in memory, where `capture` finds them. */
  private refused = false;

  constructor(backing: Backing) {
    this.backing = backing;
  }

  async records(shelf: string): Promise<Records> {
    const records = await this.including(shelf).records(shelf);
    this.fetched.add(shelf);
    return records;
  }

  async record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    if (this.refused || this.fetched.has(shelf) || shelf === LOOSE_FILES) return (await this.records(shelf)).get(key);
    const stem = await stemOf(shelf, key);
    return (await this.backing.stat(`${stem}.json`)) ? this.revive(stem, await this.readFile(stem)) : undefined;
  }

  async change(changes: readonly RecordChange[]): Promise<void> {
    const latest = new Map(changes.map((change) => [`${change.shelf}\n${change.key}`, change]));
    await mapPaced([...latest.values()], async (change) => {
      try {
        if (!this.refused) await this.store(change);
      } catch (error) {
        if (codeOf(error) !== "access_denied") throw error;
        this.refused = true;
      }
      this.including(change.shelf).change([change]);
    });
  }

  /** Fetches every shelf, because the files that it would be read from later can change. */
  async capture(): Promise<Map<string, Shelf>> {
    const stored = (await this.namesIn(SHELVES_DIR)).map(decodeURIComponent);
    const filled = new Set<string>();
    for (const shelf of new Set([LOOSE_FILES, ...stored, ...this.known])) {
      if ((await this.records(shelf)).size > 0) filled.add(shelf);
    }
    return new Map([...this.shelves.capture()].filter(([shelf]) => filled.has(shelf)));
  }

  /** Every file in the system area, ours and others'. */
  async systemFiles(): Promise<WalkEntry[]> {
    const found: WalkEntry[][] = [];
    for (const root of SYSTEM_ROOTS) {
      if ((await this.backing.stat(root))?.kind !== "dir") continue;
      found.push(await walk({ children: (dir) => this.backing.list(dir) }, root));
    }
    return found.flat().filter((entry) => entry.kind === "file");
  }

  private including(shelf: string): Shelves {
    if (!this.known.has(shelf)) this.shelves.add(new Map([[shelf, lazyShelf(() => this.load(shelf))]]));
    this.known.add(shelf);
    return this.shelves;
  }

  private async load(shelf: string): Promise<Records> {
    const dir = dirOf(shelf);
    const names = (await this.namesIn(dir)).filter((name) => name.endsWith(".json"));
    const records = await mapPaced(names, async (name): Promise<Array<[string, SystemRecord]>> => {
      const stem = childPath(dir, name.slice(0, -".json".length));
      const file = await this.readFile(stem).catch(async (error) => {
        if (await this.backing.stat(`${stem}.json`)) throw error;
      });
      return file ? [[file.key, this.revive(stem, file)]] : [];
    });
    return new Map([...records.flat(), ...(shelf === LOOSE_FILES ? await this.loadLoose() : [])]);
  }

  private async loadLoose(): Promise<Array<[string, SystemRecord]>> {
    const loose = (await this.systemFiles()).filter(({ path }) => !isUnder(path, OWN_AREA));
    return mapPaced(loose, async ({ path }) => {
      const contents = [Content.copyOf(await this.backing.read(path))];
      return [path, { value: (await this.backing.stat(path))?.mtime ?? 0, contents }];
    });
  }

  private async namesIn(dir: string): Promise<string[]> {
    return (await this.backing.stat(dir))?.kind === "dir" ? (await this.backing.list(dir)).map(({ name }) => name) : [];
  }

  private async readFile(stem: string): Promise<RecordFile> {
    const text = new TextDecoder().decode(await this.backing.read(`${stem}.json`));
    try {
      const file: RecordFile = JSON.parse(text);
      if (typeof file.key !== "string") throw new Error("it has no key");
      return file;
    } catch (cause) {
      throw new Error(`the record ${stem}.json is damaged (${messageOf(cause)}). Delete it from the store.`, { cause });
    }
  }

  private revive(stem: string, { value, contents }: RecordFile): SystemRecord {
    if (!contents) return { value };
    return { value, contents: contents.map(({ sha256, size }) => this.contentAt(stem, sha256, size)) };
  }

  private contentAt(stem: string, hash: string, size: number): Content {
    const path = `${stem}/${hash}`;
    let rescued: Uint8Array | undefined;
    const fetch = async (): Promise<Uint8Array> => rescued ?? new Uint8Array(await this.backing.read(path));
    const earlier = this.rescues.get(path);
    this.rescues.set(path, async () => {
      await earlier?.();
      rescued = await fetch();
    });
    return Content.stored(size, hash, fetch);
  }

  /** Contents go first and leave last, so that a record never names one that is missing. */
  private async store({ shelf, key, record }: RecordChange): Promise<void> {
    if (shelf === LOOSE_FILES && isSystemPath(key)) {
      const content = record?.contents?.[0];
      return content ? this.backing.write(key, await content.copy()) : this.remove(key);
    }
    const stem = await stemOf(shelf, key);
    const present = new Set(await this.namesIn(stem));
    const unused = new Set(present);
    const contents: RecordFile["contents"] = [];
    for (const content of record?.contents ?? []) {
      const hash = await content.hash();
      if (!present.has(hash)) await this.backing.write(`${stem}/${hash}`, await content.copy());
      present.add(hash);
      unused.delete(hash);
      contents.push({ sha256: hash, size: content.size });
    }
    if (record) {
      const file: RecordFile = { key, value: record.value, ...(record.contents && { contents }) };
      await this.backing.write(`${stem}.json`, new TextEncoder().encode(JSON.stringify(file)));
    } else await this.remove(`${stem}.json`);
    for (const hash of unused) {
      await this.rescues.get(`${stem}/${hash}`)?.();
      this.rescues.delete(`${stem}/${hash}`);
      if (contents.length > 0) await this.remove(`${stem}/${hash}`);
    }
    if (contents.length === 0) await this.remove(stem);
  }

  private async remove(path: string): Promise<void> {
    if (await this.backing.stat(path)) await this.backing.rm(path);
  }
}

function dirOf(shelf: string): string {
  return `${SHELVES_DIR}/${encodeURIComponent(shelf)}`;
}

/** Named by the key's hash, which suits any store and gives no fenced name away. */
async function stemOf(shelf: string, key: string): Promise<string> {
  return `${dirOf(shelf)}/${await sha256(new TextEncoder().encode(key))}`;
}
