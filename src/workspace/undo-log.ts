import { sumBy } from "../support/lists.js";
import { mapPaced, pace } from "../support/pace.js";
import { type RecordChange, UNDO_SHELF as SHELF, type Shelf, type SystemRecord } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import type { Tree } from "../vfs/tree.js";
import type { Json } from "../vfs/types.js";
import type { Conversation, Signature } from "./conversation.js";
import type { Limits } from "./limits.js";

const MAX_STEPS = 50_000;
/** Cutting the log takes all of it, so it is cut to this share of its bounds, and not again for a while. */
const SHARE_AFTER_CUT = 0.9;
/** Stands for no file, since a record weighs what its first content does. */
const NO_CONTENT = Content.copyOf("");

/** How the records of a file's steps start. The step's own key follows. Release 0.1.0 stored that key alone. */
const keysOf = (path: string): string => `@${path}\n`;

export type Stack = "undo" | "redo";

/** A file as it was at one moment. */
export interface FileVersion {
  /** Null where there was no file. */
  content: Content | null;
  /** Its provenance record. */
  origin: SystemRecord | null;
}

/** The version of a file from before one change. */
export interface UndoStep extends FileVersion, Signature {
  /** `<commit>.<n>`. Keys sort by age. */
  key: string;
  path: string;
  stack: Stack;
  op: string;
  /** The file as the change left it. A step from before conversations were noted lacks it. */
  after?: Content | null | undefined;
  run?: string | undefined;
}

export function commitOf(step: UndoStep): string {
  return step.key.slice(0, step.key.indexOf("."));
}

/** Its contents are the earlier version, that version's provenance, and last the later version if that is "kept". */
export function stepRecord({ key, content, origin, after, ...fields }: UndoStep): RecordChange {
  const later = after === undefined ? undefined : after ? "kept" : "absent";
  const value = { ...fields, absent: content ? undefined : true, origin: origin?.value, after: later };
  const earlier = content ? [content, ...(origin?.contents ?? [])] : after ? [NO_CONTENT] : [];
  const contents = after ? [...earlier, after] : earlier;
  return { shelf: SHELF, key: keysOf(fields.path) + key, record: { value, contents } };
}

type StoredStep = Omit<UndoStep, "origin" | "after"> & { absent?: true; origin?: Json; after?: "kept" | "absent" };

function stepOf(key: string, record: SystemRecord): UndoStep {
  const { absent, origin, after, ...fields } = record.value as unknown as StoredStep;
  const contents = [...(record.contents ?? [])];
  return {
    ...fields,
    key: key.slice(key.lastIndexOf("\n") + 1),
    after: after === "kept" ? contents.pop() : after && null,
    content: absent ? null : (contents[0] ?? null),
    origin: origin === undefined ? null : { value: origin, contents: contents.slice(1) },
  };
}

/**
 * Each file's earlier and undone versions: an index over their shelf. They have a budget of their own, as large
 * as the tree's, and the oldest go first, so they never stand in the way of a write. It knows only the files that
 * it has been told to include.
 */
export class UndoLog {
  /** Each commit's steps. */
  private readonly commits = new Map<string, Set<UndoStep>>();
  /** Each included file's steps, oldest first. */
  private readonly files = new Map<string, UndoStep[]>();
  private readonly limits: Limits;
  private readonly conversation: Conversation;
  /** As it was before our own changes, which are all to included files. */
  private readonly shelf: Shelf;
  private isWhole = false;
  /** What gives the steps from release 0.1.0 their present keys. */
  private readonly rekeying: RecordChange[] = [];
  /** Of the whole shelf. */
  private bytes = 0;
  private count = 0;

  private constructor(shelf: Shelf, limits: Limits, conversation: Conversation) {
    this.shelf = shelf;
    this.conversation = conversation;
    this.limits = limits;
  }

  static async load(tree: Tree, limits: Limits, conversation: Conversation): Promise<UndoLog> {
    const log = new UndoLog(await tree.shelf(SHELF), limits, conversation);
    const { count, bytes } = await log.shelf.totals();
    Object.assign(log, { count, bytes });
    if ((await log.shelf.totals("@")).count < count) await log.includeAll();
    return log;
  }

  async include(paths: Iterable<string>): Promise<this> {
    const missing = this.isWhole ? [] : [...paths].filter((path) => !this.files.has(path));
    await mapPaced(missing, async (path) => {
      await this.includeKeys(keysOf(path));
      if (!this.files.has(path)) this.files.set(path, []);
    });
    return this;
  }

  /** Includes a file, or the files in a directory. */
  async includeUnder(path: string): Promise<void> {
    if (path === "/") return this.includeAll();
    await Promise.all([this.include([path]), this.includeKeys(`@${path}/`)]);
  }

