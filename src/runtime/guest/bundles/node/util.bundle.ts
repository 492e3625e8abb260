const util = require("util/util.js");
const inspection = (): typeof import("node:util") => require("workbench-inspect");
const comparisons = (): { isDeepStrictEqual: unknown } => require("assert/build/internal/util/comparisons.js");

// Libraries mostly want `inherits`, so the larger parts wait until they are used.
const inspect = (...args: unknown[]): string => Reflect.apply(inspection().inspect, undefined, args);

export default {
  ...util,
  inspect: Object.assign(inspect, { custom: Symbol.for("nodejs.util.inspect.custom") }),
  format: (...args: unknown[]): string => inspection().format(...args),
  isDeepStrictEqual: (a: unknown, b: unknown): boolean => (comparisons().isDeepStrictEqual as typeof Object.is)(a, b),
  TextDecoder,
  TextEncoder,
};
