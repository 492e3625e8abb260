import { pace } from "../support/pace.js";
import { Turns } from "../support/slots.js";
import type { FileChange, FileEntry, RecordChange, SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import type { ScriptCheck } from "../vfs/merge/contents.js";
import type { Tree } from "../vfs/tree.js";
import type { Conversation } from "./conversation.js";
import { MOUNTED } from "./file-operations.js";
import { HeldBytes } from "./held-bytes.js";
import { newStamp } from "./ids.js";
import type { Limits } from "./limits.js";
import { originChange, originRecord } from "./origins.js";
import { fileAt, type Reader } from "./overlay.js";
import { type Plan, planChanges, sparingUnseen } from "./plan.js";
import { Quota } from "./quota.js";
import { rebased } from "./rebase.js";
import { followedCheckpoints, noteWork } from "./rewind.js";
import { type Rules, Session } from "./session.js";
import { UndoLog, type UndoStep } from "./undo-log.js";
import { tooLargeToHold, waysToStream } from "./whole-file.js";
import { Zones } from "./zones.js";

export interface GatewayOptions extends Pick<Rules, "tree" | "withViews" | "vet"> {
  limits: Limits;
  conversation: Conversation;
  parses: ScriptCheck;
  readOnlyPaths: readonly string[];
  /** Whether a message may name `env:sql`. */
  hasSql(): boolean;
  /** Records to keep about a file that is written, or removed (`entry` is null). */
  annotate(path: string, entry: FileEntry | null): Promise<RecordChange[]> | undefined;
}

/** Why files changed, and what goes with them. */
export interface Cause {
  /** As `history` shows it: `write`, `edit`, `rm`, `run`, `undo` and so on. */
  op: string;
  run?: string | undefined;
  /** False for what needs no way back: the host's mounts, and spilled output. */
  undoable?: boolean;
  /** For an undo or redo, the step that each file takes. */
  used?: ReadonlyMap<string, UndoStep>;
  /** More records for the same change set, made when it is known which files really change. */
  records?(files: ReadonlySet<string>): Promise<RecordChange[]>;
}

/** The one gateway: every change to the tree is staged in a session and committed here, one at a time. */
export class Gateway implements Rules {
  readonly tree: Tree;
  readonly limits: Limits;
  readonly conversation: Conversation;
  readonly parses: ScriptCheck;
  readonly zones: Zones;
  readonly quota: Quota;
  readonly held: HeldBytes = new HeldBytes();
  readonly withViews: Rules["withViews"];
  readonly vet: Rules["vet"];
  /** The tree as the model sees it. */
  readonly view: Reader;
  /** How many commits have changed files. */
  mutations = 0;
  private readonly annotate: GatewayOptions["annotate"];
  private readonly hasSql: () => boolean;
  private readonly turns = new Turns();
  private readonly unsubscribe: () => void;
  private log: Promise<UndoLog> | undefined;
  /** Whether the next announcement is taken for that of our own change. */
  private applying = false;
  private closed = false;

  constructor(options: GatewayOptions) {
    this.tree = options.tree;
    this.limits = options.limits;
    this.conversation = options.conversation;
    this.parses = options.parses;
    this.zones = new Zones(options.readOnlyPaths);
    this.quota = new Quota(options.tree, options.limits);
    this.withViews = options.withViews;
    this.vet = options.vet;
    this.annotate = options.annotate;
    this.hasSql = options.hasSql;
    this.view = options.withViews(options.tree);
    // Another environment on this tree, or a refresh, may have brought undo steps with it.
    this.unsubscribe = options.tree.subscribe((paths) => {
      if (!this.applying) {
        this.log = undefined;
        if (paths.length > 0) this.quota.forget();
      }
      this.applying = false;
    });
  }

  /** With the steps of these files. */
  async undoLog(paths: Iterable<string>): Promise<UndoLog> {
    this.log ??= UndoLog.load(this.tree, this.limits, this.conversation).catch((error: unknown) => {
      this.log = undefined;
      throw error;
    });
    return (await this.log).include(paths);
  }

  /** Whether a checkpoint holds and rewinds a path. Shared and read-only places are not the agent's to rewind. */
  isRewindable(path: string): boolean {
    return !this.isFenced(path) && !this.tree.isShared(path);
  }

  isFenced(path: string): boolean {
    return !this.zones.allows(path) || this.tree.access(path) !== "write";
  }

  isLarge({ size }: Content): boolean {
    return size > this.limits.maxWholeFileBytes;
  }

  waysToStream(path: string, mayBeText = true): string {
    return waysToStream(path, { mayBeText, hasSql: this.hasSql() });
  }

  /** For a call that is about to hold a whole file in memory. It refuses a large one, before anything is fetched. */
  whole(path: string, content: Content): Content {
    if (this.isLarge(content)) throw tooLargeToHold(path, content.size, this.limits, this.waysToStream(path));
    return content;
  }

  /** A session that others can overtake, for a run. End it with `commit`. */
  begin(): Session {
    return new Session(this);
  }

  /** Commits some of a session's changes. Returns the files that changed. */
  commit(session: Session, changes: readonly FileChange[], cause: Cause): Promise<ReadonlySet<string>> {
    return this.turns.take(async () =>
      this.apply(
        session,
        await sparingUnseen(this.tree, await rebased(this, session, changes, true), session.touched),
        cause,
      ),
    );
  }

  /** Runs a short transaction that nothing can overtake, so that it can read a file and write it back. */
  async transact<Result>(cause: Cause, work: (session: Session) => Promise<Result>): Promise<Result> {
    this.assertOpen();
    const session = this.begin();
    return this.turns.take(async () => {
      const result = await work(session);
      await this.apply(session, await rebased(this, session, session.end(), false), cause);
      return result;
    });
  }

  /** Refuses new transactions. Runs that have begun can still be committed. */
  close(): void {
    this.closed = true;
  }

  /** Resolves when every commit asked for so far has ended, and lets go of the tree. */
  release(): Promise<void> {
    return this.turns.take(async () => this.unsubscribe());
  }

  assertOpen(): void {
    if (this.closed) throw new Error("the environment is closed: it can be read and exported, but not changed");
  }

  private async apply(session: Session, changes: readonly FileChange[], cause: Cause): Promise<ReadonlySet<string>> {
    const planned = await planChanges(this.tree, changes);
    await this.quota.assertRoom(planned.growth);
    try {
      const records = [
        ...(await this.bookkeeping(session, planned, cause)),
        ...((await cause.records?.(planned.files)) ?? []),
      ];
      await pace();
      this.applying = true;
      if (planned.changes.length + records.length > 0) await this.tree.apply({ files: planned.changes, records });
    } catch (error) {
      // The index has steps that never reached the shelf.
      this.log = undefined;
      this.quota.forget();
      throw error;
    } finally {
      this.applying = false;
    }
    this.quota.grew(planned.growth);
    if (planned.changes.length > 0) this.mutations++;
    return planned.files;
  }

  private async bookkeeping(session: Session, { files, after }: Plan, cause: Cause): Promise<RecordChange[]> {
    if (files.size === 0) return [];
    const [log, checkpoints] = await Promise.all([this.undoLog(files), followedCheckpoints(this)]);
    const { op, run, used, undoable = true } = cause;
    const commit = newStamp();
    const records = log.takeRekeying();
    let index = 0;
    for (const path of files) {
      await pace();
      const entry = after.written(path)?.entry ?? null;
      const taken = used?.get(path);
      const origin = await originRecord(this.tree, path);
      // With a gap in a file's steps, undoing an earlier one would pass over this change unnoticed.
      const hasStep = undoable || log.stack(path, "undo").length > 0;
      // What the host or the user brings is not the conversation's work, so no checkpoint takes it away.
      const followed = checkpoints.length > 0 && op !== MOUNTED.cause.op && this.isRewindable(path) ? checkpoints : [];
      const before = hasStep || followed.length > 0 ? ((await fileAt(this.tree, path))?.content ?? null) : null;
      const work = { before, after: entry?.content ?? null };
      for (const checkpoint of followed) records.push(await noteWork(this, checkpoint, path, work));
      const step: UndoStep | undefined = hasStep
        ? {
            ...{ key: `${commit}.${index++}`, path, op, ...this.conversation.sign() },
            stack: taken?.stack === "undo" ? "redo" : "undo",
            run: taken ? taken.run : run,
            content: before,
            after: work.after,
            origin: before && origin,
          }
        : undefined;
      records.push(...log.push(path, step, taken), ...((await this.annotate(path, entry)) ?? []));
      const next: SystemRecord | null = (entry && session.origins.get(path)) ?? null;
      if (next !== origin) records.push(originChange(path, next));
    }
    const first = index > 0 ? await this.conversation.noteChange(this.tree, commit) : [];
    return [...records, ...first, ...(await log.trim())];
  }
}
