import type { Resolvable } from "../../persistence/effects.js";
import type { PersistenceContext } from "../../persistence/types.js";
import type { WorkingEnvironment } from "../environment/types.js";
import type { ReplSpec } from "../foundry/define-repl.js";
import type { Workbench } from "../foundry/define-working-environment.js";
import type { Assembly, ContentPart, FoundryEvent } from "../foundry/types.js";
import type { MountableAgent } from "../glove/mount.js";
import type { EnvFs } from "../workspace/env-fs.js";

export type TurnIds = Omit<PersistenceContext, "data" | "signal">;

/** A value, or a function that gives one for each message. */
export type AgentField<Value> = Value | ((definition: TurnAgent, assembly: Assembly) => Resolvable<Value>);

/** What a memory profile's factory is given. */
export interface MemoryContext extends TurnIds, Pick<Assembly, "request" | "messageInput" | "messageText"> {
  glove: TurnGlove;
  emit(event: FoundryEvent): void;
}

/** What `configure` is given. */
export interface TurnContext extends MemoryContext {
  workingEnvironment: WorkingEnvironment | undefined;
  vfs: EnvFs | undefined;
  signal: AbortSignal;
  onCleanup(cleanup: () => unknown): void;
}

export interface HandlerContext extends TurnContext {
  /** Runs the model's loop, on the message itself unless it is given another. */
  defaultRun(message?: Assembly["messageInput"]): Promise<string>;
}

export interface TurnGlove extends MountableAgent {
  readonly tools: ReadonlyArray<{ name: string }>;
  addContextProvider(provider: () => unknown): unknown;
  addSubscriber(subscriber: object): unknown;
  processRequest(
    message: TurnOptions["message"],
    signal?: AbortSignal,
  ): Promise<{ text?: string; messages?: Array<{ text: string }> }>;
}

/** What Foundry's `defineMemory` gives. */
export interface MemoryProfile {
  readonly id?: string;
  readonly resources?: { adapter(context: MemoryContext): unknown };
}

/** The fields of a Foundry agent that `runFoundryTurn` checks or acts on. */
export interface TurnAgent {
  /** With one, this is a whole agent, and its model needs a `systemPrompt`. A test's few fields may leave both out. */
  description?: string;
  /** A glove-core model. */
  model?: AgentField<{ name: string }>;
  systemPrompt?: AgentField<string>;
  compactionLimit?: AgentField<number>;
  compactionInstructions?: AgentField<string>;
  maxTurns?: AgentField<number>;
  runTimeoutMs?: number;
  maxConcurrentRuns?: number;
  builtins?: AgentField<object>;
  /** A glove-core store. Default: a new one in memory, which forgets the conversation. */
  store?(context: TurnIds): Resolvable<object>;
  /** Arguments for glove-core's `fold`. */
  tools?: AgentField<readonly object[]>;
  workingEnvironment?: AgentField<Pick<Workbench, "create" | "persistence" | "mount" | "close"> | undefined>;
  repl?: AgentField<ReplSpec | undefined>;
  /** What Foundry's `composeAgent` gives. */
  components?: { capabilities: { memory: readonly MemoryProfile[] }; native: object };
  /** Each profile's resource adapter is made, at the step where Foundry makes it. No memory tools are added. */
  memory?: AgentField<ReadonlyArray<MemoryProfile | { profile: MemoryProfile }>>;
  contextProviders?: AgentField<ReadonlyArray<() => unknown>>;
  configure?(glove: TurnGlove, context: TurnContext): unknown;
  run?(glove: TurnGlove, context: HandlerContext): unknown;
}

export interface TurnOptions extends Partial<TurnIds> {
  message: string | ContentPart[];
  /** The request's `payload` and `context`. */
  payload?: unknown;
  context?: Record<string, unknown>;
  /** The application's data adapter. */
  data?: unknown;
  /** Cancels the turn, as SIGTERM does. */
  signal?: AbortSignal;
  onEvent?(event: FoundryEvent): void;
}

export interface TurnResult {
  /** The agent's last words, or what its `run` handler returned: as JSON, unless that is a string. */
  text: string;
  events: FoundryEvent[];
}
