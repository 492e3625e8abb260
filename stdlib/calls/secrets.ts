/** Where a host keeps secret values. Give each user or agent a store of its own. */
export interface SecretStore {
  get(name: string): Promise<string | null>;
  set(name: string, value: string): Promise<void>;
  /** Whether it was there. */
  delete(name: string): Promise<boolean>;
  list(): Promise<string[]>;
}

/** Names a secret, and holds nothing of its value. */
export interface SecretRef {
  kind: "env:secret";
  name: string;
}

export function isSecretName(name: unknown): name is string {
  return typeof name === "string" && /^[a-zA-Z0-9][a-zA-Z0-9._/-]{0,199}$/.test(name);
}

/** What was given is not shown, since it may be a value that was put in the name's place. */
export function secretName(name: unknown): string {
  if (isSecretName(name)) return name;
  throw new TypeError(
    `a secret's name must be 1 to 200 letters, digits and . _ / - characters, starting with a letter or digit, such as "crm/token".`,
  );
}

export function checkStore(what: string, store: SecretStore | undefined): void {
  const methods = ["get", "set", "delete", "list"] as const;
  if (store === undefined || methods.every((method) => typeof store?.[method] === "function")) return;
  throw new TypeError(`${what} must have get, set, delete and list, as createMemorySecretStore({ name: value }) has`);
}

/** Calls a store. Its own error is dropped, since it may quote a value. */
export async function askStore<Result>(action: string, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch {
    throw new Error(`the application's secret store failed to ${action}. Try once more, then tell the user.`);
  }
}
