import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export type FontStyle = "regular" | "bold" | "italic" | "boldItalic";

/** The default family: Latin, Greek, Cyrillic, currency signs, arrows and common mathematical signs. */
export const FONT_FAMILY = "Inter";

export const FONT_FILES: Readonly<Record<FontStyle, string>> = {
  regular: "Inter_400Regular.ttf",
  bold: "Inter_700Bold.ttf",
  italic: "Inter_400Regular_Italic.ttf",
  boldItalic: "Inter_700Bold_Italic.ttf",
};

/** A family that a host may install. It has no italic. */
interface OptionalFont {
  family: string;
  package: string;
  /** The characters that it is installed for. */
  covers: RegExp;
}

export const OPTIONAL_FONTS: readonly OptionalFont[] = [
  {
    family: "Noto Sans SC",
    package: "@expo-google-fonts/noto-sans-sc",
    covers: /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Bopomofo}\uff00-\uffef]/u,
  },
  { family: "Noto Sans KR", package: "@expo-google-fonts/noto-sans-kr", covers: /\p{sc=Hangul}/u },
];

const { resolve } = createRequire(import.meta.url);

/** The host path of a default face. All four are in one folder, with no other font. */
export function fontFile(style: FontStyle): string {
  return join(dirname(resolve("foundry-workbench/package.json")), "dist/fonts", FONT_FILES[style]);
}

/** The host path of an optional family's face, if it is installed. */
export function optionalFontFile(font: OptionalFont, style: FontStyle): string | undefined {
  const weight = style.startsWith("bold") ? "700Bold" : "400Regular";
  try {
    return resolve(`${font.package}/${weight}/${font.family.replaceAll(" ", "")}_${weight}.ttf`);
  } catch {
    return undefined;
  }
}
