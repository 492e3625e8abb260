// The calls of Foundry 0.13 that the template makes, declared for the tests, since Foundry can't be installed.
// Whatever makes a shape hard to meet is kept: brands that only Foundry can name, and a schema with a private member.
import type { Effect } from "effect";
import type { ContentPart, IGloveRunnable, ModelAdapter, StoreAdapter } from "glove-core";

declare const BRAND: unique symbol;
type Made<Kind> = { readonly [BRAND]: Kind };
type Later<Value> = Value | Promise<Value> | Effect.Effect<Value, unknown>;
type Ids = Readonly<Record<"definitionId" | "agentId" | "conversationId" | "workspaceId", string>>;
type Input = string | readonly ContentPart[];

interface Run extends Ids {
  readonly runId: string;
  readonly request: { readonly message: Input; readonly payload?: unknown; readonly context?: Record<string, unknown> };
  readonly messageInput: Input;
  readonly messageText: string;
}
interface Assembly extends Run {
  readonly data: object;
  readonly controls: { readonly signal: AbortSignal; readonly emit: (event: { type: string; data?: unknown }) => void };
}
type Field<Value> = Value | ((agent: Made<"agent">, assembly: Assembly) => Later<Value>);

declare class MemorySchema {
  private readonly roots: unknown;
  listResourceRoots(): Array<{ path: string }>;
}
interface ResourceAdapter {
  identifier: string;
  schema: MemorySchema;
  supportsSemanticSearch: boolean;
  list(path: string, options?: { recursive?: boolean; limit?: number }): Promise<Array<{ path: string }>>;
  grep(spec: { query: string; path?: string; contentTypes?: Array<"text" | "markdown" | "url"> }): Promise<object[]>;
}

export function defineMemory(profile: {
  description: string;
  resources: {
    access?: "reader" | "curator";
    adapter: (context: Run & { glove: IGloveRunnable }) => Effect.Effect<ResourceAdapter, unknown>;
  };
}): Made<"memory">;
export function composeAgent(...parts: Array<Made<"memory">>): Made<"composition">;
export function defineWorkingEnvironment(spec: object): Made<"environment">;
export function defineRepl(spec: object): Made<"repl">;

export function defineAgent(agent: {
  description: string;
  model?: Field<ModelAdapter>;
  systemPrompt?: Field<string>;
  compactionLimit?: Field<number>;
  compactionInstructions?: Field<string>;
  maxTurns?: Field<number>;
  runTimeoutMs?: number;
  store?: (ids: Ids) => StoreAdapter | Promise<StoreAdapter>;
  components?: Made<"composition">;
  memory?: Field<ReadonlyArray<Made<"memory">>>;
  workingEnvironment?: Field<Made<"environment"> | undefined>;
  repl?: Field<Made<"repl"> | undefined>;
  configure?: (agent: IGloveRunnable, context: Run) => Later<void>;
}): Made<"agent">;

export class FileFoundryDataAdapter {
  constructor(options: { file: string });
}
export function defineApplication(application: {
  name: string;
  data?: FileFoundryDataAdapter;
  requestAuthorization?: {
    identifier: string;
    challenge?: string;
    authorize: (input: { method: string; path: string; authorization?: string }) => Effect.Effect<boolean, unknown>;
  };
}): Made<"application">;

export function defineConfig(config: {
  server?: { host?: string; port?: number; messageBodyBytes?: number };
  execution?: { maxConcurrent?: number };
}): object;
