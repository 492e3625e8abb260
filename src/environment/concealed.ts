import type { RunOutcome } from "../runtime/types.js";

export const HIDDEN = "[secret]";
/** Anything shorter turns up in any text by chance. */
export const MIN_CONCEALED_LENGTH = 4;
/** Each costs a pass over the run's output, on the host's thread. */
const MAX_VALUES = 100;

/** The secrets that one run handed to a module, and which its reply and its records must not repeat. */
export class Concealed {
  private readonly values = new Set<string>();
  private spellings: string[] = [];

  add(value: string): void {
    if (value.length < MIN_CONCEALED_LENGTH || this.values.has(value)) return;
    if (this.values.size === MAX_VALUES) throw new RangeError(`one run can hand over at most ${MAX_VALUES} secrets.`);
    this.values.add(value);
    const spellings = new Set([...this.spellings, value, JSON.stringify(value).slice(1, -1)]);
    this.spellings = [...spellings].sort((a, b) => b.length - a.length);
  }

  inText(text: string): string {
    return this.spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  }

  inValue<Value>(value: Value): Value {
    return this.values.size === 0 ? value : JSON.parse(this.inJson(JSON.stringify(value)));
  }

  inOutcome(outcome: RunOutcome): RunOutcome {
    if (this.values.size === 0) return outcome;
    if (!outcome.ok) return { ...outcome, error: this.inText(outcome.error) };
    return { ...outcome, json: outcome.json && this.inJson(outcome.json) };
  }

  /** String by string, so that what is left is still JSON. */
  private inJson(json: string): string {
    const hide = (_key: string, value: unknown): unknown => (typeof value === "string" ? this.inText(value) : value);
    return JSON.stringify(JSON.parse(json), hide);
  }
}
