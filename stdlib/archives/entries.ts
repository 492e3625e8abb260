import { WorkbenchError } from "../../src/support/errors.js";
import type { Entry } from "./api.js";

/** An entry as its format gives it. */
export interface StoredEntry extends Entry {
  encrypted?: boolean;
  /** The archive doesn't say how the name is encoded, and it isn't UTF-8. */
  legacyName?: boolean;
  /** How many entries the archive has, if it says. */
  total?: number;
  /** Its verified contents. Call it before going on to the next entry. */
  read(): Promise<Uint8Array>;
}

/** A file or, without `bytes`, an empty folder, on its way into an archive. */
export interface NewEntry {
  name: string;
  mtime: number;
  bytes?: Uint8Array;
}

export const MAX_ENTRIES = 20_000;

/** A refusal that is already worded for the model, as against a parser's error. */
export class ArchiveError extends WorkbenchError {}

/** What macOS adds to an archive. `._invoice.pdf` would otherwise be taken for a PDF. */
const FINDER_FILE = /(^|\/)(__MACOSX(\/|$)|(\._[^/]*|\.DS_Store|Icon\r)$)/;

/** As a user would type it: Windows writes backslashes, macOS splits accents off, and tar starts with `./`. */
export function typedEntryName(stored: string): string {
  const name = stored.toWellFormed().normalize().replaceAll("\\", "/");
  const segments = name.split("/").filter((segment) => segment !== "" && segment !== ".");
  return (name.startsWith("/") && segments.length > 0 ? "/" : "") + segments.join("/");
}

export function isClutter({ name, directory }: Entry): boolean {
  return (directory && name === "") || FINDER_FILE.test(name);
}

/** Why an entry can't be extracted anywhere, to follow its name. */
export function faultOf({ name, link }: Entry): string | undefined {
  if (link) return "is a link or a device, not a file";
  if (/^(\/|[a-z]:\/)|(^|\/)\.\.(\/|$)/i.test(name)) return "would land outside the target folder";
  if (name === "") return "has no name";
  return /[^ -~\u0080-\uffff]/.test(name) ? "has a control character in its name" : undefined;
}
