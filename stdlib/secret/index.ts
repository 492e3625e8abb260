import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import { assertKeys, listOf } from "../../src/support/options.js";
import { askStore, checkStore, isSecretName, type SecretStore, secretName } from "../calls/secrets.js";
import types from "./api.d.ts?raw";
import docs from "./README.md?raw";
import revealTypes from "./reveal.d.ts?raw";
import { createMemorySecretStore, secretRef } from "./store.js";
import writeTypes from "./write.d.ts?raw";

export type { SecretRef, SecretStore } from "../calls/secrets.js";
export { createMemorySecretStore, secretRef } from "./store.js";

export interface SecretOptions {
  /** By default each environment has an empty one, in memory. */
  store?: SecretStore | undefined;
  /** The only names that scripts can see or use. */
  names?: readonly string[] | undefined;
  /** Adds `get`. A script can then put a value anywhere. */
  allowReveal?: boolean | undefined;
  /** Adds `set` and `remove`. */
  allowWrite?: boolean | undefined;
}

/** Several times a private key with its certificate chain. */
const MAX_VALUE_CHARACTERS = 65_536;

/**
 * `env:secret`: the names of the host's secrets, and their values only if the host allows it.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [secret({ store, names: ["crm/token"] })] });
 */
export function secret(options: SecretOptions = {}): Adapter {
  assertKeys("secret", options, ["store", "names", "allowReveal", "allowWrite"]);
  checkStore("secret: store", options.store);
  const { store } = options;
  const names = options.names === undefined ? undefined : listOf("secret: names", options.names).map(secretName);
  const [reveal, write] = [options.allowReveal === true, options.allowWrite === true];
  return defineAdapter({
    name: "secret",
    description: `Lists${write ? " and stores" : ""} the application's secrets${reveal ? ", and reads them" : " by name"}`,
    types: types + (reveal ? revealTypes : "") + (write ? writeTypes.replace('import("./api.js").', "") : ""),
    docs,
    create(_fs, ctx) {
      const { get, set, remove, ...always } = bindings(store ?? createMemorySecretStore(), { names, reveal }, ctx);
      return { ...always, ...(reveal && { get }), ...(write && { set, remove }) };
    },
  });
}

function bindings(
  store: SecretStore,
  { names, reveal }: { names: string[] | undefined; reveal: boolean },
  ctx: AdapterContext,
): typeof import("./api.js") & typeof import("./reveal.js") & typeof import("./write.js") {
  const isGranted = (name: string): boolean => names?.includes(name) ?? true;
  function granted(name: unknown): string {
    if (isGranted(secretName(name))) return name as string;
    throw new Error(`that name is not one that you may use. They are: ${names?.join(", ") || "none"}.`);
  }
  const read = async (name: string): Promise<string | null> =>
    (await askStore(`read "${name}"`, () => store.get(name))) ?? null;
  const has = async (name: string): Promise<boolean> => isGranted(secretName(name)) && (await read(name)) !== null;
  return {
    list: async () => (await askStore("list", () => store.list())).filter(isSecretName).filter(isGranted).sort(),
    has,
    async ref(name) {
      if (await has(granted(name))) return secretRef(name);
      throw new Error(`there is no secret "${name}". list() gives the names.`);
    },
    get: async (name) => read(granted(name)),
    async set(name, value) {
      if (typeof value !== "string") throw new TypeError(`the value must be a string, got ${typeof value}.`);
      // Before anything can fail, since the value may be in the run's arguments, which are logged.
      if (!reveal) ctx.conceal(value);
      granted(name);
      if (value.length > MAX_VALUE_CHARACTERS) {
        throw new RangeError(`a secret holds at most ${MAX_VALUE_CHARACTERS} characters, got ${value.length}.`);
      }
      await askStore(`save "${name}"`, () => store.set(name, value));
      return secretRef(name);
    },
    async remove(name) {
      granted(name);
      return (await askStore(`remove "${name}"`, () => store.delete(name))) === true;
    },
  };
}
