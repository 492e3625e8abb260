import { pace } from "../../src/support/pace.js";
import { type RecordChange, UNDO_SHELF } from "../../src/vfs/changes.js";
import type { Content } from "../../src/vfs/content.js";
import { isFile, listedPath, listKey } from "../../src/vfs/nodes.js";
import type { PagedMap } from "../../src/vfs/paged-map.js";
import type { Json } from "../../src/vfs/types.js";
import { hasCode, StoreError, StoreFull } from "../errors.js";
import { FILES, tableOfShelf, type VersionNote } from "../format/commit.js";
import { type Head, REMEMBERED_SAVES } from "../format/head.js";
import { randomHex } from "../format/names.js";
import type { Blob, ListRow } from "../format/rows.js";
import type { Author, Landing, SaveOutcome } from "../live/home.js";
import { eachEntry } from "../pace.js";
import type { Difference } from "./difference.js";
import { VersionDraft } from "./draft.js";
import { type Merged, mergeTrees } from "./merge.js";
import type { Repository, Tip } from "./repository.js";
import { latestSound } from "./salvage.js";
import { stateAt } from "./states.js";
import { PACK_BYTES, Uploads } from "./uploads.js";
import { Version } from "./version.js";

/** Enough to see what a version did, without making every open pay for a big one. */
const NOTED_PATHS = 50;
/** Up to this many stored contents are copied rather than looked for. */
const FEW_CONTENTS = 16;

/** By key. */
type Changes = Map<string, ListRow | null>;
type StoredFiles = PagedMap<ListRow>;

/** One set of changes on its way into a workspace. It lands once, or leaves nothing behind. */
export class Save implements Landing {
  private readonly repository: Repository;
  private readonly difference: Difference;
  private readonly author: Author;
  private readonly replacing: number | undefined;
  private readonly id = randomHex(6);
  private readonly uploads: Uploads;
  /** What each try at the head would do, by the version that it would make. */
  private readonly tries = new Map<number, SaveOutcome>();
  /** The head that the last try was to replace. */
  private triedTag: string | null | undefined;
  /** Whether the store is full, so that undo steps go unsaved rather than the files. */
  private isSparing = false;

  /** `replacing` is a damaged version. The changes are then the whole tree, and follow the last sound version. */
  constructor(repository: Repository, difference: Difference, author: Author, replacing?: number) {
    this.replacing = replacing;
    this.repository = repository;
    this.difference = difference;
    this.author = author;
    this.uploads = new Uploads(repository.packs);
  }

  async land(): Promise<SaveOutcome> {
    try {
      await this.repository.ensureHead();
      let outcome: SaveOutcome | undefined;
      await this.repository.advance(async (tip) => {
        outcome = this.outcomeIn(tip.head);
        if (outcome) return null;
        const made = await this.draftOn(tip);
        outcome = made.outcome;
        return made.next;
      });
      return this.landed(outcome as SaveOutcome);
    } catch (error) {
      const mayHaveLanded = this.tries.size > 0 && !hasCode(error, "deleted");
      if (!mayHaveLanded) await this.uploads.discard();
      if (mayHaveLanded || this.isSparing || !(error instanceof StoreFull)) throw error;
      this.isSparing = true;
      if (this.difference.paths.some(({ to }) => to === undefined)) await this.repository.store.makeRoom("some");
      return this.land();
    }
  }

  /** A swap that seemed to fail may still be on its way. Replacing the head that it expects rules it out. */
  async settle(): Promise<SaveOutcome | undefined> {
    if (this.tries.size === 0) return undefined;
    await this.repository.refresh();
    const { head } = await this.repository.advance(async (tip) =>
      tip.tag === this.triedTag ? { head: tip.head } : null,
    );
    const outcome = this.outcomeIn(head);
    if (outcome) return this.landed(outcome);
    if (head.seq - Math.min(...this.tries.keys()) < REMEMBERED_SAVES) await this.uploads.discard();
    return undefined;
  }

  private outcomeIn(head: Head): SaveOutcome | undefined {
    const age = head.saves.indexOf(this.id);
    return age === -1 ? undefined : this.tries.get(head.seq - age);
  }

  private landed(outcome: SaveOutcome): SaveOutcome {
    for (const blob of this.uploads.blobs.values()) this.repository.locations.learn(blob);
    for (const [content, blob] of this.uploads.grown) this.repository.contents.settle(content, blob);
    return outcome;
  }

  private async draftOn(latest: Tip): Promise<{ outcome: SaveOutcome; next: { head: Head; version: Version } | null }> {
    const { repository, difference, author } = this;
    const isRepair = this.replacing !== undefined;
    const tip = isRepair ? await this.beforeDamage(latest) : latest;
    const draft = new VersionDraft(repository, tip, this.uploads);
    for (const table of isRepair ? tip.version.tableNames : []) await draft.replace(table, new Map());
    const version = isRepair ? new Version(tip.head.seq) : tip.version;
    const stored = repository.table(version, FILES);
    const merged = await mergeTrees(difference, stateAt(repository, version), this.id.slice(0, 8), author);
    await this.findAgain(draft, version, merged);
    const { files, lost } = await this.placeFiles(draft, merged, stored);
    const shelves = await this.placeRecords(draft, [...difference.records, ...merged.records]);
    await this.repairFiles(draft, files, stored);
    if (files.size + shelves.size === 0 && !isRepair) return { outcome: { merged, lost }, next: null };
    for (const [table, rows] of [[FILES, files] as const, ...shelves]) await draft.change(table, rows);
    const note = await noteOf(files, stored, author);
    const next = await draft.finish(this.id, note);
    const outcome = { merged, lost, saved: { version: next.head.seq, changed: note.changed } };
    this.tries.set(next.head.seq, outcome);
    this.triedTag = tip.tag;
    return { outcome, next };
  }

