import { readFileSync } from "node:fs";
import { create, type Font } from "fontkit";
import { asBuffer } from "../../../src/support/bytes.js";
import { WorkbenchError } from "../../../src/support/errors.js";
import { type FontStyle, fontFile, OPTIONAL_FONTS, optionalFontFile } from "./files.js";
import { CJK, SHAPED } from "./scripts.js";

/** One font file, opened. */
export interface Face {
  bytes: Buffer;
  font: Font;
}

/** A stretch of text that one face covers. */
interface FontRun {
  text: string;
  face: Face;
}

/** Joiners, variation selectors, soft hyphens and direction marks, which draw nothing. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
/** In a shaped script they choose a letter's form. */
const JOINER = /\u200c|\u200d/;
/** What belongs to the letter before it, and so is in its face: a mark, or the stop that Indic scripts share. */
const DEPENDENT = /[\p{M}।॥]/u;

const opened = new Map<string, Face | undefined>();

/** Opens a TrueType or OpenType font; of a collection, the first. */
export function openFace(bytes: Uint8Array): Face {
  const buffer = asBuffer(bytes);
  const file = create(buffer);
  return { bytes: buffer, font: "fonts" in file ? (file.fonts[0] as Font) : file };
}

/** fontkit would decode the name of every glyph, and nothing here uses one. A `post` table of version 3 has none. */
function withoutGlyphNames(face: Face): Face {
  const { directory } = face.font as unknown as { directory: { tables: { post: { offset: number } } } };
  face.bytes.writeUInt32BE(3 << 16, directory.tables.post.offset);
  return face;
}

function faceAt(key: string, locate: () => string | undefined): Face | undefined {
  if (!opened.has(key)) {
    const path = locate();
    opened.set(key, path === undefined ? undefined : withoutGlyphNames(openFace(readFileSync(path))));
  }
  return opened.get(key);
}

export function defaultFace(style: FontStyle | "code" = "regular"): Face {
  return faceAt(style, () => fontFile(style)) as Face;
}

function hasGlyph({ font }: Face, character: string): boolean {
  return font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
}

/** The first face that has the character: `preferred`, the default, then the optional fonts that are installed. */
export function faceFor(character: string, style: FontStyle = "regular", preferred?: Face): Face | undefined {
  const has = (face: Face): boolean => hasGlyph(face, character);
  if (preferred && has(preferred)) return preferred;
  if (has(defaultFace(style))) return defaultFace(style);
  const suited = OPTIONAL_FONTS.filter(({ covers }) => covers.test(character));
  // The East Asian fonts also have many signs.
  for (const font of suited.length > 0 && !CJK.test(character) ? suited : OPTIONAL_FONTS) {
    const upright = style.startsWith("bold") ? "bold" : "regular";
    const face = faceAt(`${font.family} ${upright}`, () => optionalFontFile(font, upright));
    if (face && has(face)) return face;
  }
  return undefined;
}

/** Names a character as `"✅" (U+2705)`. */
function nameCharacter(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `${JSON.stringify(character)} (U+${code})`;
}

/** A character that no font covers. */
export class MissingGlyphError extends WorkbenchError {
  override name = "MissingGlyphError";

  constructor(character: string, text: string) {
    const absent = OPTIONAL_FONTS.find((font) => font.covers.test(character) && !optionalFontFile(font, "regular"));
    const fix = absent
      ? `The host can add one with: npm install ${absent.package}`
      : /[\p{L}\p{M}]/u.test(character)
        ? "Give a font that has it, or write a Word file."
        : "Remove it, or use words or a sign such as ✓ ✗ ⚠ ★ ● ▲ ▼ →";
    const at = text.indexOf(character);
    const context = JSON.stringify(text.slice(Math.max(0, at - 20), at + 20));
    super(`no font has the character ${nameCharacter(character)}, in ${context}. ${fix}`);
  }
}

/**
 * Splits one line of text by the face that draws it. Characters that draw nothing are dropped, and white space
 * that no face has becomes a space.
 *
 * @throws {MissingGlyphError}
 */
export function fontRuns(text: string, style: FontStyle = "regular", preferred?: Face): FontRun[] {
  const runs: FontRun[] = [];
  for (const given of text.normalize("NFC")) {
    const last = runs.at(-1);
    if (INVISIBLE.test(given)) {
      if (last && JOINER.test(given) && SHAPED.test(last.text.slice(-1))) last.text += given;
      continue;
    }
    const character = /[\t-\r\u2028\u2029\u3000]/.test(given) ? " " : given;
    const follows = last && DEPENDENT.test(character) && hasGlyph(last.face, character);
    const face = follows ? last.face : faceFor(character, style, preferred);
    if (!face) throw new MissingGlyphError(character, text);
    if (last?.face === face) last.text += character;
    else runs.push({ text: character, face });
  }
  return runs;
}
