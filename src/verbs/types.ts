// Public, so nothing here may lead to zod's types, which users don't install.

export type ToolResult =
  { status: "success"; data: string; message?: undefined } | { status: "error"; data: string | null; message: string };

/** A verb in the shape that glove-core's `fold` takes. */
export interface Tool {
  name: string;
  description: string;
  jsonSchema: Record<string, unknown>;
  mutates: boolean;
  /** Never throws. */
  do(input: unknown, display?: unknown, agent?: unknown, signal?: AbortSignal): Promise<ToolResult>;
}

export interface VerbEvent {
  /** Without any tool prefix. */
  name: string;
  ok: boolean;
  durationMs: number;
  /** Whether files changed while it ran. */
  mutated: boolean;
}
