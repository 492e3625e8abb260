import * as z from "zod/mini";
import { withSignals } from "../net/abort.js";
import { NetworkRefusal } from "../net/policy.js";
import { messageOf, PathError, WorkbenchError } from "../support/errors.js";
import { parseInput, schemaOf } from "../verbs/input.js";
import type { Verb } from "../verbs/verb.js";
import { EnvLimitError } from "../workspace/limits.js";
import type { TreeLink } from "./tree-link.js";
import type { Operation, OperationResult } from "./types.js";

/** A failure with a code to branch on. */
export class OperationError extends WorkbenchError {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** A result that has a picture beside its data. */
export class Pictured {
  readonly result: OperationResult;

  constructor(data: object, image: { mimeType: string; base64: string }) {
    this.result = { status: "success", data, images: [image] };
  }
}

/** One of ours. If it `needsTree`, a mount leaves it out unless it has an `env`, and no other is handed the tree. */
export interface LinkedOperation extends Operation {
  needsTree?: boolean | undefined;
  execute(
    input: unknown,
    options?: { signal?: AbortSignal | undefined; tree?: TreeLink | undefined },
  ): Promise<OperationResult>;
}

export interface OperationCall {
  /** Aborts when the call is cancelled or its scope closes. It also aborts once the call has ended. */
  signal: AbortSignal;
  /** Only for an operation that `needsTree`. */
  tree: TreeLink;
}

export interface OperationSpec<Shape extends z.core.$ZodShape> {
  name: string;
  description: string;
  input: Shape;
  needsTree?: boolean;
  run(input: z.output<z.ZodMiniObject<Shape>>, call: OperationCall): Promise<unknown>;
}

function failureCode(error: unknown): string {
  if (error instanceof OperationError || error instanceof PathError) return error.code;
  return error instanceof EnvLimitError ? "limit" : error instanceof NetworkRefusal ? "refused" : "failed";
}

/** The calls of one adapter or mount, so that closing can stop them and wait for them. */
export class OperationScope {
  private readonly closing = new AbortController();
  private readonly underWay = new Set<Promise<unknown>>();

  async track<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const call = withSignals([this.closing.signal, signal], (controller) => work(controller.signal));
    this.underWay.add(call);
    try {
      return await call;
    } catch (error) {
      this.closing.signal.throwIfAborted();
      throw signal?.aborted ? new OperationError("cancelled", "it was cancelled.") : error;
    } finally {
      this.underWay.delete(call);
    }
  }

  /** Refuses new calls, and aborts those under way. Resolves when they have ended. */
  async close(): Promise<void> {
    this.closing.abort(new OperationError("closed", "this run has ended, and its resources are released."));
    await Promise.allSettled(this.underWay);
  }
}

/** An operation that checks its input and never throws. */
export function linkedOperation<Shape extends z.core.$ZodShape>(
  scope: OperationScope,
  spec: OperationSpec<Shape>,
): LinkedOperation {
  const { name, description, needsTree } = spec;
  const verb = { name, input: z.strictObject(spec.input) } as unknown as Verb;
  function checked(given: unknown): z.output<z.ZodMiniObject<Shape>> {
    try {
      return parseInput(verb, given) as z.output<z.ZodMiniObject<Shape>>;
    } catch (error) {
      throw new OperationError("invalid_input", messageOf(error));
    }
  }
  return {
    ...{ name, description, needsTree },
    inputSchema: schemaOf(verb) as Record<string, unknown>,
    async execute(given, { signal, tree } = {}) {
      try {
        if (needsTree && !tree) throw new OperationError("unavailable", `${name} needs a mount that was given env.`);
        const input = checked(given);
        const data = await scope.track(signal, (each) => spec.run(input, { signal: each, tree: tree as TreeLink }));
        return data instanceof Pictured ? data.result : { status: "success", data };
      } catch (error) {
        return { status: "error", error: { code: failureCode(error), message: messageOf(error) } };
      }
    },
  };
}

/** The data of a result, or its error thrown. */
export function dataOf({ status, data, error }: OperationResult): unknown {
  if (status === "success") return data;
  const doubt = error?.outcome === "unknown" ? " It may have taken effect: check before you try it again." : "";
  throw new OperationError(error?.code ?? "failed", (error?.message ?? "the operation failed.") + doubt);
}

/** The names of an operation's inputs, or of the inputs inside one of them. */
export function inputsOf({ inputSchema }: Operation, inside?: string): string[] {
  type Schema = { properties?: Record<string, Schema> } | undefined;
  const top = inputSchema as Schema;
  return Object.keys((inside ? top?.properties?.[inside] : top)?.properties ?? {});
}
