import { shown } from "../../src/support/arguments.js";
import { damaged } from "../formats/damage.js";
import type { Format } from "./api.js";
import { ArchiveError, isClutter, MAX_ENTRIES, type StoredEntry, typedEntryName } from "./entries.js";
import { archiveFormatOf, notAnArchive } from "./kind.js";

const TAR_BLOCK_BYTES = 512;

/** An entry, with its place in the archive. */
export interface Listed extends Omit<StoredEntry, "read"> {
  index: number;
}

function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  if (/end of central directory|truncated|unexpected end/i.test(message)) {
    return "its end is missing, as after an interrupted upload";
  }
  if (code === "ERR_BUFFER_TOO_LARGE") return "it expands past the size that it declares";
  if (/incorrect data check|checksum|crc/i.test(message)) return "its checksum is wrong";
  return `its data is corrupt (${message.replace(/\.$/, "")})`;
}

/** An archive of any format. Every error names the file and the cause. */
export class Archive {
  readonly path: string;
  readonly format: Format;
  readonly #bytes: Uint8Array;
  readonly #encoding: string | undefined;
  /** A zip's entries, once they have been listed. A tar's can be read only as they go by. */
  #kept: StoredEntry[] | undefined;

  constructor(bytes: Uint8Array, path: string, encoding?: string) {
    const format = archiveFormatOf(bytes);
    if (!format) throw notAnArchive(bytes, path);
    this.path = path;
    this.format = format;
    this.#bytes = bytes;
    this.#encoding = encoding;
  }

  /** A plain tar has no checksum over all of it, so only the zeros that end it show that it is whole. */
  get lacksEnd(): boolean {
    return this.format === "tar" && this.#bytes.subarray(-TAR_BLOCK_BYTES).some(Boolean);
  }

  async list(): Promise<Listed[]> {
    const stored: StoredEntry[] = [];
    await this.#visit((entry) => void stored.push(entry));
    if (this.format === "zip") this.#kept = stored;
    return stored
      .map(({ read: _, ...entry }, index) => ({ ...entry, name: typedEntryName(entry.name), index }))
      .filter((entry) => !isClutter(entry));
  }

  /** Gives `take` the contents of each of these entries, in stored order. */
  async read(entries: readonly Listed[], take: (bytes: Uint8Array, entry: Listed) => void): Promise<void> {
    const wanted = new Map(entries.map((entry) => [entry.index, entry]));
    await this.#visit(async ({ read }, index) => {
      const entry = wanted.get(index);
      if (entry) take(await read().catch((error) => Promise.reject(this.#explained(error, entry))), entry);
    });
  }

  async #visit(visit: (entry: StoredEntry, index: number) => void | Promise<void>): Promise<void> {
    const entries =
      this.format === "zip"
        ? (this.#kept ?? (await import("./zip.js")).readZip(this.#bytes, this.path, this.#encoding))
        : (await import("./tar.js")).readTar(this.#bytes, this.path, this.format === "tgz");
    let index = 0;
    try {
      for await (const entry of entries) {
        if (Math.max(index + 1, entry.total ?? 0) > MAX_ENTRIES) {
          throw new ArchiveError(`${this.path} has more than ${MAX_ENTRIES} entries. Ask for it in smaller pieces.`);
        }
        await visit(entry, index++);
      }
    } catch (error) {
      throw this.#explained(error);
    }
  }

  #explained(cause: unknown, entry?: Listed): Error {
    if (cause instanceof ArchiveError) return cause;
    const { message } = damaged(entry ? `${shown(entry.name)} in ${this.path}` : this.path, reasonOf(cause));
    return new ArchiveError(message, { cause });
  }
}
