/** Keeps a value outside the tree. Never write the value in a script's text, which is a file like any other. */
export function set(name: string, value: string): Promise<import("./api.js").SecretRef>;
/** Whether it was there. */
export function remove(name: string): Promise<boolean>;
