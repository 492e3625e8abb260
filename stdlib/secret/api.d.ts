/** Names a secret, and holds nothing of its value. */
export interface SecretRef {
  kind: "env:secret";
  name: string;
}
/** The names that you may use, sorted. */
export function list(): Promise<string[]>;
export function has(name: string): Promise<boolean>;
/** Throws if there is no such secret. */
export function ref(name: string): Promise<SecretRef>;
