import type { InspectOptions } from "node:util";

type Inspector = Pick<typeof import("node:util"), "inspect" | "formatWithOptions">;

/** Deeper than Node's 2, because `[Object]` costs the model another run. */
const OPTIONS: InspectOptions = { depth: 4 };

let inspector: () => Inspector;

/** Formatting is Node's own code, run inside the context so that the worker never touches a script's objects. */
export function inspectWith(requireBundle: (name: string) => unknown): void {
  inspector = () => requireBundle("workbench-inspect") as Inspector;
}

export function inspect(value: unknown, options?: InspectOptions): string {
  return inspector().inspect(value, { ...OPTIONS, ...options, colors: false });
}

/** As `util.format`. Most calls print only text and numbers, and those don't load the bundle. */
export function format(args: unknown[]): string {
  const hasPlaceholders = args.length > 1 && typeof args[0] === "string" && args[0].includes("%");
  const simple = (value: unknown): boolean =>
    typeof value === "string" || typeof value === "boolean" || (typeof value === "number" && !Object.is(value, -0));
  return !hasPlaceholders && args.every(simple) ? args.join(" ") : inspector().formatWithOptions(OPTIONS, ...args);
}
