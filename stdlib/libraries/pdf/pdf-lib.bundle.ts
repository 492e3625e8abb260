import * as pdfLib from "@cantoo/pdf-lib";
import { builtInFont, firstMissing, missingGlyph, nearestBuiltIn, OTHER_FONT } from "./fonts.js";
import { fontkit } from "./lazy-fontkit.js";

const { CustomFontEmbedder, PDFDocument, PDFFont } = pdfLib;
const { embedFont } = PDFDocument.prototype;
const { encodeText } = PDFFont.prototype;

// Every document has fontkit, unless a script registers its own.
Object.assign(PDFDocument.prototype, { fontkit });

PDFDocument.prototype.embedFont = function (font, options): Promise<pdfLib.PDFFont> {
  const bytes = builtInFont(font);
  return embedFont.call(this, bytes ?? font, bytes ? { subset: true, ...options } : options);
};

// pdf-lib would draw "?" or a box for a character that the font lacks.
PDFFont.prototype.encodeText = function (text): pdfLib.PDFHexString {
  const embedder: pdfLib.CustomFontEmbedder | pdfLib.StandardFontEmbedder = Reflect.get(this, "embedder");
  const custom = embedder instanceof CustomFontEmbedder;
  const missing = firstMissing(text, (code) =>
    custom ? embedder.font.glyphForCodePoint(code)?.id !== 0 : embedder.encoding.canEncodeUnicodeCodePoint(code),
  );
  if (!missing) return encodeText.call(this, text);
  const builtIn =
    `Use the built-in font, which has Latin, Greek and Cyrillic: font = await pdfDoc.embedFont("${nearestBuiltIn(this.name)}"). ` +
    "For a form, then call form.updateFieldAppearances(font).";
  throw missingGlyph(this.name, missing, text, custom ? OTHER_FONT : builtIn);
};

export default { ...pdfLib };
