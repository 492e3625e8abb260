import { inspect } from "./inspect.js";
import { port } from "./port.js";

const MAX_MESSAGE_LENGTH = 8000;
const MAX_CAUSES = 3;
const WHY_NAN = "A calculation met text, or a column or property that is not there.";
const { stringify } = JSON;

/** The lines of a stack trace. The worker has already left out all but the script's own. */
export function framesOf(error: object): string[] {
  const lines = String((error as Error).stack).split("\n");
  return lines.slice(lines.findLastIndex((line) => !line.startsWith("    at ")) + 1);
}

/** Ends the run with anything that the script threw. */
export function failRun(thrown: unknown, preface = ""): void {
  let text = "the script threw something that can't be shown";
  try {
    text = explain(thrown, MAX_CAUSES);
  } catch {}
  port("fail", preface + text);
}

function explain(thrown: unknown, causes: number): string {
  if (typeof thrown === "string") return clipped(thrown);
  if (!(thrown instanceof Error)) return clipped(`the script threw ${inspect(thrown)}`);
  const { name, message } = thrown;
  const lines = [clipped(name === "Error" && message ? `${message}` : `${name}: ${message}`), ...framesOf(thrown)];
  const cause = thrown.cause ?? (thrown instanceof AggregateError ? thrown.errors[0] : undefined);
  if (cause !== undefined && causes > 0) lines.push(`caused by: ${explain(cause, causes - 1)}`);
  return lines.join("\n");
}

function clipped(text: string): string {
  if (text.length <= MAX_MESSAGE_LENGTH) return text;
  return `${text.slice(0, MAX_MESSAGE_LENGTH)}… (${text.length - MAX_MESSAGE_LENGTH} more characters)`;
}

/** The script's result as JSON, keeping what `JSON.stringify` would refuse or turn into `{}`. */
export function resultJson(result: unknown): string | undefined {
  try {
    let nanAt: string | undefined;
    const json = stringify(result, (key, value) => {
      if (Number.isNaN(value)) nanAt ??= key && ` at ${stringify(key.slice(0, 80))}`;
      return jsonable(value);
    });
    if (nanAt !== undefined) port("print", "stderr", `The result has NaN${nanAt}, shown as null. ${WHY_NAN}\n`);
    return json;
  } catch (error) {
    if (error instanceof Error) error.message = `the script's result can't be turned into JSON: ${error.message}`;
    throw error;
  }
}

function jsonable(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Map) {
    const keyedByText = [...value.keys()].every((key) => typeof key !== "object" || key === null);
    return keyedByText ? Object.fromEntries(value) : [...value];
  }
  if (value instanceof Set || (ArrayBuffer.isView(value) && "length" in value)) return [...(value as Set<unknown>)];
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  return value instanceof RegExp ? String(value) : value;
}
