import { framesOf } from "./outcome.js";
import { port } from "./port.js";

const METHODS =
  "log info debug warn error dir dirxml table assert count countReset group groupCollapsed groupEnd time timeLog timeEnd";
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** The worker formats with Node's own console, which must not call into the script, so that much is done here. */
function selfDescribed(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { [INSPECT]: describe, [Symbol.toStringTag]: tag } = value as Record<symbol, unknown>;
  if (tag === "URL" || tag === "URLSearchParams") return `${tag} { '${value}' }`;
  if (typeof describe !== "function") return value;
  const inspect = (inner: unknown): string => port("inspect", inner);
  return describe.call(value, 2, { depth: 2, stylize: (text: string): string => text }, inspect);
}

/** Fills in the context's own `console`, whose other methods do nothing. */
export function installConsole(): void {
  const methods = console as unknown as Record<string, (...args: unknown[]) => void>;
  for (const method of METHODS.split(" ")) {
    methods[method] = (...args) => port("console", method, args.map(selfDescribed));
  }
  methods.trace = (...args) => {
    port("console", "error", ["Trace:", ...args]);
    port("console", "error", [framesOf(new Error()).join("\n")]);
  };
}
