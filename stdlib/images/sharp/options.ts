import { didYouMean, shown } from "../../../src/support/arguments.js";
import { type Chain, INPUT_OPTIONS, isPlainObject, METHOD_OPTIONS, METHODS, NESTED_OPTIONS } from "./chain.js";

/** Far more than a pipeline has use for, since sharp keeps only the last of most operations. */
const MAX_STEPS = 10_000;

function checkOptions(place: string, value: unknown, known: string): void {
  if (Array.isArray(value)) for (const item of value) if (isPlainObject(item)) checkOptions(place, item, known);
  if (!isPlainObject(value)) return;
  const names = [...new Set(known.split(" "))];
  for (const [key, option] of Object.entries(value)) {
    if (!names.includes(key)) {
      throw new TypeError(
        `${place} has no option ${shown(key)}.${didYouMean(key, names)} It takes: ${names.join(", ")}.`,
      );
    }
    const nested = key === "input" ? INPUT_OPTIONS : NESTED_OPTIONS[key];
    if (nested) checkOptions(`${place}'s ${key}`, option, nested);
  }
}

/** Refuses a method that isn't carried across, and an option that sharp would silently ignore. It checks the values itself. */
export function checkChain({ input, steps }: Chain): void {
  if (steps.length > MAX_STEPS)
    throw new RangeError(`a sharp chain has at most ${MAX_STEPS} steps, got ${steps.length}.`);
  for (const argument of input) checkOptions("sharp()", argument, INPUT_OPTIONS);
  for (const [method, args] of steps) {
    if (!METHODS.includes(method)) throw new TypeError(`sharp has no method ${shown(method)} here.`);
    const known = METHOD_OPTIONS[method];
    // The first argument of `toFormat` may be one of `sharp.format`'s objects.
    if (known)
      for (const argument of args.slice(method === "toFormat" ? 1 : 0)) checkOptions(`${method}()`, argument, known);
  }
}
