import type { JsSession, JsSessionOptions } from "glove-js";
import type { WorkingEnvironment } from "../environment/types.js";

export interface OperationResult {
  status: "success" | "error";
  data?: unknown;
  /** `outcome` is `"unknown"` if the operation may have taken effect all the same. */
  error?: { code: string; message: string; outcome?: "unknown" | undefined } | undefined;
  images?: ReadonlyArray<{ mimeType: string; base64: string }> | undefined;
}

export interface Operation {
  name: string;
  description: string;
  /** JSON Schema. `execute` checks its own input. */
  inputSchema: Record<string, unknown>;
  execute(input: unknown, options?: { signal?: AbortSignal | undefined }): Promise<OperationResult>;
}

/** One run's hold on browsers or sandboxes. */
export interface ExecutionAdapter {
  name: string;
  operations: readonly Operation[];
  /** What a host stores, to grant the same resources to a later run. */
  resourceIds(): string[];
  /** How many creations may or may not have happened. */
  uncertainCreations(): number;
  close(): Promise<void>;
}

export interface ExecutionMountOptions {
  adapter: ExecutionAdapter;
  /** Lets files move by path between the resource and this environment's tree. */
  env?: WorkingEnvironment | undefined;
  /** `"script"`, the default, is one tool that takes a program. `"tools"` is a tool for each operation. */
  surface?: "script" | "tools" | undefined;
  /** Default true: puts guidance before the system prompt. */
  prime?: boolean | undefined;
  session?: JsSessionOptions | undefined;
  /** The most that one reply gives the model. Default 32,768. */
  maxResultChars?: number | undefined;
}

export interface BrowserMountOptions extends ExecutionMountOptions {
  /** Default 4 MiB. */
  maxImageBytes?: number | undefined;
  /** Whether the next model call gets the newest screenshot as an image. By default, on glove-core 4.2 and later. */
  inlineImages?: boolean | undefined;
}

/** An operation as glove-js registers it. It throws `<code>: <message>`. */
export interface ExecutionFunction {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  call(args: Record<string, unknown>, context?: { signal?: AbortSignal | undefined }): Promise<unknown>;
}

export interface ExecutionMount {
  /** The interpreter behind the script surface, made at first use. */
  readonly session: JsSession;
  functions: ExecutionFunction[];
  resourceIds(): string[];
  uncertainCreations(): number;
  /** Stops what is under way and closes the adapter. */
  close(): Promise<void>;
}

export interface ExecutionTool {
  name: string;
  description: string;
  jsonSchema: Record<string, unknown>;
  do(
    input: unknown,
    display?: unknown,
    agent?: unknown,
    signal?: AbortSignal,
  ): Promise<{ status: "success" | "error"; data: unknown; message?: string }>;
}

/** What we use of a glove-core agent. */
export interface ExecutionAgent {
  fold(tool: ExecutionTool): unknown;
  getSystemPrompt?(): string;
  setSystemPrompt?(prompt: string): unknown;
  addContextProvider?(provider: () => never): unknown;
  addSubscriber?(subscriber: { record(event: string): Promise<void> }): unknown;
  removeSubscriber?(subscriber: { record(event: string): Promise<void> }): unknown;
}