  /** A tip whose commit is the last sound one, so that the history passes over the damage. */
  private async beforeDamage(tip: Tip): Promise<Tip> {
    const { head, tag } = tip;
    if (head.seq !== this.replacing) {
      throw new StoreError(
        `${this.repository.name} was changed while it was being repaired. Try again.`,
        "unavailable",
      );
    }
    const sound = await latestSound(this.repository, tip);
    const commit = sound?.commit.blob ?? null;
    return {
      head: { ...head, commit, floor: commit ? head.floor : head.seq + 1 },
      tag,
      version: sound ?? new Version(head.seq),
    };
  }

  /** A page that was read from a version below the floor doesn't show that its contents are still kept. Reading on does. */
  private async findAgain(draft: VersionDraft, version: Version, { nodes }: Merged): Promise<void> {
    const unplaced: Content[] = [];
    const note = (content: Content): unknown => content.isStored && !draft.has(content) && unplaced.push(content);
    await eachEntry(nodes, (_, node) => isFile(node) && note(node.content));
    await eachEntry(this.difference.records, (_, { record }) => record?.contents?.forEach(note));
    if (unplaced.length <= FEW_CONTENTS && unplaced.every(({ size }) => size <= PACK_BYTES)) return;
    for (const table of version.tableNames) await this.repository.table(version, table).load();
  }

  private async placeFiles(
    draft: VersionDraft,
    { nodes }: Merged,
    stored: StoredFiles,
  ): Promise<{ files: Changes; lost: string[] }> {
    const files: Changes = new Map();
    const lost: string[] = [];
    for (const [path, node] of nodes) {
      await pace();
      const earlier = (await stored.get(listKey(path)))?.blobs[0];
      const row = isFile(node)
        ? await rowOf(draft, node.mtime, [node.content], earlier)
        : node && { value: null, blobs: [] };
      if (isFile(node) && !row) lost.push(path);
      else files.set(listKey(path), row ?? null);
    }
    // Bytes that were given again may be the good copy of damaged ones.
    for (const { path, to } of [...this.difference.rewritten, ...this.difference.paths]) {
      await pace();
      const isStored =
        isFile(to) && !nodes.has(path) && (await stored.get(listKey(path)))?.blobs[0]?.hash === to.content.knownHash;
      if (isStored) await draft.place(to.content);
    }
    return { files, lost };
  }

  /** By table. A record is dropped if a content of its has been collected. */
  private async placeRecords(draft: VersionDraft, records: readonly RecordChange[]): Promise<Map<string, Changes>> {
    const tables = new Map<string, Changes>();
    for (const { shelf, key, record } of records) {
      const rows = tables.get(tableOfShelf(shelf)) ?? new Map();
      tables.set(tableOfShelf(shelf), rows);
      const contents = record?.contents ?? [];
      const isSpared = this.isSparing && shelf === UNDO_SHELF && !contents.every((content) => draft.has(content));
      rows.set(key, record && !isSpared ? await rowOf(draft, record.value, contents) : null);
    }
    return tables;
  }

  /** Points every file whose contents were damaged at the good copy. */
  private async repairFiles(draft: VersionDraft, files: Changes, stored: StoredFiles): Promise<void> {
    const { repairs } = this.uploads;
    if (repairs.size === 0) return;
    await eachEntry(await stored.load(), (key, { value, blobs: [blob] }) => {
      const good = blob && repairs.has(blob.hash) && !files.has(key) && draft.uploaded(blob.hash);
      if (good) files.set(key, { value, blobs: [good] });
    });
  }
}

async function rowOf(
  draft: VersionDraft,
  value: Json,
  contents: readonly Content[],
  earlier?: Blob,
): Promise<ListRow | null> {
  const blobs: Blob[] = [];
  try {
    for (const content of contents) {
      await pace();
      blobs.push(await draft.place(content, earlier));
    }
  } catch (error) {
    if (hasCode(error, "collected")) return null;
    throw error;
  }
  return { value, blobs };
}

async function noteOf(files: Changes, before: StoredFiles, { reason, run }: Author): Promise<VersionNote> {
  const written: string[] = [];
  const removed: string[] = [];
  for (const [key, row] of files) {
    await pace();
    if (row?.blobs.length) written.push(listedPath(key));
    else if ((await before.get(key))?.blobs.length) removed.push(listedPath(key));
  }
  const changed = written.length + removed.length;
  return { reason, run, changed, written: written.slice(0, NOTED_PATHS), removed: removed.slice(0, NOTED_PATHS) };
}
