import { type SecretRef, type SecretStore, secretName } from "../calls/secrets.js";

/**
 * A store that lasts as long as the process.
 *
 * @example
 * const store = createMemorySecretStore({ "crm/token": process.env.CRM_TOKEN });
 */
export function createMemorySecretStore(initial: Readonly<Record<string, string>> = {}): SecretStore {
  const values = new Map<string, string>();
  const set = (name: string, value: unknown): void => {
    secretName(name);
    if (typeof value !== "string") throw new TypeError(`the secret "${name}" must be a string, got ${typeof value}`);
    values.set(name, value);
  };
  for (const [name, value] of Object.entries(initial)) set(name, value);
  return {
    get: async (name) => values.get(name) ?? null,
    set: async (name, value) => set(name, value),
    delete: async (name) => values.delete(name),
    list: async () => [...values.keys()].sort(),
  };
}

/**
 * Names a secret for a credential's header.
 *
 * @example
 * const headers = { Authorization: { ref: secretRef("crm/token"), prefix: "Bearer " } };
 */
export function secretRef(name: string): SecretRef {
  return { kind: "env:secret", name: secretName(name) };
}
