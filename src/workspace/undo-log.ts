import { pace, type Steps } from "../support/pace.js";
import { type RecordChange, UNDO_SHELF as SHELF, type SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import type { Tree } from "../vfs/tree.js";
import type { Json } from "../vfs/types.js";
import type { Conversation, Signature } from "./conversation.js";
import type { Limits } from "./limits.js";

/** The first write of each message reads the whole shelf, so it is kept short. */
const MAX_COMMITS = 1000;
const MAX_STEPS = 50_000;

export type Stack = "undo" | "redo";

/** A file as it was at one moment. */
export interface Version {
  /** Null where there was no file. */
  content: Content | null;
  /** Its provenance record. */
  origin: SystemRecord | null;
}

/** The version of a file from before one change. */
export interface Step extends Version, Signature {
  /** `<commit>.<n>`. Keys sort by age. */
  key: string;
  path: string;
  stack: Stack;
  op: string;
  /** The file as the change left it. A step from before conversations were noted lacks it. */
  after?: Content | null | undefined;
  run?: string | undefined;
}

export function commitOf(step: Step): string {
  return step.key.slice(0, step.key.indexOf("."));
}

/** Its contents are the earlier version, that version's provenance, and last the later version if that is "kept". */
export function stepRecord({ key, content, origin, after, ...fields }: Step): RecordChange {
  const later = after === undefined ? undefined : after ? "kept" : "absent";
  const value = { ...fields, absent: content ? undefined : true, origin: origin?.value, after: later };
  const contents = [...(content ? [content, ...(origin?.contents ?? [])] : []), ...(after ? [after] : [])];
  return { shelf: SHELF, key, record: { value, contents } };
}

type StoredStep = Omit<Step, "origin" | "after"> & { absent?: true; origin?: Json; after?: "kept" | "absent" };

function stepOf(key: string, record: SystemRecord): Step {
  const { absent, origin, after, ...fields } = record.value as unknown as StoredStep;
  const contents = [...(record.contents ?? [])];
  return {
    ...fields,
    key,
    after: after === "kept" ? contents.pop() : after && null,
    content: absent ? null : (contents[0] ?? null),
    origin: origin === undefined ? null : { value: origin, contents: contents.slice(1) },
  };
}

/**
 * Each file's earlier and undone versions: an index over their shelf. They have a budget of their own, as large
 * as the tree's, and the oldest go first, so they never stand in the way of a write.
 */
export class UndoLog {
  /** Each commit's steps, oldest commit first. */
  private readonly commits = new Map<string, Set<Step>>();
  /** Each file's steps, oldest first. */
  private readonly files = new Map<string, Step[]>();
  private readonly limits: Limits;
  private readonly conversation: Conversation;
  private bytes = 0;
  private count = 0;

  private constructor(limits: Limits, conversation: Conversation) {
    this.conversation = conversation;
    this.limits = limits;
  }

  static async load(tree: Tree, limits: Limits, conversation: Conversation): Promise<UndoLog> {
    const log = new UndoLog(limits, conversation);
    const records = [...(await tree.records(SHELF))].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [key, record] of records) {
      await pace();
      log.add(stepOf(key, record));
    }
    return log;
  }

  /** A file's earlier versions, whoever replaced them. Oldest first. */
  versions(path: string): Step[] {
    return (this.files.get(path) ?? []).filter((step) => step.stack === "undo");
  }

  /** The conversation's own, oldest first. */
  stack(path: string, stack: Stack): Step[] {
    return (this.files.get(path) ?? []).filter((step) => step.stack === stack && this.conversation.owns(step));
  }

  /** Everyone's, oldest first. */
  steps(stack: Stack): Step[] {
    return [...this.commits.values()].flatMap((steps) => [...steps].filter((step) => step.stack === stack));
  }

  /**
   * Notes a new step and returns the changes to the shelf. `used` is the step that an undo or redo took; any
   * other change ends the file's redo stack. Without a step it only does that.
   */
  push(path: string, step: Step | undefined, used: Step | undefined): RecordChange[] {
    const dropped = used ? [used] : this.stack(path, "redo");
    const changes = dropped.map((old) => this.remove(old));
    if (!step) return changes;
    this.add(step);
    changes.push(stepRecord(step));
    const versions = this.stack(path, step.stack);
    const excess = versions.slice(0, Math.max(0, versions.length - this.limits.maxVersionsPerFile));
    return [...changes, ...excess.map((old) => this.remove(old))];
  }

  /** Drops the oldest commits until the log is within its bounds. A commit is kept whole or not at all. */
  *trim(): Steps<RecordChange[]> {
    const changes: RecordChange[] = [];
    if (!this.isOverBounds()) return changes;
    for (const steps of this.commits.values()) {
      for (const step of steps) {
        changes.push(this.remove(step));
        yield;
      }
      if (!this.isOverBounds()) break;
    }
    return changes;
  }

  private isOverBounds(): boolean {
    return this.bytes > this.limits.maxVfsBytes || this.commits.size > MAX_COMMITS || this.count > MAX_STEPS;
  }

  private add(step: Step): void {
    const commit = commitOf(step);
    this.commits.set(commit, (this.commits.get(commit) ?? new Set<Step>()).add(step));
    this.files.set(step.path, [...(this.files.get(step.path) ?? []), step]);
    this.bytes += step.content?.size ?? 0;
    this.count++;
  }

  private remove(step: Step): RecordChange {
    const siblings = this.commits.get(commitOf(step));
    siblings?.delete(step);
    if (siblings?.size === 0) this.commits.delete(commitOf(step));
    const rest = (this.files.get(step.path) ?? []).filter((other) => other !== step);
    if (rest.length > 0) this.files.set(step.path, rest);
    else this.files.delete(step.path);
    this.bytes -= step.content?.size ?? 0;
    this.count--;
    return { shelf: SHELF, key: step.key, record: null };
  }
}
