// Beside its pages, a PDF has words in its metadata, bookmarks, comments, links, fields, tags and attachments.

import {
  PDFArray,
  type PDFDict,
  type PDFDocument,
  PDFHexString,
  PDFName,
  type PDFObject,
  PDFRawStream,
  PDFStream,
  PDFString,
} from "@cantoo/pdf-lib";
import { asBuffer } from "../../../../src/support/bytes.js";
import { Destinations, destinationArray, destinationName, destinationSlot, writeNamed } from "../edit/destinations.js";
import type { Wording } from "../read/search.js";
import {
  annotationsOf,
  dictAt,
  dictOf,
  dropAnnotations,
  key,
  objectText,
  repacked,
  textAt,
  unpacked,
  walkObjects,
} from "../syntax/objects.js";
import { operationsIn } from "../syntax/operations.js";
import { tokenText } from "./eraser.js";

/** What stands where the words were. */
const BLANK = "***";
/** Strings that are settings, and no one's words. */
const TECHNICAL = new Set([
  "DA",
  "DS",
  "Registry",
  "Ordering",
  "CharSet",
  "Panose",
  "Lang",
  "M",
  "CreationDate",
  "ModDate",
  "ID",
  "FontFamily",
  "OutputConditionIdentifier",
]);
/** Names that are someone's words: the states of a button. */
const WORDED_NAMES = new Set(["V", "DV", "AS"]);
/** Streams of text. */
const WORDED_STREAMS = ["Metadata", "JS", "RC", "RV", "V", "DV"];
/** Copies that can't be searched: a page's thumbnail, its maker's private data, a form's XML, and signers' certificates. */
const UNSEARCHABLE = ["Thumb", "PieceInfo", "XFA", "DSS", "Perms", "Alternates", "SpiderInfo"];
/** The segments of a JPEG that hold Exif, XMP, IPTC and comments, and the one that starts its pixels. */
const JPEG = { worded: [0xe1, 0xed, 0xfe], scan: 0xda };
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", apos: "'", quot: '"' };

const isString = (object: unknown): object is PDFString | PDFHexString =>
  object instanceof PDFString || object instanceof PDFHexString;

function stringOf(text: string): PDFHexString {
  return /^[\t-~]*$/.test(text)
    ? PDFHexString.of(Buffer.from(text, "latin1").toString("hex"))
    : PDFHexString.fromText(text);
}

function streamText(stream: PDFStream): string {
  const bytes = Buffer.from(unpacked(stream), "latin1");
  return new TextDecoder(bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}

/** What markup says, with its tags left out, and with them. */
function readings(text: string): string[] {
  const plain = text.replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (entity, code?: string, name = "") =>
    code ? String.fromCodePoint(Math.min(Number(`0${code}`) || 0, 0x10ffff)) : (ENTITIES[name] ?? entity),
  );
  const unescaped = plain.replace(/(?:%[\da-f]{2})+/gi, (codes) =>
    Buffer.from(codes.replace(/%/g, ""), "hex").toString(),
  );
  return [text, unescaped, unescaped.replace(/<[^<>]*>/g, "")];
}

/** Takes some words out of everything in a file but the drawing of its pages. */
export class Scrubber {
  /** What had them, for the caller's report. */
  readonly places = new Set<string>();
  readonly dropped = new Set<string>();
  private readonly doc: PDFDocument;
  private readonly wordings: readonly Wording[];
  /** Those of them that were found. */
  readonly found = new Set<Wording>();

  constructor(doc: PDFDocument, wordings: readonly Wording[]) {
    this.doc = doc;
    this.wordings = wordings;
  }

  readonly isSecret = (text: string): boolean => {
    const held = this.wordings.filter((wording) =>
      (/[&<%]/.test(text) ? readings(text) : [text]).some((each) => wording.isIn(each)),
    );
    for (const wording of held) this.found.add(wording);
    return held.length > 0;
  };

  /** Words that are broken up by markup or escapes can't be cut out, so then all of it goes. */
  private cleaned(text: string): string {
    const cut = this.wordings.reduce((rest, wording) => wording.replacedIn(rest, BLANK), text);
    return this.isSecret(cut) ? BLANK : cut;
  }

  private placeOf(owner: PDFDict, name: string): string {
    const has = (each: string): boolean => owner.has(key(each));
    if (name === "Metadata" || owner === this.doc.context.lookup(this.doc.context.trailerInfo.Info)) return "metadata";
    if (name === "Title" && has("Parent")) return "bookmarks";
    if (has("FT") || ["V", "DV", "TU", "Opt"].includes(name)) return "fields";
    if (has("URI")) return "links";
    return has("Rect") ? "comments" : has("S") && has("P") ? "tags" : "other objects";
  }

