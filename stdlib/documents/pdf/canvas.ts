import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { type Inputs, input } from "../../shared/engine-call.js";
import { type Face, openFace } from "../../shared/fonts/faces.js";
import type { Spec } from "../spec/schema.js";
import { type OwnFaces, Typesetter } from "./typesetter.js";

/** The faces that a `font` option names. Without a bold one, the regular serves for both. */
export function ownFaces(font: Spec["font"], inputs: Inputs): OwnFaces | undefined {
  if (font === undefined) return undefined;
  const open = (path: string): Face => {
    try {
      const face = openFace(input(inputs, path));
      face.font.layout("a");
      return face;
    } catch (cause) {
      throw new Error(`${path} is not a TrueType or OpenType font. Give a .ttf or .otf, or leave font out.`, { cause });
    }
  };
  const { regular, bold } = typeof font === "string" ? { regular: font, bold: undefined } : font;
  const face = open(regular);
  return { regular: face, bold: bold === undefined ? face : open(bold) };
}

/** The bytes of a PDF whose pages `paint` adds. */
export async function paintPdf(
  faces: OwnFaces | undefined,
  paint: (type: Typesetter) => void | Promise<void>,
): Promise<{ bytes: Uint8Array; warnings: Set<string> }> {
  // An empty `font` keeps pdfkit from loading Helvetica, which is never used.
  const doc = new PDFDocument({ autoFirstPage: false, bufferPages: true, pdfVersion: "1.7", font: "" });
  const type = new Typesetter(doc, faces);
  await paint(type);
  doc.end();
  return { bytes: await buffer(doc), warnings: type.warnings };
}
