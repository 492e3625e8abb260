import type { Resolvable } from "../../persistence/effects.js";
import type { PersistenceContext } from "../../persistence/types.js";
import type { WorkingEnvironment } from "../environment/types.js";
import type { ReplSpec } from "../foundry/define-repl.js";
import type { Workbench } from "../foundry/define-working-environment.js";
import type { Assembly, ContentPart, FoundryEvent } from "../foundry/types.js";
import type { MountableAgent } from "../glove/mount.js";
import type { EnvFs } from "../workspace/env-fs.js";

type Ids = Omit<PersistenceContext, "data" | "signal">;

/** A value, or a function that gives one for each message. */
export type Field<Value> = Value | ((definition: TurnAgent, assembly: Assembly) => Resolvable<Value>);

/** What `configure` and memory factories are given. */
export interface TurnContext extends Ids {
  request: Assembly["request"];
  workingEnvironment: WorkingEnvironment | undefined;
  vfs: EnvFs | undefined;
  signal: AbortSignal;
  emit(event: FoundryEvent): void;
  onCleanup(cleanup: () => unknown): void;
}

export interface TurnGlove extends MountableAgent {
  addContextProvider(provider: () => unknown): unknown;
  addSubscriber(subscriber: object): unknown;
}

/** The fields of a Foundry agent that `runFoundryTurn` acts on. It ignores the others. */
export interface TurnAgent {
  description?: string;
  /** A glove-core model. */
  model: Field<{ name: string }>;
  systemPrompt?: Field<string>;
  /** A glove-core store. Default: a new one in memory, which forgets the conversation. */
  store?(context: Ids): Resolvable<object>;
  /** Arguments for glove-core's `fold`. */
  tools?: Field<readonly object[]>;
  workingEnvironment?: Field<Pick<Workbench, "create" | "persistence" | "mount" | "close"> | undefined>;
  repl?: Field<ReplSpec | undefined>;
  /** Each profile's resource adapter is made, at the step where Foundry makes it. No memory tools are added. */
  memory?: Field<ReadonlyArray<{ resources?: { adapter(context: TurnContext): unknown } }>>;
  contextProviders?: Field<ReadonlyArray<() => unknown>>;
  /** What the model is sent, in place of the whole message: what a `run` handler would pass to `ctx.defaultRun`. */
  input?(assembly: Assembly): TurnOptions["message"];
  configure?(glove: TurnGlove, context: TurnContext): unknown;
}

export interface TurnOptions extends Partial<Ids> {
  message: string | ContentPart[];
  /** The application's data adapter. */
  data?: unknown;
  /** Cancels the turn, as SIGTERM does. */
  signal?: AbortSignal;
  onEvent?(event: FoundryEvent): void;
}

export interface TurnResult {
  /** The agent's last words. */
  text: string;
  events: FoundryEvent[];
}
