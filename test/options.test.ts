import { expect, test } from "vitest";
import { MAX_TIMER_MS, settleLimits } from "../src/support/options.js";

const settle = (options) =>
  settleLimits("make", options, {
    limits: { size: 2, waitMs: 100, scale: 3 },
    mayBeZero: ["waitMs"],
    fractional: ["scale"],
    types: { path: "string" },
    others: ["rules"],
  });

test.each([
  [{ size: undefined, waitMs: null, stray: undefined, path: "a", rules: 7 }, {}],
  [
    { size: 4.9, waitMs: 0, scale: 0.5 },
    { size: 4, waitMs: 0, scale: 0.5 },
  ],
  [
    { size: Infinity, waitMs: 2 ** 31 },
    { size: Number.MAX_SAFE_INTEGER, waitMs: MAX_TIMER_MS },
  ],
])("settles %o", (options, changed) => {
  expect(settle(options)).toEqual({ size: 2, waitMs: 100, scale: 3, ...changed });
});

test.each([
  ["big", 'make takes { rules, path, size, waitMs, scale }, got "big"'],
  [{ sise: 1 }, 'make has no option "sise". It takes rules, path, size, waitMs, scale.'],
  [{ size: 0.5 }, "make: size must be a number of at least 1, got 0.5"],
  [{ size: "2" }, 'make: size must be a number of at least 1, got "2"'],
  [{ size: 2n }, "make: size must be a number of at least 1, got 2"],
  [{ waitMs: Number.NaN }, "make: waitMs must be a number of at least 0, got NaN"],
  [{ scale: Infinity }, "make: scale must be a number above 0, got Infinity"],
  [{ path: 1 }, "make: path must be a string, got 1"],
])("refuses %o", (options, message) => {
  expect(() => settle(options)).toThrow(new TypeError(message));
});
