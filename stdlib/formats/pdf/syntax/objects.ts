// Reading pdf-lib's objects without trusting a file to have the types that it should.
import { constants, inflateSync } from "node:zlib";
import {
  decodePDFRawStream,
  PDFArray,
  type PDFContext,
  PDFDict,
  PDFHexString,
  PDFName,
  PDFNumber,
  type PDFObject,
  type PDFPageLeaf,
  PDFRawStream,
  PDFRef,
  PDFStream,
  PDFString,
} from "@cantoo/pdf-lib";
import { type Box, compose, IDENTITY, type Matrix, transformed } from "../read/geometry.js";
import { operationsIn } from "./operations.js";

/** A stream that unpacks to more than this is refused. The densest maps have a tenth of it on a page. */
const MAX_STREAM_BYTES = 400 * 1024 * 1024;

export const key = PDFName.of;

export function dictOf(object: PDFObject | undefined): PDFDict | undefined {
  return object instanceof PDFStream ? object.dict : object instanceof PDFDict ? object : undefined;
}

export function dictAt(dict: PDFDict | undefined, name: string): PDFDict | undefined {
  return dictOf(dict?.lookup(key(name)));
}

/** Its items as they are written, so perhaps as references. */
export function listAt(dict: PDFDict | undefined, name: string): PDFObject[] {
  const value = dict?.lookup(key(name));
  return value instanceof PDFArray ? value.asArray() : [];
}

export function numbersAt(dict: PDFDict | undefined, name: string): number[] {
  const value = dict?.lookup(key(name));
  const items = value instanceof PDFArray ? value.asArray().map((_, at) => value.lookup(at)) : [value];
  return items.flatMap((item) => (item instanceof PDFNumber ? item.asNumber() : []));
}

/** Of a name or a string. */
export function objectText(object: PDFObject | undefined): string | undefined {
  const isText = object instanceof PDFName || object instanceof PDFString || object instanceof PDFHexString;
  return isText ? object.decodeText() : undefined;
}

export function textAt(dict: PDFDict | undefined, name: string): string | undefined {
  return objectText(dict?.lookup(key(name)));
}

export function boxAt(dict: PDFDict, name: string): Box {
  const [left = 0, bottom = 0, right = 0, top = 0] = numbersAt(dict, name);
  return transformed({ left, bottom, right, top }, IDENTITY);
}

export function matrixOf(numbers: readonly number[]): Matrix {
  return numbers.length === 6 ? (numbers as unknown as Matrix) : IDENTITY;
}