  private value(value: PDFObject | undefined, name: string, owner: PDFDict, depth = 0): PDFObject | undefined {
    const object = this.doc.context.lookup(value);
    if (object instanceof PDFArray && depth < 3 && objectText(object.lookup(0)) !== "Indexed") {
      for (const [at, item] of object.asArray().entries())
        object.set(at, this.value(item, name, owner, depth + 1) ?? item);
    }
    const isStream = object instanceof PDFStream && WORDED_STREAMS.includes(name);
    const isWorded = isString(object) || (object instanceof PDFName && WORDED_NAMES.has(name));
    const text = isStream ? streamText(object) : isWorded ? objectText(object) : undefined;
    // XMP may have a thumbnail of the first page.
    if (isStream && text?.includes("GImg:image")) owner.delete(key(name));
    if (text === undefined || !this.isSecret(text) || !owner.has(key(name))) return undefined;
    this.places.add(this.placeOf(owner, name));
    const clean = this.cleaned(text);
    if (isStream && name === "Metadata" && (clean === BLANK || /<[^<>"]*\*\*\*[^<>"]*>/.test(clean)))
      return void owner.delete(key(name));
    if (isStream && name === "Metadata")
      return this.doc.context.register(repacked(this.doc.context, Buffer.from(clean), object.dict));
    return object instanceof PDFName ? key(clean) : stringOf(clean);
  }

  private withoutJpegWords(picture: PDFRawStream): PDFRawStream | undefined {
    const bytes = asBuffer(picture.contents);
    const kept = [bytes.subarray(0, 2)];
    let [at, isChanged] = [2, false];
    while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== JPEG.scan) {
      const segment = bytes.subarray(at, at + 2 + bytes.readUInt16BE(at + 2));
      if (JPEG.worded.includes(segment[1] ?? 0) && this.isSecret(segment.toString().replace(/\0/g, "")))
        isChanged = true;
      else kept.push(segment);
      at += segment.length;
    }
    if (isChanged) this.places.add("metadata");
    return isChanged ? PDFRawStream.of(picture.dict, Buffer.concat([...kept, bytes.subarray(at)])) : undefined;
  }

  /** Links and bookmarks get their destinations in full, where a name for one is to go. */
  private destinations(): void {
    const { doc } = this;
    const known = new Destinations(doc);
    const kept = new Map([...known.named].filter(([name]) => !this.isSecret(name)));
    if (kept.size === known.named.size) return;
    for (const owner of [
      ...doc.getPages().flatMap(({ node }) => annotationsOf(node)),
      ...known.bookmarks.map(({ item }) => item),
    ]) {
      const [[holder, slot] = [], name, destination] = [destinationSlot(owner), known.nameIn(owner), known.of(owner)];
      if (slot && name !== undefined && destination)
        holder?.set(slot, kept.has(name) ? destinationName(name) : destinationArray(doc, destination));
    }
    writeNamed(doc, kept);
    this.places.add("links");
  }

  scrub(): void {
    const { doc } = this;
    this.destinations();
    const isAttachment = (annotation: PDFDict): boolean => textAt(annotation, "Subtype") === "FileAttachment";
    for (const { node } of doc.getPages()) {
      if (annotationsOf(node).some(isAttachment)) this.dropped.add("attached files");
      dropAnnotations(node, isAttachment);
    }
    walkObjects(doc.context, (object, ref) => {
      const dict = dictOf(object);
      if (!dict) return;
      if (dict.has(key("XFA"))) this.dropped.add("XFA form");
      if (["EmbeddedFiles", "AF", "EF"].map((name) => dict.delete(key(name))).includes(true))
        this.dropped.add("attached files");
      if (dictAt(dict, "V")?.has(key("ByteRange"))) dict.delete(key("V"));
      for (const name of UNSEARCHABLE) dict.delete(key(name));
      for (const [name, value] of dict.entries()) {
        const clean = TECHNICAL.has(name.decodeText()) ? undefined : this.value(value, name.decodeText(), dict);
        if (clean) dict.set(name, clean);
      }
      for (const states of ["N", "D"].map((name) => dictAt(dict, "AP")?.lookup(key(name)))) {
        for (const [state, drawing] of states instanceof PDFStream ? [] : (dictOf(states)?.entries() ?? [])) {
          if (!this.isSecret(state.decodeText())) continue;
          dictOf(states)?.delete(state);
          dictOf(states)?.set(key(this.cleaned(state.decodeText())), drawing);
          this.places.add("fields");
        }
      }
      const photo =
        object instanceof PDFRawStream &&
        /^\[? ?\/DCT/.test(String(dict.lookup(key("Filter")))) &&
        this.withoutJpegWords(object);
      if (photo && ref) doc.context.assign(ref, photo);
    });
  }

  /** Whether a form or a pattern spells the words, though no page that was searched shows it. */
  isSpelledIn(stream: PDFStream): boolean {
    const isDrawing = stream.dict.has(key("BBox"));
    const lines = Array.from(isDrawing ? operationsIn(unpacked(stream)) : [], ({ operands }) =>
      operands.flatMap((token) => (token.kind === "string" ? tokenText(token) : [])).join(""),
    );
    return this.isSecret(lines.filter(Boolean).join("\n"));
  }
}
