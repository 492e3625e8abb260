// import * as assert from "env:assert";
// A failed check throws an error named AssertionFailed. `run_tests` runs each *.test.js under /scripts.

/** By `Object.is`. */
export function equal(actual: unknown, expected: unknown, message?: string): void;
export function notEqual(actual: unknown, unexpected: unknown, message?: string): void;
/** By content, and names the first place that differs. */
export function deepEqual(actual: unknown, expected: unknown, message?: string): void;
export function ok(value: unknown, message?: string): void;
/** A string pattern is a substring. */
export function match(value: string, pattern: RegExp | string, message?: string): void;
/** `pattern` is tested against the error's message. */
export function throws(fn: () => unknown, pattern?: RegExp | string, message?: string): void;
/** Must be awaited. */
export function rejects(
  fn: (() => unknown) | Promise<unknown>,
  pattern?: RegExp | string,
  message?: string,
): Promise<void>;
export function fail(message?: string): never;
