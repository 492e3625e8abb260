import { remembered } from "../../src/support/pace.js";
import { Turns } from "../../src/support/slots.js";
import type { Content } from "../../src/vfs/content.js";
import { type MapPage, PagedMap } from "../../src/vfs/paged-map.js";
import { damagedObject, hasCode, MissingPack, StoreError } from "../errors.js";
import { FILES } from "../format/commit.js";
import { type Head, isHead, newHead, seal, unseal } from "../format/head.js";
import { fingerprint, folderOf, isPackName, randomHex } from "../format/names.js";
import { gaugeOf } from "../format/page.js";
import { type Blob, eachBlob, type ListRow } from "../format/rows.js";
import { backOff } from "../pace.js";
import { assertConditionalWrites } from "../stores/probe.js";
import { MAX_CONTESTED_TRIES, type ObjectStore } from "../stores/store.js";
import { Contents } from "./contents.js";
import { Locations } from "./locations.js";
import { Packs } from "./packs.js";
import { Version } from "./version.js";

const REMEMBERED_SERVERS = 4;

/** The head as it was read, and the version that it points to. */
export interface Tip {
  readonly head: Head;
  /** `null` if there is no head yet. */
  readonly tag: string | null;
  /** Asking for it throws `damage`, so that nothing takes a damaged workspace for an empty one. */
  readonly version: Version;
  /** Why the head's commit can't be read. */
  readonly damage?: StoreError;
}

function damagedTip({ head, tag }: Omit<Tip, "version">, damage: StoreError): Tip {
  return {
    ...{ head, tag, damage },
    get version(): Version {
      throw damage;
    },
  };
}

export function workspaceName(store: ObjectStore, id: string): string {
  return `workspace ${JSON.stringify(id)} in ${store.location}`;
}

/** One stored workspace, as this process last saw it. */
export class Repository {
  readonly store: ObjectStore;
  readonly id: string;
  readonly folder: string;
  readonly packs: Packs;
  readonly locations = new Locations();
  readonly contents: Contents;
  tip: Tip;
  /** The latest deletion seen. No version after it refers to a pack named below it. */
  deletedAt = 0;
  private epoch: number | undefined;
  /** Reads and swaps of the head take turns, so that `tip` only moves forward. */
  private readonly atHead = new Turns();

  private constructor(store: ObjectStore, id: string) {
    this.store = store;
    this.id = id;
    this.folder = folderOf(id);
    this.packs = new Packs(store, this.folder);
    this.contents = new Contents(this.packs, this.locations, (...failure) => this.anotherCopy(...failure));
    this.tip = { head: newHead(id), tag: null, version: new Version(0) };
  }

  static async open(store: ObjectStore, id: string): Promise<Repository> {
    const repository = new Repository(store, id);
    await repository.refresh();
    return repository;
  }

  get name(): string {
    return workspaceName(this.store, this.id);
  }

  /** Reads the head again. */
  refresh(): Promise<Tip> {
    return this.atHead.take(async () => {
      for (let read = await this.readHead(); ; ) {
        const { head, tag } = read;
        try {
          return this.moveTo({ head, tag, version: await this.versionOf(head) });
        } catch (error) {
          if (hasCode(error, "damaged")) return this.moveTo(damagedTip(read, error as StoreError));
          if (!(error instanceof MissingPack)) throw error;
          read = await this.readHead();
          if (read.head.seq === head.seq) return this.moveTo(damagedTip(read, error.asDamage()));
        }
      }
    });
  }

  /** Works on the latest version known. If it or its history is collected meanwhile, starts again from the head. */
  async atTip<T>(work: (tip: Tip) => Promise<T>): Promise<T> {
    for (;;) {
      // The damage may have been in one transfer, or been mended since.
      const tip = this.tip.damage ? await this.refresh() : this.tip;
      try {
        return await work(tip);
      } catch (error) {
        if (!(error instanceof MissingPack)) throw error;
        if ((await this.refresh()).head.floor <= tip.head.floor) throw error.asDamage();
      }
    }
  }

  /**
   * Replaces the head by compare-and-set, with what `next` makes of it, until that lands or `next` gives `null`.
   * `next` must recognise a head that already has its change, since a swap that seemed to fail may have landed.
   */
  async advance(next: (tip: Tip) => Promise<{ head: Head; version?: Version } | null>): Promise<Tip> {
    for (let attempt = 1; attempt <= MAX_CONTESTED_TRIES; attempt++) {
      this.assertSameLife(this.tip.head);
      const [from, to] = await this.atTip(async (tip) => [tip, await next(tip)] as const);
      if (!to) return from;
      const version = to.version ?? from.version;
      const head = { ...to.head, probed: await this.probedServers(from.head) };
      const landed = await this.atHead.take(async () => {
        const tag = await this.store.swap(this.headKey, seal(head), from.tag);
        return tag === null ? null : this.moveTo({ head, tag, version });
      });
      if (landed) return landed;
      await backOff(attempt);
      await this.refresh();
    }
    throw new StoreError(
      `${this.name} was changed by others ${MAX_CONTESTED_TRIES} times running. Try again.`,
      "unavailable",
    );
  }

