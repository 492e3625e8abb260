import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type Sharp from "sharp";
import { FONT_FAMILY } from "../fonts/files.js";
import { writeFontList } from "../fonts/fontconfig.js";

/** A system's own libvips may have other loaders, such as ImageMagick's, that follow paths written inside a file. */
const LOADERS = ["Jpeg", "Uhdr", "Png", "Webp", "Tiff", "Nsgif", "Heif", "Svg"].map((name) => `VipsForeignLoad${name}`);

let loaded: typeof Sharp | undefined;
let fontsLoaded: Promise<void> | undefined;

function load(): typeof Sharp {
  // Its CommonJS build loads in a third of the time.
  const sharp: typeof Sharp = createRequire(import.meta.url)("sharp");
  // The process serves many environments, and its memory is watched.
  sharp.cache(false);
  sharp.block({ operation: ["VipsForeignLoad"] });
  sharp.unblock({ operation: LOADERS });
  return sharp;
}

/** Fontconfig reads its list once, at the first text that is drawn, so the file isn't needed after that. */
async function loadFonts(sharp: typeof Sharp): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "fonts-"));
  const chosen = process.env.FONTCONFIG_FILE;
  try {
    process.env.FONTCONFIG_FILE = await writeFontList(folder);
    process.env.PANGOCAIRO_BACKEND = "fontconfig";
    await sharp({ text: { text: "a" } })
      .raw()
      .toBuffer();
  } finally {
    if (chosen) process.env.FONTCONFIG_FILE = chosen;
    else delete process.env.FONTCONFIG_FILE;
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * sharp, for engines only. Give it bytes, never a string, which it would take for a host path: from bytes, an SVG
 * can refer to nothing but `data:` URLs. Pass `text` before an SVG or text is opened, so that there are fonts on a host
 * that has none.
 */
export async function loadSharp({ text = false } = {}): Promise<typeof Sharp> {
  loaded ??= load();
  if (text) {
    fontsLoaded ??= loadFonts(loaded);
    await fontsLoaded;
  }
  return loaded;
}

/** Pango draws the same box with or without other fonts to fall back on only if none of them has the character. */
async function hostHasGlyph(character: string): Promise<boolean> {
  const sharp = await loadSharp({ text: true });
  const draw = (fallback: boolean): Promise<Buffer> =>
    sharp({ text: { text: `.<span fallback="${fallback}">${character}</span>`, font: FONT_FAMILY } })
      .raw()
      .toBuffer();
  return !(await draw(true)).equals(await draw(false));
}

const drawable = new Set<string>();

/**
 * Makes sure that sharp would draw no character of the text as a box.
 *
 * @throws {MissingGlyphError}
 */
export async function requireGlyphs(text: string): Promise<void> {
  for (const character of new Set(text.match(/[^ -~\s\p{C}\p{M}\p{Default_Ignorable_Code_Point}]/gu))) {
    if (drawable.has(character)) continue;
    const { faceFor, MissingGlyphError } = await import("../fonts/faces.js");
    if (!faceFor(character) && !(await hostHasGlyph(character))) throw new MissingGlyphError(character, text);
    drawable.add(character);
  }
}
