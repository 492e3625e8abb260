import { join } from "node:path";
import { createWorkingEnvironment, type Presentation, type WorkingEnvironment } from "foundry-workbench";
import { directoryStore, openWorkspace, type Workspace } from "foundry-workbench/persistence";
import { archives, charts, documents, email, images, render, slides, spreadsheets } from "foundry-workbench/stdlib";
import type { IGloveRunnable, SubscriberEvent } from "glove-core";
import { createAgent, modelFor } from "./agent.js";
import { foldersOf, receive } from "./files.js";
import { Journal, JournalStore } from "./journal.js";
import { chosenProvider } from "./provider.js";
import { Refusal } from "./refusal.js";

/** A presented file is downloaded from the version that held it, so this is also how long its link works. */
const RETENTION_MS = 365 * 24 * 3600 * 1000;
const MAX_LISTED_VERSIONS = 200;

/** What the conversation keeps. */
type Kept =
  | { type: "user" | "agent"; text: string }
  | { type: "call"; id: string | undefined; name: string; input: unknown }
  | { type: "result"; id: string | undefined; status: string; text: string }
  | ({ type: "presented"; version: number; size: number } & Omit<Presentation, "bytes">)
  | { type: "done"; problem?: string };

/** What the page is sent. */
export type DeskEvent =
  | Kept
  | { type: "delta" | "progress" | "warning"; text: string }
  | { type: "ready"; provider: string | undefined; isBusy: boolean }
  | { type: "saved" };

/** One agent, its stored tree and its conversation. */
export class Desk {
  readonly provider = chosenProvider();
  private readonly listeners = new Set<(event: DeskEvent) => void>();
  private readonly agent: IGloveRunnable;
  private readonly events: Journal<Kept>;
  private turn: { controller: AbortController; ended: Promise<void> } | undefined;
  private isCompacting = false;
  private lastWrite: Promise<unknown> = Promise.resolve();

  static async open(dir: string): Promise<Desk> {
    const workspace = await openWorkspace(directoryStore(dir), "default", { retentionMs: RETENTION_MS });
    const env = await createWorkingEnvironment({
      filesystem: workspace.fs,
      stdlib: [documents(), spreadsheets(), slides(), charts(), images(), render(), archives(), email()],
      limits: { runTimeoutMs: 120_000 },
      execution: { onProgress: ({ text }) => desk.tell({ type: "progress", text }) },
      onPresent: ({ bytes, ...file }) =>
        desk.keep({ type: "presented", ...file, size: bytes.length, version: workspace.version }),
    });
    const desk: Desk = new Desk(dir, workspace, env);
    return desk;
  }

  private constructor(
    dir: string,
    private readonly workspace: Workspace,
    readonly env: WorkingEnvironment,
  ) {
    this.events = new Journal(join(dir, "desk", "events.jsonl"));
    const store = new JournalStore(new Journal(join(dir, "desk", "messages.jsonl")));
    this.agent = createAgent(env, modelFor(this.provider, workspace.fs), store);
    this.agent.addSubscriber({ record: async (type, data) => this.hear({ type, ...data } as SubscriberEvent) });
    workspace.onNotice((notice) =>
      this.tell(
        notice.type === "failed"
          ? { type: "warning", text: `The files could not be saved: ${notice.message}` }
          : { type: "saved" },
      ),
    );
  }

  /** Gives the listener the conversation so far, and then what happens. Returns a function that removes it. */
  follow(listener: (event: DeskEvent) => void): () => void {
    for (const event of this.events.entries) listener(event);
    listener({ type: "ready", provider: this.provider, isBusy: this.turn !== undefined });
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Starts the agent's turn, which goes on whether or not a page is open. */
  send(text: string): void {
    this.assertIdle();
    this.keep({ type: "user", text });
    const controller = new AbortController();
    this.turn = { controller, ended: this.answer(text, controller.signal).catch(console.error) };
  }

  async cancel(): Promise<void> {
    this.turn?.controller.abort();
    await this.turn?.ended;
  }

  upload(name: string, bytes: Uint8Array): Promise<string> {
    return this.write(() => receive(this.env, name, bytes));
  }

  async restore(version: number): Promise<void> {
    this.assertIdle();
    await this.write(() => this.workspace.restore(version));
    this.tell({ type: "saved" });
  }

  async read(path: string, version?: number): Promise<Uint8Array> {
    return (version === undefined ? this.workspace.fs : await this.workspace.openVersion(version)).read(path);
  }

  async listing(): Promise<object> {
    const versions = await this.workspace.versions({ limit: MAX_LISTED_VERSIONS });
    return { folders: await foldersOf(this.workspace.fs), versions: versions.filter(({ changed }) => changed > 0) };
  }

  async close(): Promise<void> {
    await this.cancel();
    await this.env.close();
    await this.workspace.close();
  }

  private async answer(text: string, signal: AbortSignal): Promise<void> {
    let problem: string | undefined;
    try {
      await this.lastWrite;
      const reply = await this.agent.processRequest(text, signal);
      // At its limit of turns, glove-core ends the turn itself, and tells no subscriber.
      if (this.events.entries.at(-1)?.type === "result" && "messages" in reply) problem = reply.messages.at(-1)?.text;
      await this.workspace.flush();
    } catch (error) {
      problem = signal.aborted ? "Stopped." : `The agent failed: ${(error as Error).message}`;
    }
    this.turn = undefined;
    this.isCompacting = false;
    this.keep({ type: "done", problem });
  }

  private hear(event: SubscriberEvent): void {
    // The summary that replaces a long conversation is for the model, not the user.
    if (event.type.startsWith("compaction_")) this.isCompacting = event.type === "compaction_start";
    if (this.isCompacting) return;
    if (event.type === "text_delta") this.tell({ type: "delta", text: event.text });
    if (event.type === "model_response" || event.type === "model_response_complete") {
      if (event.text) this.keep({ type: "agent", text: event.text });
      for (const { id, tool_name: name, input_args: input } of event.tool_calls ?? [])
        this.keep({ type: "call", id, name, input });
    }
    if (event.type === "tool_use_result") {
      const { status, data, message } = event.result;
      this.keep({ type: "result", id: event.call_id, status, text: String(message ?? data) });
    }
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

  private assertIdle(): void {
    if (this.turn) throw new Refusal(409, "The agent is still working. Wait for it, or stop it.");
  }

  private keep(event: Kept): void {
    this.events.add(event);
    this.tell(event);
  }

  private tell(event: DeskEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
