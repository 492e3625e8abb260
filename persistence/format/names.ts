export const WORKSPACES = "workspaces/";

/** Enough of an id to recognise it in a listing, and far below the 255 bytes that a key's segment may have. */
const SLUG_LENGTH = 80;

function crypto(): typeof import("node:crypto") {
  return process.getBuiltinModule("node:crypto");
}

export function randomHex(bytes: number): string {
  return crypto().randomBytes(bytes).toString("hex");
}

/** A name that is never used twice. `Number.parseInt` gives the number back. */
export function randomName(number: number): string {
  return `${number}-${randomHex(8)}`;
}

export function isPackName(name: unknown): name is string {
  return typeof name === "string" && /^\d{1,16}-[0-9a-f]{1,16}$/.test(name);
}

/** The first `length` hex digits of a text's SHA-256. As JSON, lone surrogates stay distinct. */
export function fingerprint(text: string, length: number): string {
  return crypto().hash("sha256", JSON.stringify(text)).slice(0, length);
}

/** A workspace's folder. The hash keeps ids apart, whatever they contain and however the store folds case. */
export function folderOf(id: string): string {
  if (typeof id !== "string" || id === "") {
    throw new TypeError(`a workspace id is a string such as "default", got ${JSON.stringify(id)}`);
  }
  const slug = id
    .slice(0, SLUG_LENGTH)
    .toLowerCase()
    .replace(/[^a-z0-9-]+/g, "_");
  return `${WORKSPACES}${slug}-${fingerprint(id, 32)}/`;
}
