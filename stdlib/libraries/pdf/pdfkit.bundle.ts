import { builtInFont, firstMissing, missingGlyph, nearestBuiltIn, OTHER_FONT } from "./fonts.js";

/** The parts of pdfkit's fonts and documents that are used here. */
interface Font {
  name: string;
  ascender: number;
  descender: number;
  lineGap: number;
  font: {
    builtInEncoding?: unknown;
    characterToGlyph?(codePoint: number): string;
    hasGlyphForCodePoint?(codePoint: number): boolean;
  };
}

interface Document {
  _font: Font;
  _fontSource: unknown;
  _fontFamily: unknown;
  _registeredFonts: Record<string, unknown>;
  font(name: unknown): unknown;
  registerFont(name: unknown, bytes: Uint8Array): unknown;
}

const { default: PDFDocument, ...others } = require("pdfkit");

/** Calls the original method, with another first argument if one is given. */
type Proceed = (first?: unknown) => unknown;

function wrap(method: string, around: (doc: Document, first: unknown, proceed: Proceed) => unknown): void {
  const original = PDFDocument.prototype[method];
  PDFDocument.prototype[method] = function (this: Document, given: unknown, ...rest: unknown[]): unknown {
    return around(this, given, (first = given) => original.call(this, first, ...rest));
  };
}

function missingFrom({ font }: Font, text: string): string | undefined {
  // Symbol and ZapfDingbats give their own meanings to character codes.
  if (font.builtInEncoding) return undefined;
  return firstMissing(text, (code) => font.hasGlyphForCodePoint?.(code) ?? font.characterToGlyph?.(code) !== ".notdef");
}

const told = new WeakSet<Document>();

/** Sets one call's text in the built-in font if a standard font would garble it, on the same baseline. */
function withFallback(doc: Document, given: unknown, proceed: Proceed): unknown {
  const { _font: standard, _fontSource, _fontFamily } = doc;
  const missing = standard?.font.characterToGlyph && missingFrom(standard, String(given));
  if (!missing) return proceed();
  if (!told.has(doc)) {
    told.add(doc);
    console.warn(
      `pdfkit: ${standard.name} has no ${missing}, so text with such characters is set in Inter. For one font ` +
        'throughout, use doc.font("Inter"), or "Inter-Bold", "Inter-Italic" or "Inter-BoldItalic".',
    );
  }
  doc.font(nearestBuiltIn(standard.name));
  const fallback = doc._font;
  const { ascender, descender, lineGap } = fallback;
  Object.assign(fallback, { ascender: standard.ascender, descender: standard.descender, lineGap: standard.lineGap });
  Object.assign(doc, { _fontSource, _fontFamily });
  try {
    return proceed();
  } finally {
    Object.assign(fallback, { ascender, descender, lineGap });
    if (doc._font === fallback) doc._font = standard;
  }
}

for (const method of ["_text", "list", "widthOfString"]) wrap(method, withFallback);

// A tab or a carriage return would be drawn as nothing, joining two words, or as a box.
wrap("_text", (_doc, given, proceed) =>
  proceed(typeof given === "string" ? given.replaceAll("\t", "    ").replace(/\r\n?/g, "\n") : given),
);

wrap("font", (doc, name, proceed) => {
  const bytes = typeof name === "string" && !doc._registeredFonts[name] && builtInFont(name);
  if (bytes) doc.registerFont(name, bytes);
  return proceed();
});

wrap("_fragment", (doc, given, proceed) => {
  const text = String(given);
  const missing = missingFrom(doc._font, text);
  if (missing) throw missingGlyph(doc._font.name, missing, text, OTHER_FONT);
  return proceed();
});

others.registerFile("file:///pdfkit/data/sRGB_IEC61966_2_1.icc", require("pdfkit-colour-profile"));

export default Object.assign(PDFDocument, others);
