import { join } from "node:path";
import { createWorkingEnvironment, type Presentation, type Vfs, type WorkingEnvironment } from "foundry-workbench";
import { directoryStore, openWorkspace, type Workspace } from "foundry-workbench/persistence";
import {
  archives,
  charts,
  documents,
  email,
  images,
  render,
  slides,
  spreadsheets,
  sql,
} from "foundry-workbench/stdlib";
import { createAgent } from "./agent.js";
import { Conversation } from "./conversation.js";
import { Events, type Listener } from "./events.js";
import { Inbox } from "./inbox.js";
import { Journal, JournalStore } from "./journal.js";
import { chosenProvider, providerModel } from "./provider.js";
import { MIB, UNSAVED } from "./refusal.js";
import { type Exchange, scriptedAnalyst } from "./scripted/analyst.js";
import { Viewer } from "./viewer/viewer.js";

/** A presented file is downloaded from the version that held it, so this is also how long its link works. */
const RETENTION_MS = 365 * 24 * 3600 * 1000;
/** A drop and a download are each held in memory. */
const LIMITS = { runTimeoutMs: 120_000, maxFileBytes: 32 * MIB, maxVfsBytes: 128 * MIB };

/** One agent, its stored tree and its conversation. */
export class Desk {
  readonly provider = chosenProvider();
  readonly viewer = new Viewer();
  readonly conversation: Conversation;
  private readonly events: Events;
  private readonly inbox: Inbox;
  private readonly briefs: Journal<Exchange>;
  private lastWrite: Promise<unknown> = Promise.resolve();

  static async open(dir: string): Promise<Desk> {
    const workspace = await openWorkspace(directoryStore(dir), "default", { retentionMs: RETENTION_MS });
    const env = await createWorkingEnvironment({
      filesystem: workspace.fs,
      stdlib: [documents(), spreadsheets(), sql(), slides(), charts(), images(), render(), archives(), email()],
      limits: LIMITS,
      execution: { onProgress: ({ text }) => desk.events.tell({ type: "progress", text }) },
      onPresent: (file) => desk.deliver(file),
    });
    const desk: Desk = new Desk(dir, workspace, env);
    return desk;
  }

  private constructor(
    dir: string,
    readonly workspace: Workspace,
    readonly env: WorkingEnvironment,
  ) {
    const journal = <Entry>(name: string): Journal<Entry> => new Journal(join(dir, "desk", `${name}.jsonl`));
    this.events = new Events(journal("events"));
    this.inbox = new Inbox(env, journal("uploads"));
    this.briefs = journal("briefs");
    const { provider, inbox, events } = this;
    const model = provider
      ? providerModel(provider, { stream: true })
      : scriptedAnalyst({ fs: env.fs, inbox, memory: this.briefs });
    const store = new JournalStore(journal("messages"));
    const agent = createAgent({ env, model, store, inbox });
    this.conversation = new Conversation(agent, store, events, () => this.write(async () => {}));
    workspace.onNotice((notice) => {
      if (notice.type === "failed") console.error(notice.message);
      events.tell(notice.type === "failed" ? { type: "unsaved", text: UNSAVED } : { type: "saved" });
    });
  }

  follow(listener: Listener): () => void {
    const leave = this.events.follow(listener);
    listener({
      type: "ready",
      provider: this.provider,
      isBusy: this.conversation.isBusy,
      maxFileBytes: LIMITS.maxFileBytes,
    });
    return leave;
  }

  upload(files: File[]): Promise<string[]> {
    return this.write(() => this.inbox.receive(files));
  }

  remove(path: string): Promise<void> {
    this.conversation.assertIdle();
    return this.write(() => this.env.fs.rm(path));
  }

  async restore(version: number): Promise<void> {
    this.conversation.assertIdle();
    await this.write(() => this.workspace.restore(version));
    this.events.tell({ type: "restored", version });
  }

  async read(path: string, version?: number): Promise<Uint8Array> {
    return (await this.treeAt(version)).read(path);
  }

  /** What the person told the scripted model about an upload's text. */
  async answeredEncoding(path: string, version?: number): Promise<string | undefined> {
    const stat = await (await this.treeAt(version)).stat(path);
    const isAboutIt = ({ args, uploaded }: Exchange): boolean => args.input === path && uploaded === stat?.mtime;
    return this.briefs.entries.findLast(isAboutIt)?.args.encoding;
  }

  async close(): Promise<void> {
    await this.conversation.cancel();
    await Promise.all([this.env.close(), this.viewer.close()]);
    await this.workspace.close();
  }

  private async treeAt(version: number | undefined): Promise<Vfs> {
    return version === undefined ? this.workspace.fs : this.workspace.openVersion(version);
  }

  private async deliver({ bytes, originals, ...file }: Presentation): Promise<void> {
    const { version } = this.workspace;
    const changes = [];
    for (const { path, read } of originals)
      changes.push(await this.viewer.changes({ path, bytes: await read() }, { path: file.path, bytes }));
    this.events.keep({ type: "presented", ...file, version, changes });
  }

  /** The user's changes go one at a time, and each is saved before it is acknowledged. */
  private write<Result>(change: () => Promise<Result>): Promise<Result> {
    const written = this.lastWrite.then(async () => {
      const result = await change();
      await this.workspace.flush();
      return result;
    });
    this.lastWrite = written.catch(() => {});
    return written;
  }
}