  /** Includes the files with a step since a time. */
  async includeSince(time: number): Promise<void> {
    const paths = new Set<string>();
    for await (const [key, record] of this.isWhole ? [] : this.shelf.byTime("newest")) {
      const { ts, path } = stepOf(key, record);
      if (ts < time) break;
      paths.add(path);
    }
    await this.include(paths);
  }

  /** To go before any other change to the shelf. */
  takeRekeying(): RecordChange[] {
    return this.rekeying.splice(0);
  }

  /** A file's earlier versions, whoever replaced them. Oldest first. */
  versions(path: string): UndoStep[] {
    return (this.files.get(path) ?? []).filter((step) => step.stack === "undo");
  }

  /** The conversation's own, oldest first. */
  stack(path: string, stack: Stack): UndoStep[] {
    return (this.files.get(path) ?? []).filter((step) => step.stack === stack && this.conversation.owns(step));
  }

  /** Everyone's, of the included files, oldest first. */
  steps(stack: Stack): UndoStep[] {
    return this.oldestFirst().flatMap((steps) => [...steps].filter((step) => step.stack === stack));
  }

  /**
   * Notes a new step and returns the changes to the shelf. `used` is the step that an undo or redo took; any
   * other change ends the file's redo stack. Without a step it only does that.
   */
  push(path: string, step: UndoStep | undefined, used: UndoStep | undefined): RecordChange[] {
    const dropped = used ? [used] : this.stack(path, "redo");
    const changes = dropped.map((old) => this.remove(old));
    if (!step) return changes;
    this.add(step);
    this.bytes += step.content?.size ?? 0;
    this.count++;
    changes.push(stepRecord(step));
    const versions = this.stack(path, step.stack);
    const excess = versions.slice(0, Math.max(0, versions.length - this.limits.maxVersionsPerFile));
    return [...changes, ...excess.map((old) => this.remove(old))];
  }

  /** Drops the oldest commits until the log is within its bounds. A commit is kept whole or not at all. */
  async trim(): Promise<RecordChange[]> {
    const changes: RecordChange[] = [];
    if (!this.isOver(1)) return changes;
    await this.includeAll();
    for (const steps of this.isOver(1) ? this.oldestFirst() : []) {
      if (!this.isOver(this.commits.size > 1 ? SHARE_AFTER_CUT : 1)) break;
      for (const step of steps) {
        changes.push(this.remove(step));
        await pace();
      }
    }
    return changes;
  }

  private isOver(share: number): boolean {
    return this.bytes > this.limits.maxVfsBytes * share || this.count > MAX_STEPS * share;
  }

  private oldestFirst(): Array<Set<UndoStep>> {
    return [...this.commits.keys()].sort().map((commit) => this.commits.get(commit) as Set<UndoStep>);
  }

  private async includeAll(): Promise<void> {
    await this.includeKeys("");
    if (this.isWhole) return;
    this.isWhole = true;
    const steps = [...this.files.values()].flat();
    this.count = steps.length;
    this.bytes = sumBy(steps, ({ content }) => content?.size ?? 0);
  }

  private async includeKeys(prefix: string): Promise<void> {
    const found = new Map<string, Map<string, UndoStep>>();
    for (const [key, record] of this.isWhole ? [] : await this.shelf.load(prefix)) {
      await pace();
      const step = stepOf(key, record);
      if (key === step.key) this.rekeying.push({ shelf: SHELF, key, record: null }, stepRecord(step));
      found.set(step.path, (found.get(step.path) ?? new Map()).set(step.key, step));
    }
    for (const [path, steps] of found) {
      await pace();
      if (this.isWhole || this.files.has(path)) continue;
      for (const key of [...steps.keys()].sort()) this.add(steps.get(key) as UndoStep);
    }
  }

  private add(step: UndoStep): void {
    const commit = commitOf(step);
    this.commits.set(commit, (this.commits.get(commit) ?? new Set<UndoStep>()).add(step));
    this.files.set(step.path, [...(this.files.get(step.path) ?? []), step]);
  }

  private remove(step: UndoStep): RecordChange {
    const siblings = this.commits.get(commitOf(step));
    siblings?.delete(step);
    if (siblings?.size === 0) this.commits.delete(commitOf(step));
    const rest = (this.files.get(step.path) ?? []).filter((other) => other !== step);
    if (rest.length > 0 || !this.isWhole) this.files.set(step.path, rest);
    else this.files.delete(step.path);
    this.bytes -= step.content?.size ?? 0;
    this.count--;
    return { shelf: SHELF, key: keysOf(step.path) + step.key, record: null };
  }
}
