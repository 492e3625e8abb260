import type { Adapter } from "./types.js";

const MODULE_NAME = /^[a-z][a-z0-9_-]*$/;
const BUILT_IN_NAMES = ["fs", "std", "assert"];

/**
 * Makes a module that scripts import as `env:<name>`.
 *
 * @example
 * const words = defineAdapter({
 *   name: "words",
 *   description: "Counts words in text files",
 *   types: "export function count(path: string): Promise<number>;",
 *   create: (fs) => ({ count: async (path: string) => (await fs.readFile(path)).split(/\s+/).length }),
 * });
 */
export function defineAdapter(adapter: Adapter): Adapter {
  const name: unknown = adapter?.name;
  if (typeof name !== "string" || !MODULE_NAME.test(name)) {
    const hint = typeof adapter === "function" ? " Call the factory: documents(), not documents." : "";
    throw new TypeError(`a module's name must match ${MODULE_NAME}, got ${JSON.stringify(name)}.${hint}`);
  }
  if (BUILT_IN_NAMES.includes(name)) throw new TypeError(`env:${name} is built in; give the module another name`);
  if (typeof adapter === "function") throw new TypeError(`call the factory: ${name}(), not ${name}`);
  if (typeof adapter.create !== "function") throw new TypeError(`module "${name}" needs a create(fs, ctx) function`);
  for (const field of ["description", "types"] as const) {
    if (typeof adapter[field] !== "string") throw new TypeError(`module "${name}" needs ${field}, as a string`);
  }
  return adapter;
}
