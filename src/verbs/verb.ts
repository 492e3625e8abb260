import * as z from "zod/mini";
import { WorkbenchError } from "../support/errors.js";
import { normalizePath } from "../vfs/paths.js";
import type { VerbContext } from "./context.js";
import type { Budget } from "./reply/budget.js";

export interface VerbCall extends VerbContext {
  signal: AbortSignal | undefined;
  /** The Glove agent that made the call, if one did. */
  agent?: unknown;
  /** What the reply may take. */
  budget: Budget;
}

export interface Verb<Input extends z.ZodMiniObject = z.ZodMiniObject> {
  name: string;
  description: string;
  input: Input;
  /** Said after the signature when the input is wrong, for the usual misunderstanding. */
  usage?: string;
  mutates: boolean;
  /** The reply. To fail, throw: the message is what the model reads. */
  run(input: z.output<Input>, call: VerbCall): Promise<string>;
}

export function defineVerb<Input extends z.ZodMiniObject>(verb: Verb<Input>): Verb<Input> {
  return verb;
}

/** A failure with more to show than its message, such as a run's output. */
export class VerbFailure extends WorkbenchError {
  readonly detail: string;

  constructor(message: string, detail: string) {
    super(message);
    this.detail = detail;
  }
}

export const pathInput = z.pipe(z.string(), z.transform(normalizePath));

export const rootByDefault = z.prefault(pathInput, "/");

export function wholeNumber(least: number, most?: number): z.ZodMiniNumberFormat {
  return z.int().check(z.minimum(least), ...(most === undefined ? [] : [z.maximum(most)]));
}

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  return schema.check(z.describe(description));
}

export const someText = z.string().check(z.trim(), z.minLength(1));
