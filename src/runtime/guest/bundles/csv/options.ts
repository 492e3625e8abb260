import { wrongType } from "../values.js";

/** Refuses an option that would otherwise be ignored, such as another library's `columns` or `separator`. */
export function checkOptions(call: string, options: object, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) throw wrongType(`${call}'s options`, "an object", options);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`${call} has no option "${unknown}". Its options are: ${known.join(", ")}.`);
  const { delimiter = "," } = options as { delimiter?: unknown };
  if (typeof delimiter !== "string" || !/^[^"\r\n]+$/.test(delimiter)) {
    throw wrongType("delimiter", 'a separator such as ";" or "\\t"', delimiter);
  }
}
