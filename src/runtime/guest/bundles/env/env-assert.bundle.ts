import { messageOf } from "../../../../support/errors.js";
import { host } from "../host.js";
import { wrongType } from "../values.js";
import type * as Api from "./assert-api.js";

type Pattern = RegExp | string;

class AssertionFailed extends Error {
  override name = "AssertionFailed";
}

function shown(value: unknown): string {
  const options = { depth: 2, maxArrayLength: 10, maxStringLength: 200, breakLength: Number.POSITIVE_INFINITY };
  return value instanceof Promise
    ? "a Promise (is an `await` missing?)"
    : require("workbench-inspect").inspect(value, options);
}

function failure(detail: string, message?: string): AssertionFailed {
  return new AssertionFailed(message ? `${message}: ${detail}` : detail);
}

function matches(text: string, pattern: Pattern): boolean {
  if (typeof pattern === "string") return text.includes(pattern);
  if (pattern instanceof RegExp) return text.search(pattern) !== -1;
  throw wrongType("the pattern", "a regular expression or a substring", pattern);
}

/** What makes up an object's content, in a form whose keys can be compared one by one. */
function contentOf(value: object): object {
  if (value instanceof Date || value instanceof RegExp || value instanceof Error) return [String(value.valueOf())];
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!(value instanceof Map || value instanceof Set)) return value;
  const labelled = Array.from(value, (entry): [string, unknown] => [shown(entry), entry]);
  return labelled.sort(([a], [b]) => a.localeCompare(b)).map(([, entry]) => entry);
}

/** The first place where two values differ. Prototypes don't count, so `Object.groupBy` equals a literal. */
function difference(actual: unknown, expected: unknown, at: string, open: Map<unknown, unknown>): string | undefined {
  if (Object.is(actual, expected) || (open.has(actual) && open.get(actual) === expected)) return undefined;
  const mismatch = (): string => `${at && `at ${at}, `}expected ${shown(expected)}, got ${shown(actual)}`;
  if (typeof actual !== "object" || typeof expected !== "object" || !actual || !expected) return mismatch();
  const kindOf = (value: object): string => Object.prototype.toString.call(value);
  if (kindOf(actual) !== kindOf(expected) || actual instanceof Promise) return mismatch();
  const [got, wanted] = [contentOf(actual), contentOf(expected)];
  open.set(actual, expected);
  for (const key of new Set([...Object.keys(wanted), ...Object.keys(got)])) {
    if (key in got !== key in wanted) return mismatch();
    const found = difference(
      Reflect.get(got, key),
      Reflect.get(wanted, key),
      /^\d+$/.test(key) ? `${at}[${key}]` : `${at}.${key}`,
      open,
    );
    if (found) return got === actual ? found : mismatch();
  }
  return undefined;
}

function checkError(error: unknown, pattern?: Pattern, message?: string): void {
  if (pattern === undefined || matches(messageOf(error), pattern)) return;
  throw failure(`expected an error matching ${shown(pattern)}, got ${shown(messageOf(error))}`, message);
}

async function rejects(run: (() => unknown) | Promise<unknown>, pattern?: Pattern, message?: string): Promise<void> {
  try {
    await (typeof run === "function" ? run() : run);
  } catch (error) {
    return checkError(error, pattern, message);
  }
  throw failure("expected a rejection, but it succeeded", message);
}

export default {
  equal(actual, expected, message): void {
    const advice = typeof expected === "object" && expected ? " (deepEqual compares content)" : "";
    if (!Object.is(actual, expected))
      throw failure(`expected ${shown(expected)}, got ${shown(actual)}${advice}`, message);
  },
  notEqual(actual, unexpected, message): void {
    if (Object.is(actual, unexpected)) throw failure(`expected anything but ${shown(unexpected)}`, message);
  },
  deepEqual(actual, expected, message): void {
    const found = difference(actual, expected, "", new Map());
    if (found) throw failure(found, message);
  },
  ok(value, message): void {
    if (!value || value instanceof Promise) throw failure(`expected a truthy value, got ${shown(value)}`, message);
  },
  match(value, pattern, message): void {
    if (typeof value === "string" && matches(value, pattern)) return;
    throw failure(`expected text matching ${shown(pattern)}, got ${shown(value)}`, message);
  },
  throws(run, pattern, message): void {
    if (typeof run !== "function") throw wrongType("the first argument", "a function", run);
    let result: unknown;
    try {
      result = run();
    } catch (error) {
      checkError(error, pattern, message);
      return;
    }
    if (!(result instanceof Promise)) throw failure("expected an error, but none was thrown", message);
    result.catch(() => {});
    throw failure("the function is async: use `await assert.rejects(...)`", message);
  },
  rejects: (...args) => host.guard(rejects(...args), "rejects(…)"),
  fail(message = "failed"): never {
    throw failure(message);
  },
} satisfies typeof Api;
