import type { Resolvable } from "../../persistence/effects.js";
import type { Persistence, PersistenceContext } from "../../persistence/types.js";
import type { EnvironmentOptions } from "../environment/options.js";
import type { WorkingEnvironment } from "../environment/types.js";
import type { Snapshot } from "../vfs/types.js";

export interface ContentPart {
  type: "text" | "image" | "video" | "document";
  text?: string;
  name?: string;
  source?: { type: "base64" | "url"; media_type: string; data?: string; url?: string };
}

/** An attachment that is not in the message, such as a large file that the request names by a key. */
export interface Upload {
  name?: string | undefined;
  mediaType?: string | undefined;
  /** If the function fails, the model is told that this file did not arrive, and the message goes on. A stream is never held whole. */
  bytes: Uint8Array | (() => Promise<Uint8Array | AsyncIterable<Uint8Array>>);
}

export interface FoundryEvent {
  type: string;
  data?: unknown;
}

/** What Foundry gives an agent's fields for one message. Only what we use, or what options often do, is listed. */
export interface Assembly extends Omit<PersistenceContext, "signal"> {
  /** The same object reaches memory factories and `configure`, so it is what a run is known by. */
  readonly request: { readonly message: unknown; readonly payload?: unknown; readonly context?: unknown };
  readonly messageInput: string | readonly ContentPart[];
  readonly messageText: string;
  readonly controls: { readonly signal: AbortSignal; emit(event: FoundryEvent): unknown };
}

export interface CreateContext {
  assembly: Assembly;
  snapshot: Snapshot | null;
}

/** Ours, or one written for Foundry, which may return Effects. */
export interface PersistenceAdapter extends Pick<Persistence, "identifier" | "scope"> {
  load(context: PersistenceContext): Resolvable<Snapshot | null>;
  save(snapshot: Snapshot, context: PersistenceContext): Resolvable<void>;
}

export interface WorkbenchSpec {
  /** As a function, it is resolved for each message. What was saved is restored into its `filesystem`. */
  options?: EnvironmentOptions | ((context: CreateContext) => Resolvable<EnvironmentOptions>);
  /** In place of `options`, to build the environment yourself. Applying the snapshot is then up to you. */
  create?(context: CreateContext): Resolvable<WorkingEnvironment>;
  persistence?: PersistenceAdapter;
  /** With `prime: false`, Foundry leaves out its own preamble and `configure` supplies ours. */
  mount?: { prime?: boolean; toolPrefix?: string };
  /** False leaves the environment open after the run. */
  close?: boolean;
  /** Default true: a message's inline attachments are put in `/inbox`. A function gives more files to go with them. */
  attachments?: boolean | ((assembly: Assembly) => Resolvable<readonly Upload[]>);
}
