import type { Presentation } from "foundry-workbench";
import type { Journal } from "./journal.js";
import type { Changes } from "./viewer/viewer.js";

/** Of what a running script has printed, a page that opens late gets the end. */
const MAX_PROGRESS_LENGTH = 2000;

/** What the conversation keeps. */
export type Kept =
  | { type: "user" | "agent"; text: string }
  | { type: "call"; id: string | undefined; name: string; input: unknown }
  | { type: "result"; id: string | undefined; status: string; text: string }
  | ({ type: "presented"; version: number; changes: Changes[] } & Omit<Presentation, "bytes" | "originals">)
  | { type: "done"; problem?: string };

/** What the page is sent. */
export type DeskEvent =
  | Kept
  | { type: "delta" | "progress" | "unsaved"; text: string }
  | { type: "ready"; provider: string | undefined; isBusy: boolean; maxFileBytes: number }
  | { type: "saved" }
  | { type: "restored"; version: number };

export type Listener = (event: DeskEvent) => void;

/** What has happened at the desk, and the pages that follow it. */
export class Events {
  /** The reply and the script's output that are still arriving. */
  readonly partial = { delta: "", progress: "" };
  private readonly listeners = new Set<Listener>();

  constructor(readonly journal: Journal<Kept>) {}

  /** Gives the listener all that has happened, and then what happens. Returns a function that removes it. */
  follow(listener: Listener): () => void {
    for (const event of this.journal.entries) listener(event);
    for (const type of ["delta", "progress"] as const)
      if (this.partial[type]) listener({ type, text: this.partial[type] });
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  keep(event: Kept): void {
    this.journal.add(event);
    Object.assign(this.partial, { delta: "", progress: "" });
    this.tell(event);
  }

  tell(event: DeskEvent): void {
    const { partial } = this;
    if (event.type === "delta") partial.delta += event.text;
    if (event.type === "progress") partial.progress = (partial.progress + event.text).slice(-MAX_PROGRESS_LENGTH);
    for (const listener of this.listeners) listener(event);
  }
}
