import { asBuffer } from "../../../src/support/bytes.js";
import { damaged } from "../damage.js";
import { XmlElement } from "../xml/element.js";
import { parseXml } from "../xml/parse.js";
import { hasUnparsedText } from "../xml/scanner.js";
import { writeXml } from "../xml/write.js";
import { entryBytes, entryText } from "../zip/document.js";
import { compress, type ZipEntry } from "../zip/zip.js";

/** What a part can be given to hold. */
export type PartData = XmlElement | string | Uint8Array;

/** Small enough to stay in the processor's cache, and for its text to be an ordinary object on the heap. */
const PIECE_BYTES = 48 * 1024;

/** What one part holds, as bytes, text or XML. Until it is changed, it is saved as it was stored. */
export class PartContent {
  /** With no leading slash. */
  readonly name: string;
  private readonly path: string;
  private held: ZipEntry | Uint8Array;
  private tree: XmlElement | undefined;

  /** `path` is the package's, for messages. */
  constructor(name: string, path: string, content: ZipEntry | PartData) {
    this.name = name;
    this.path = path;
    const isEntry = typeof content === "object" && "stored" in content;
    this.held = isEntry ? content : new Uint8Array();
    if (!isEntry) this.replace(content);
  }

  get changed(): boolean {
    return !("stored" in this.held) || this.tree?.changed === true;
  }

  /** Its root element, read once. What you change in it is saved. */
  get xml(): XmlElement {
    this.tree ??= this.reading(() => parseXml(this.text()));
    return this.tree;
  }

  bytes(): Uint8Array {
    if (this.tree?.changed) return Buffer.from(writeXml(this.tree));
    return "stored" in this.held ? entryBytes(this.held, this.path) : this.held;
  }

  text(): string {
    return entryText(this.bytes(), this.name, this.path);
  }

  /** A part that may be too large for one string, as text and bytes, in pieces that are cut after this closing tag. */
  *pieces(closingTag: string): Generator<[text: string, bytes: Uint8Array]> {
    const whole = asBuffer(this.bytes());
    // In UTF-16, or in a comment or CDATA, the tag's bytes are no tag.
    let canCut = (whole[0] as number) < 0xfe;
    for (let start = 0; start < whole.length; ) {
      const cut = canCut ? whole.indexOf(closingTag, start + PIECE_BYTES) : -1;
      const bytes = whole.subarray(start, cut === -1 ? whole.length : cut + closingTag.length);
      const text = entryText(bytes, this.name, this.path);
      canCut = !hasUnparsedText(text);
      if (cut !== -1 && !canCut) continue;
      yield [text, bytes];
      start += bytes.length;
    }
  }

  replace(content: PartData): void {
    this.tree = content instanceof XmlElement ? Object.assign(content, { changed: true }) : undefined;
    // Text is always saved as UTF-8, whatever the part was read from.
    if (typeof content === "string") this.held = Buffer.from(content.replace(/^(<\?xml[^>]*)utf-16/i, "$1UTF-8"));
    else this.held = content instanceof XmlElement ? new Uint8Array() : content;
  }

  /** Runs `read`, and reports what it throws as damage to this part, unless that already names the file. */
  reading<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      if ((cause as Error).message.startsWith(`${this.path} is `)) throw cause;
      throw damaged(this.path, new Error(`in its part ${this.name}, ${(cause as Error).message}`, { cause }));
    }
  }

  /** As it was stored, unless it has changed. */
  get untouched(): ZipEntry | undefined {
    return "stored" in this.held && !this.changed ? this.held : undefined;
  }

  toEntry(): ZipEntry {
    return this.untouched ?? compress(this.name, this.bytes());
  }
}
