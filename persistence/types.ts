import type { Snapshot } from "../src/vfs/types.js";

/** Whose tree it is: one agent instance's, one conversation's, or that of every agent in a workspace. */
export type PersistenceScope = "agent" | "conversation" | "workspace";

/** What Foundry passes to `load` and `save`. One object serves both. */
export interface PersistenceContext {
  readonly definitionId: string;
  readonly agentId: string;
  readonly conversationId: string;
  readonly workspaceId: string;
  readonly runId: string;
  /** The application's data adapter. */
  readonly data?: unknown;
  /** Already aborted when `save` follows a cancel. */
  readonly signal?: AbortSignal;
}

/** Keeps a tree between an agent's runs. */
export interface Persistence {
  readonly identifier: string;
  /** With it, a `filesystem` object that is reused for another owner is refused. */
  readonly scope?: PersistenceScope | undefined;
  load(context: PersistenceContext): Promise<Snapshot | null>;
  save(snapshot: Snapshot, context: PersistenceContext): Promise<void>;
}
