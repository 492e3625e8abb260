// LibreOffice's own setting against links misses some formats, so a file loses its links before LibreOffice sees it.
import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import { asBuffer } from "../../../src/support/bytes.js";
import { damaged } from "../../formats/damage.js";
import { keepRelationshipsInside } from "../../formats/opc/isolate.js";
import { Package, type Part } from "../../formats/opc/package.js";
import { unescapeXml } from "../../formats/xml/escape.js";
import { isZip } from "../../formats/zip/zip.js";

/** How many folders a relationship may climb. The file is opened that far down in a private folder. */
export const MOST_CLIMBS = 3;
/** A chart's workbook inside a slide inside a document. */
const MOST_NESTING = 3;
/** LibreOffice knows a picture by its content, and looks no further than this for an SVG's root. */
const SVG_PEEK = 4096;
const MAX_PICTURE_BYTES = 64 * 2 ** 20;

/** No `<` can occur inside a tag, so a comment or CDATA section can't hide one from this. */
const TAG = /<(?:[^<>"']|"[^<"]*"|'[^<']*')*/g;
const ATTRIBUTE = /([^\s=<]+)(\s*=\s*)("[^"]*"|'[^']*')|[^\s=<]+/g;
const LINK_NAME = /(^|:)(href|image-data|base)$/;
const INLINE_PICTURE = /^data:image\/(png|jpeg|gif);base64,(iVBOR|\/9j\/|R0lGO)/;

/** XML whose links all pass `allowed`. The others lead nowhere. */
function withoutLinks(xml: string, allowed: (link: string) => boolean): string {
  const attribute = (whole: string, name = "", equals = "", quoted = ""): string => {
    if (!LINK_NAME.test(name)) return whole;
    const link = unescapeXml(quoted.slice(1, -1));
    return link.startsWith("#") || allowed(link) ? whole : `${name}${equals}""`;
  };
  // An entity or a declared encoding could spell a link in a way that is not seen here.
  const plain = xml.replace(/^\s*<\?xml[^>]*>/, "").replace(/<!(ENTITY|ATTLIST)/g, "<!REFUSED");
  return plain.replace(TAG, (tag) => tag.replace(ATTRIBUTE, attribute));
}

/** An SVG without its links, or undefined for any other picture. One in UTF-16 loses its zero bytes. */
function unlinkedPicture(bytes: Uint8Array): string | undefined {
  const zipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const picture = zipped ? gunzipSync(bytes, { maxOutputLength: MAX_PICTURE_BYTES }) : asBuffer(bytes);
  const textOf = (part: Buffer): string => part.toString().replace(/^[\ufeff\ufffd]+|\0/g, "");
  if (!/<svg|DOCTYPE svg/i.test(textOf(picture.subarray(0, SVG_PEEK)))) return undefined;
  return withoutLinks(textOf(picture), (link) => INLINE_PICTURE.test(link));
}

function unlinkedDocument(part: Part): string {
  const { file, name } = part;
  const text = part.text();
  if (text.includes("\0")) throw damaged(file.path, `its part ${name} is not text`);
  return withoutLinks(text, (link) => {
    const target = posix.join(posix.dirname(name), link).replace(/\/$/, "");
    return !/^\/|[:\\]|\.\.|%(?!20)/.test(link) && Boolean(file.part(target) ?? file.part(`${target}/content.xml`));
  });
}

/** What a part should hold instead, if it may have links. */
function unlinkedPart(part: Part, depth: number): string | Uint8Array | undefined {
  const { file, name } = part;
  if (/(^|\/)(content|styles)\.xml$/i.test(name) && !/^(word|xl|ppt)\/styles/.test(name)) return unlinkedDocument(part);
  const bytes = part.bytes();
  if (isZip(bytes)) return depth < MOST_NESTING ? unlinkedPackage(bytes, file.path, depth + 1) : "";
  return part.reading(() => unlinkedPicture(bytes));
}

/** An OOXML or OpenDocument package that refers to nothing outside itself. */
export function unlinkedPackage(bytes: Uint8Array, path: string, depth = 1): Uint8Array {
  const file = Package.open(bytes, path);
  if (file.part("META-INF/manifest.xml")?.text().includes("encryption-data")) {
    throw new Error(`${path} is encrypted with a password. Ask for a copy without one.`);
  }
  for (const part of file.parts) {
    const unlinked = keepRelationshipsInside(part, MOST_CLIMBS) ? undefined : unlinkedPart(part, depth);
    if (unlinked !== undefined) part.replace(unlinked);
  }
  return file.toBytes();
}

/** What may stand before a field's instruction. Any other word might hide the `PAGE` that follows it. */
const RTF_STYLE = /\\(?:a?fs?|fcs|cs|a?[bi]|cf|[a-z]+rsid|lang[a-z]*|noproof|(?:rtl|ltr|lo|hi|db)ch)\d* ?/.source;
const RTF_FIELD = new RegExp(String.raw`(?:\\\*\s*)?\\fldinst(?![\s{]*(?:${RTF_STYLE})*\s*(?:PAGE|NUMPAGES)\b)`, "g");

/** RTF whose fields, apart from page numbers, show what was last saved in them. LibreOffice skips the unknown word. */
export function unlinkedRtf(bytes: Uint8Array): Uint8Array {
  return Buffer.from(asBuffer(bytes).toString("latin1").replace(RTF_FIELD, "\\*\\unlinked"), "latin1");
}
