import { Console } from "node:console";
import { inspect } from "node:util";
import type { OutputStream } from "../types.js";

/** A custom inspector would be handed this realm's objects. The depth is above Node's, to save the model a second run. */
const INSPECT_OPTIONS = { customInspect: false, colors: false, depth: 4 };

export function inspectValue(value: unknown): string {
  return inspect(value, INSPECT_OPTIONS);
}

/** Node's own console, so that formatting, groups, counters and tables are exactly Node's. */
export function createConsole(
  print: (stream: OutputStream, text: string) => void,
): (method: string, args: unknown[]) => void {
  const sink = (stream: OutputStream): NodeJS.WritableStream =>
    ({ write: (text: string): void => print(stream, text) }) as unknown as NodeJS.WritableStream;
  const console = new Console({
    stdout: sink("stdout"),
    stderr: sink("stderr"),
    ignoreErrors: false,
    inspectOptions: INSPECT_OPTIONS,
  });
  return (method, args) => {
    if (method !== "dir") Reflect.apply(console[method as "log"], console, args);
    else {
      const { depth = INSPECT_OPTIONS.depth, maxArrayLength = 100 } = Object(args[1]);
      const limit = (given: unknown): number => (given === null ? Number.POSITIVE_INFINITY : Number(given));
      console.dir(args[0], { depth: limit(depth), maxArrayLength: limit(maxArrayLength) });
    }
  };
}
