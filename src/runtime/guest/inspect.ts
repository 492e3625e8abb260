import type { InspectOptions } from "node:util";

type Inspector = Pick<typeof import("node:util"), "inspect" | "format">;

export const INSPECT_BUNDLE = "workbench-inspect";
/** That bundle takes copies of these as it loads, and never uses them. */
const EXPECTED_GLOBALS = ["WeakRef", "FinalizationRegistry", "Atomics"];

let inspector: () => Inspector;

/** Formatting is Node's own code, run inside the context so that the worker never touches a script's objects. */
export function inspectWith(requireBundle: (name: string) => unknown): void {
  inspector = () => requireBundle(INSPECT_BUNDLE) as Inspector;
}

/** Lends the bundle empty stand-ins for the globals that the context has had removed. */
export function withStandIns(load: () => void): void {
  const missing = EXPECTED_GLOBALS.filter((name) => !(name in globalThis));
  for (const name of missing) Reflect.set(globalThis, name, class {});
  try {
    load();
  } finally {
    for (const name of missing) Reflect.deleteProperty(globalThis, name);
  }
}

export function inspect(value: unknown, options?: InspectOptions): string {
  return inspector().inspect(value, { ...options, colors: false });
}

/** As `util.format`. Most calls print only text and numbers, and those don't load the bundle. */
export function format(args: unknown[]): string {
  const hasPlaceholders = args.length > 1 && typeof args[0] === "string" && args[0].includes("%");
  const simple = (value: unknown): boolean =>
    typeof value === "string" || typeof value === "boolean" || (typeof value === "number" && !Object.is(value, -0));
  return !hasPlaceholders && args.every(simple) ? args.join(" ") : inspector().format(...args);
}
