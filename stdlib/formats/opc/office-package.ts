import { posix } from "node:path";
import { decodeText } from "../../../src/support/text.js";
import { damaged, passwordNeeded, reasonOf } from "../damage.js";
import { children, parseXml, type XmlElement } from "../xml/tree.js";
import { asBuffer, compress, expand, isZip, writeZip, type ZipEntry, zipEntries } from "../zip/zip.js";
import { ooxmlKind } from "./kind.js";

export interface Relationship {
  id: string;
  /** The last word of its type, which strict and transitional files share: `worksheet`, `slide`, `image`. */
  type: string;
  /** A part's name, or the URL if it is external. */
  target: string;
  external: boolean;
}

/** New contents by part name. `null` removes a part. */
export type PartChanges = Readonly<Record<string, string | Uint8Array | null>>;

const MIB = 1024 * 1024;
/** A 32 MB workbook, the default limit on a file, expands to about 300 MB. A higher limit raises this in step. */
const [USUAL_FILE_BYTES, MAX_EXPANDED_BYTES] = [32 * MIB, 400 * MIB];
/** Small enough to stay in the processor's cache, and for its text to be an ordinary object on the heap. */
const PIECE_BYTES = 48 * 1024;
const MAX_PARTS = 20_000;

/** Part names ignore case and percent-encoding. */
function keyOf(name: string): string {
  return name.replace(/^\/|%20/g, (found) => (found === "/" ? "" : " ")).toLowerCase();
}

/** The name of the part that holds a part's relationships. The package's own are those of `""`. */
export function relationshipsPart(part: string): string {
  return posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
}

/** An Office file's parts. Names have no leading slash. Every error names the file and the cause. */
export class OfficePackage {
  readonly path: string;
  private readonly entries = new Map<string, ZipEntry>();
  private readonly related = new Map<string, Relationship[]>();

  /** `path` is only for messages. Give the tree's `maxFileBytes` to let a host that raises it open larger files. */
  constructor(bytes: Uint8Array, path: string, maxFileBytes?: number) {
    this.path = path;
    if (ooxmlKind(bytes) === "encrypted") throw passwordNeeded(path);
    if (!isZip(bytes)) throw damaged(path, bytes.length === 0 ? "it is empty" : "it is not a zip package");
    let expanded = 0;
    try {
      for (const entry of zipEntries(bytes)) {
        if (!entry.name.endsWith("/")) this.entries.set(keyOf(entry.name), entry);
        expanded += entry.size;
        if (this.entries.size > MAX_PARTS) break;
      }
    } catch (cause) {
      throw damaged(path, cause);
    }
    const most = MAX_EXPANDED_BYTES * Math.max(1, (maxFileBytes ?? 0) / USUAL_FILE_BYTES);
    if (expanded > most || this.entries.size > MAX_PARTS) {
      const size = `${Math.floor(most / MIB)} MB${maxFileBytes ? " (it follows limits.maxFileBytes)" : ""}`;
      const limit = expanded > most ? size : `${MAX_PARTS} parts`;
      throw new Error(`${path} is too large: it expands to more than ${limit}. Ask for it in smaller pieces.`);
    }
    if ([...this.entries.values()].some((entry) => entry.encrypted)) throw passwordNeeded(path);
  }

  get names(): string[] {
    return Array.from(this.entries.values(), (entry) => entry.name);
  }

  /** The workbook, document or presentation part. */
  get mainPart(): string {
    const main = this.relationships("").find(({ type }) => type === "officeDocument");
    if (!main) throw damaged(this.path, "it has no main part");
    return main.target;
  }

  has(name: string): boolean {
    return this.entries.has(keyOf(name));
  }

  bytes(name: string): Uint8Array {
    const entry = this.entries.get(keyOf(name));
    if (!entry) throw damaged(this.path, `its part ${name} is missing`);
    try {
      return expand(entry);
    } catch (cause) {
      throw damaged(this.path, `in its part ${name}, ${reasonOf(cause)}`);
    }
  }

  text(name: string): string {
    return this.decoded(name, this.bytes(name));
  }

  /** A part that may be too large for one string, as text and bytes, in pieces that are cut after this closing tag. */
  *pieces(name: string, closingTag: string): Generator<[text: string, bytes: Uint8Array]> {
    const whole = asBuffer(this.bytes(name));
    // In UTF-16, or in a comment or CDATA, the tag's bytes are no tag.
    let canCut = (whole[0] as number) < 0xfe;
    for (let start = 0; start < whole.length; ) {
      const cut = canCut ? whole.indexOf(closingTag, start + PIECE_BYTES) : -1;
      const bytes = whole.subarray(start, cut === -1 ? whole.length : cut + closingTag.length);
      const text = this.decoded(name, bytes);
      canCut = !(text.includes("!") && text.includes("<!"));
      if (cut !== -1 && !canCut) continue;
      yield [text, bytes];
      start += bytes.length;
    }
  }

  private decoded(name: string, bytes: Uint8Array): string {
    try {
      return decodeText(bytes);
    } catch {
      if (bytes.length <= MAX_EXPANDED_BYTES) throw damaged(this.path, `its part ${name} is not text`);
      throw new Error(`${this.path} is too large: its part ${name} can't be held whole. Ask for it in smaller pieces.`);
    }
  }

  /** Offsets in the tree refer to `text(name)`. */
  xml(name: string): XmlElement {
    const text = this.text(name);
    return this.reading(name, () => parseXml(text));
  }

  /** Runs `read`, and reports what it throws as damage to that part, unless that already names the file. */
  reading<Result>(name: string, read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      if ((cause as Error).message.startsWith(`${this.path} is `)) throw cause;
      throw damaged(this.path, new Error(`in its part ${name}, ${(cause as Error).message}`, { cause }));
    }
  }

  /** A part's relationships, with their targets resolved. The package's own are those of `""`. */
  relationships(part: string): Relationship[] {
    if (!this.related.has(part)) this.related.set(part, this.readRelationships(part));
    return [...(this.related.get(part) as Relationship[])];
  }

  private readRelationships(part: string): Relationship[] {
    const name = relationshipsPart(part);
    if (!this.has(name)) return [];
    return children(this.xml(name), "Relationship").map(({ attributes }) => {
      const { Id: id = "", Type = "", Target = "", TargetMode } = attributes;
      const external = TargetMode === "External";
      const resolved = posix.resolve("/", posix.dirname(part), Target.replaceAll("\\", "/")).slice(1);
      const target = external ? Target : (this.entries.get(keyOf(resolved))?.name ?? resolved);
      return { id, type: Type.slice(Type.lastIndexOf("/") + 1), target, external };
    });
  }

  /** The file with some parts changed, added or removed. The others keep their stored bytes and their order. */
  save(changes: PartChanges): Uint8Array {
    const entries = new Map(this.entries);
    for (const [name, content] of Object.entries(changes)) {
      if (content === null) entries.delete(keyOf(name));
      else entries.set(keyOf(name), compress(entries.get(keyOf(name))?.name ?? name, declaredUtf8(content)));
    }
    return writeZip([...entries.values()]);
  }
}

/** Text is always saved as UTF-8, whatever the part was read from. */
function declaredUtf8(content: string | Uint8Array): string | Uint8Array {
  return typeof content === "string" ? content.replace(/^(<\?xml[^>]*encoding=["'])utf-16/i, "$1UTF-8") : content;
}

/** A new package, from its parts by name. */
export function writePackage(parts: Readonly<Record<string, string | Uint8Array>>): Uint8Array {
  return writeZip(Object.entries(parts).map(([name, content]) => compress(name, content)));
}
