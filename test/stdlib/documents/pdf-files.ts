// The PDF engines called directly, and files written operator by operator.
import { decodePDFRawStream, PDFDocument, PDFHexString, PDFName, PDFRawStream, PDFString } from "@cantoo/pdf-lib";
import * as editing from "../../../stdlib/documents/pdf/pdf-edit.offload.js";
import * as reading from "../../../stdlib/documents/pdf/pdf-read.offload.js";

/** Calls `pdf[name]` on a file, and gives its result, its warnings and the bytes that it wrote. */
export async function on(bytes: Uint8Array, name: string, ...args: unknown[]): Promise<any> {
  const inputs = { files: new Map([["/a.pdf", bytes]]), hasOcr: true };
  const { result, writes, warnings } = await { ...reading, ...editing }[name](["/a.pdf", ...args], inputs);
  return { result, warnings: [...(warnings ?? [])].join(" "), bytes: writes?.[0]?.[1], writes };
}

export const textOf = async (bytes: Uint8Array) => (await on(bytes, "extractText")).result.text;

/** Pages of 600 by 800 from their content streams. /F is Helvetica, /S Symbol and /Z ZapfDingbats, in shared resources. */
export async function written(pages: string[], change: (parts: any) => unknown = () => {}) {
  const doc = await PDFDocument.create({ updateMetadata: false });
  const { context } = doc;
  const font = (BaseFont) => context.register(context.obj({ Type: "Font", Subtype: "Type1", BaseFont }));
  const resources = context.obj({ Font: { F: font("Helvetica"), S: font("Symbol"), Z: font("ZapfDingbats") } });
  const shared = context.register(resources);
  const stream = (content, dict = {}) => context.register(context.stream(content, dict));
  for (const content of pages) {
    const { node } = doc.addPage([600, 800]);
    node.set(PDFName.of("Resources"), shared);
    node.set(PDFName.of("Contents"), stream(content));
  }
  const set = (dict, entries) => {
    for (const [name, value] of Object.entries(entries)) dict.set(PDFName.of(name), context.obj(value as never));
  };
  await change({
    doc,
    stream,
    set,
    add: (entries) => context.register(context.obj(entries)),
    resources: (entries) => set(resources, entries),
    form: (content, more = {}) =>
      stream(content, { Subtype: "Form", BBox: [0, 0, 600, 800], Resources: shared, ...more }),
    annotate: (page, entries) => {
      const ref = context.register(context.obj({ Type: "Annot", ...entries }));
      const { node } = doc.getPage(page - 1);
      set(node, { Annots: [...(node.Annots()?.asArray() ?? []), ref] });
      return ref;
    },
  });
  return doc.save({ updateFieldAppearances: false, useObjectStreams: false });
}

export const line = (text: string, x = 50, y = 700) => `BT /F 12 Tf ${x} ${y} Td (${text}) Tj ET\n`;
export const string = (text: string) => PDFHexString.fromText(text);

/** Every string and stream of a file as text, whether or not anything refers to it. */
export async function everythingIn(bytes: Uint8Array) {
  const { context } = await PDFDocument.load(bytes, { updateMetadata: false });
  const all = context.enumerateIndirectObjects().map(([, object]) => {
    if (!(object instanceof PDFRawStream)) return String(object);
    const isPhoto = String(object.dict).includes("DCTDecode");
    return (
      object.dict + Buffer.from(isPhoto ? object.contents : decodePDFRawStream(object).decode()).toString("latin1")
    );
  });
  return all
    .join("\n")
    .replace(/<([\da-f]+)>/gi, (_, hex) => `(${PDFHexString.of(hex).decodeText()})`)
    .replace(/\(\xfe\xff[^)]*\)/g, (text) => PDFString.of(text.slice(1, -1)).decodeText());
}
