import type { FontStyle } from "../../formats/fonts/files.js";

const STYLES = new Map<unknown, FontStyle>([
  ["Inter", "regular"],
  ["Inter-Regular", "regular"],
  ["Inter-Bold", "bold"],
  ["Inter-Italic", "italic"],
  ["Inter-BoldItalic", "boldItalic"],
]);

/** Characters that need no glyph. */
const INVISIBLE = /[\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029]/u;

/** The bytes of a font that is built in, if `name` is one. */
export function builtInFont(name: unknown): Uint8Array | undefined {
  const style = STYLES.get(name);
  return style && Buffer.from(require(`workbench-font-${style}`), "base64");
}

/** The built-in face that is nearest to a standard font, such as `Times-BoldItalic`. */
export function nearestBuiltIn(standardName: string): string {
  const style = (/Bold/.test(standardName) ? "Bold" : "") + (/Italic|Oblique/.test(standardName) ? "Italic" : "");
  return style ? `Inter-${style}` : "Inter";
}

/** The first character that a font would garble, as `"ł" (U+0142)`. */
export function firstMissing(text: string, covers: (codePoint: number) => boolean): string | undefined {
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    if (covers(code) || INVISIBLE.test(character)) continue;
    return `"${character}" (U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
  }
  return undefined;
}

export function missingGlyph(font: string, character: string, text: string, wayOut: string): Error {
  return new Error(`the font ${font} has no ${character}, in ${JSON.stringify(text.slice(0, 60))}. ${wayOut}`);
}

/** The way out when even the built-in font lacks a character. */
export const OTHER_FONT = "Load a .ttf or .otf file that has it, use pdf.create from env:documents, or leave it out.";