  /** The head comes before any pack, so that packs without one are always damage. */
  async ensureHead(): Promise<void> {
    if (this.tip.tag === null) await this.advance(async ({ head, tag }) => (tag === null ? { head } : null));
  }

  /** A version's table. As its pages are read, the places of their contents are noted, for later commits to refer to. */
  table(version: Version, name: string): PagedMap<ListRow> {
    const learning = (load: () => Promise<MapPage<ListRow>>): (() => Promise<MapPage<ListRow>>) =>
      remembered(async () => {
        const { rows, links, gaps } = await load();
        await this.locations.learnAll(rows, version.seq);
        return { rows, gaps, links: links.map((link) => ({ ...link, load: learning(link.load) })) };
      });
    return new PagedMap(
      gaugeOf(name),
      learning(() => version.root(name)),
    );
  }

  content(blob: Blob): Content {
    return this.contents.of(blob);
  }

  /** After a read has failed, looks for the content's hash from the head. */
  private async anotherCopy(hash: string, failed: ReadonlySet<string>, error: unknown): Promise<Blob> {
    await this.refresh();
    const copies = await this.atTip(({ version }) => this.copiesOf(hash, version, failed));
    const untried = copies.find(({ pack }) => !failed.has(pack));
    if (!untried) throw copies.length > 0 && error instanceof MissingPack ? error.asDamage() : error;
    return untried;
  }

  /** Stops at the first table that has one outside the `failed` packs. */
  private async copiesOf(hash: string, version: Version, failed: ReadonlySet<string>): Promise<Blob[]> {
    const copies: Blob[] = [];
    for (const name of new Set([FILES, ...version.tableNames])) {
      await eachBlob(await this.table(version, name).load(), (blob) => blob.hash === hash && copies.push(blob));
      if (copies.some(({ pack }) => !failed.has(pack))) break;
    }
    return copies;
  }

  private async versionOf({ seq, commit }: Head): Promise<Version> {
    if (!commit) return new Version(seq);
    const known = this.tip.damage ? undefined : this.tip.version;
    const version = commit.hash === known?.commit?.blob.hash ? known : await Version.read(this.packs, commit);
    if (version.seq === seq) return version;
    throw damagedObject(this.packs.where(commit), `it holds version ${version.seq}, where the head says ${seq}`);
  }

  private get headKey(): string {
    return `${this.folder}head`;
  }

  private async readHead(): Promise<Omit<Tip, "version">> {
    const where = `${this.store.location}/${this.headKey}`;
    let stored = await this.store.readTagged(this.headKey);
    // Packs show that there was a head, or that one has just been made.
    if (!stored && (this.tip.tag !== null || [...(await this.packs.list()).keys()].some(isPackName))) {
      stored = await this.store.readTagged(this.headKey);
      if (!stored) throw damagedObject(where, "it is missing, though the workspace has been saved");
    }
    const head = stored ? unseal(stored.bytes, where, isHead) : newHead(this.id);
    if (head.id !== this.id) throw damagedObject(where, "it belongs to another workspace");
    this.epoch ??= head.epoch;
    this.deletedAt = head.epoch;
    this.assertSameLife(head);
    return { head, tag: stored?.tag ?? null };
  }

  private assertSameLife(head: Head): void {
    if (head.epoch === this.epoch) return;
    throw new StoreError(`${this.name} was deleted while it was open. Open it again to start afresh.`, "deleted");
  }

  private moveTo(tip: Tip): Tip {
    if (tip.head.floor > this.tip.head.floor) this.locations.forgetBelow(tip.head.floor);
    this.tip = tip;
    this.deletedAt = tip.head.epoch;
    return tip;
  }

  /** Tries a server's conditional writes unless the head says that it has passed. */
  private async probedServers(head: Head): Promise<readonly string[]> {
    const server = await this.store.server();
    const mark = server && fingerprint(server, 8);
    if (!mark || head.probed.includes(mark)) return head.probed;
    await assertConditionalWrites(this.store, this.packs.key(`${head.seq}-probe-${randomHex(8)}`));
    return [mark, ...head.probed].slice(0, REMEMBERED_SERVERS);
  }
}