function decoded(raw: PDFRawStream): Uint8Array {
  if (textAt(raw.dict, "Filter") !== "FlateDecode") return decodePDFRawStream(raw).decode();
  try {
    return inflateSync(raw.contents, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_STREAM_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw new RangeError(`it unpacks to more than ${MAX_STREAM_BYTES / 2 ** 20} MB`);
    // Viewers pass over a wrong checksum, and so does pdf-lib.
    return decodePDFRawStream(raw).decode();
  }
}

/** What a stream holds, a character for each byte. */
export function unpacked(stream: PDFStream): string {
  try {
    if ((numbersAt(dictAt(stream.dict, "DecodeParms"), "Predictor")[0] ?? 1) > 1)
      throw new Error("it is packed as a picture is");
    const raw = stream instanceof PDFRawStream ? stream : PDFRawStream.of(stream.dict, stream.getContents());
    return Buffer.from(decoded(raw)).toString("latin1");
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(
      `part of the PDF can't be unpacked, so it can't be edited safely: ${reason}. Ask for another copy.`,
      { cause },
    );
  }
}

/** A stream with other contents, and the dictionary of another less what describes that one's packing. */
export function repacked(context: PDFContext, contents: string | Uint8Array, like?: PDFDict): PDFRawStream {
  const stream = context.flateStream(typeof contents === "string" ? Buffer.from(contents, "latin1") : contents);
  for (const [name, value] of like?.entries() ?? []) {
    if (!["Filter", "DecodeParms", "Length", "DL"].includes(name.decodeText())) stream.dict.set(name, value);
  }
  return stream;
}

export function pageStream(page: PDFPageLeaf): string {
  const contents = page.lookup(key("Contents"));
  const streams = contents instanceof PDFArray ? contents.asArray().map((_, at) => contents.lookup(at)) : [contents];
  return streams.flatMap((stream) => (stream instanceof PDFStream ? unpacked(stream) : [])).join("\n");
}

export function pageResources(page: PDFPageLeaf): PDFDict | undefined {
  return dictOf(page.context.lookup(page.getInheritableAttribute(key("Resources"))));
}

export function annotationsOf(page: PDFPageLeaf): PDFDict[] {
  return listAt(page, "Annots").flatMap((annotation) => dictOf(page.context.lookup(annotation)) ?? []);
}

/** The flags Hidden and NoView. */
const UNSEEN = 2 | 32;

export function isUnseen(annotation: PDFDict): boolean {
  return ((numbersAt(annotation, "F")[0] ?? 0) & UNSEEN) !== 0;
}

export function dropAnnotations(page: PDFPageLeaf, isDropped: (annotation: PDFDict) => boolean): void {
  const all = listAt(page, "Annots");
  const kept = all.filter((item) => {
    const annotation = dictOf(page.context.lookup(item));
    return (
      annotation &&
      !isDropped(annotation) &&
      !(textAt(annotation, "Subtype") === "Popup" && isDropped(dictAt(annotation, "Parent") ?? annotation))
    );
  });
  if (kept.length < all.length) page.set(key("Annots"), page.context.obj(kept));
}

/** The drawing that an annotation shows, and the matrix that puts that, after its own, in its place on the page. */
export function appearanceOf(annotation: PDFDict): { stream: PDFStream; matrix: Matrix } | undefined {
  const normal = dictAt(annotation, "AP")?.lookup(key("N"));
  const state =
    textAt(annotation, "AS") ?? textAt(annotation, "V") ?? textAt(dictAt(annotation, "Parent"), "V") ?? "Off";
  const stream = normal instanceof PDFDict ? normal.lookup(key(state)) : normal;
  if (!(stream instanceof PDFStream)) return undefined;
  const [from, to] = [
    transformed(boxAt(stream.dict, "BBox"), matrixOf(numbersAt(stream.dict, "Matrix"))),
    boxAt(annotation, "Rect"),
  ];
  const [across, up] = [
    (to.right - to.left) / (from.right - from.left),
    (to.top - to.bottom) / (from.top - from.bottom),
  ];
  if (!Number.isFinite(across * up) || across * up === 0) return undefined;
  return { stream, matrix: compose([1, 0, 0, 1, -from.left, -from.bottom], [across, 0, 0, up, to.left, to.bottom]) };
}

/** A content stream between `q` and `Q`, so that what is drawn after it starts from the page's own state. */
export function enclosed(stream: string): string {
  let [depth, least] = [0, 0];
  for (const { operator } of operationsIn(stream)) {
    if (operator === "q") depth++;
    if (operator === "Q") least = Math.min(least, --depth);
  }
  return `${"q\n".repeat(1 - least)}${stream}\n${"Q\n".repeat(1 + depth - least)}`;
}

/** Calls `visit` once with every object that the file's catalog or its information leads to, before its parts are followed. */
export function walkObjects(context: PDFContext, visit: (object: PDFObject, ref?: PDFRef) => void): void {
  const seen = new Set<PDFObject>();
  const waiting = [context.trailerInfo.Root, context.trailerInfo.Info];
  while (waiting.length > 0) {
    const item = waiting.pop();
    if (!item || seen.has(item)) continue;
    const object = context.lookup(item);
    if (!object || !(item instanceof PDFRef || dictOf(object) || object instanceof PDFArray)) continue;
    seen.add(item);
    visit(object, item instanceof PDFRef ? item : undefined);
    const now = context.lookup(item);
    for (const part of now instanceof PDFArray ? now.asArray() : (dictOf(now)?.values() ?? [])) waiting.push(part);
  }
}
