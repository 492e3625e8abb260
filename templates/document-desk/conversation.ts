import type { IGloveRunnable, SubscriberEvent } from "glove-core";
import type { Events } from "./events.js";
import type { JournalStore } from "./journal.js";
import { Refusal, whyTurnFailed } from "./refusal.js";

const ABANDONED =
  "(That request was stopped or failed before I finished. I will not go on with it unless asked again.)";

/** The agent's turns, one at a time. */
export class Conversation {
  private turn: { controller: AbortController; ended: Promise<void> } | undefined;
  private isCompacting = false;

  constructor(
    private readonly agent: IGloveRunnable,
    private readonly store: JournalStore,
    private readonly events: Events,
    /** Resolves once every change to the files so far is saved. */
    private readonly settled: () => Promise<unknown>,
  ) {
    agent.addSubscriber({ record: async (type, data) => this.hear({ type, ...data } as SubscriberEvent) });
  }

  get isBusy(): boolean {
    return this.turn !== undefined;
  }

  assertIdle(): void {
    if (this.turn) throw new Refusal(409, "The agent is still working. Wait for it, or stop it.");
  }

  /** Starts a turn, which goes on whether or not a page is open. */
  send(text: string): void {
    this.assertIdle();
    this.events.keep({ type: "user", text });
    const controller = new AbortController();
    this.turn = { controller, ended: this.answer(text, controller.signal).catch(console.error) };
  }

  async cancel(): Promise<void> {
    this.turn?.controller.abort();
    await this.turn?.ended;
  }

  private async answer(text: string, signal: AbortSignal): Promise<void> {
    const { events } = this;
    let problem: string | undefined;
    try {
      await this.settled();
      await this.closeAbandonedRequest();
      const reply = await this.agent.processRequest(text, signal);
      // At its limit of turns, glove-core ends the turn itself, and tells no subscriber.
      if (events.journal.entries.at(-1)?.type === "result" && "messages" in reply)
        problem = reply.messages.at(-1)?.text;
      await this.settled();
    } catch (error) {
      problem = signal.aborted ? "Stopped." : whyTurnFailed(error);
    }
    this.turn = undefined;
    this.isCompacting = false;
    if (events.partial.delta) events.keep({ type: "agent", text: events.partial.delta });
    events.keep({ type: "done", problem });
  }

  /** A stop, a failure or a crash leaves a request without a reply, and a model would take it up with the next one. */
  private async closeAbandonedRequest(): Promise<void> {
    const last = (await this.store.getMessages()).at(-1);
    const calls = last?.tool_calls ?? [];
    if (!last || (last.sender === "agent" && calls.length === 0)) return;
    const result = { status: "error", data: null, message: "Stopped." } as const;
    const tool_results = calls.map(({ id, tool_name }) => ({ call_id: id, tool_name, result }));
    if (calls.length > 0) await this.store.appendMessages([{ sender: "user", text: "tool results", tool_results }]);
    await this.store.appendMessages([{ sender: "agent", text: ABANDONED }]);
  }

  private hear(event: SubscriberEvent): void {
    const { events } = this;
    // The summary that replaces a long conversation is for the model, not the user.
    if (event.type.startsWith("compaction_")) this.isCompacting = event.type === "compaction_start";
    if (this.isCompacting) return;
    if (event.type === "text_delta") events.tell({ type: "delta", text: event.text });
    if (event.type === "model_response" || event.type === "model_response_complete") {
      if (event.text) events.keep({ type: "agent", text: event.text });
      for (const { id, tool_name: name, input_args: input } of event.tool_calls ?? [])
        events.keep({ type: "call", id, name, input });
    }
    if (event.type === "tool_use_result") {
      const { status, data, message } = event.result;
      events.keep({ type: "result", id: event.call_id, status, text: String(message ?? data) });
    }
  }
}
