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

/** For code in a report. */
export const CODE_FONT_FILE = "JetBrainsMono_400Regular.ttf";

/** A family that a host may install. It has no italic. */
interface OptionalFont {
  family: string;
  package: string;
  /** What it is installed for, in words. */
  use: string;
  /** The characters that it is installed for. */
  covers: RegExp;
}

const SHAPED_SCRIPTS = "Arabic Hebrew Devanagari Bengali Gujarati Gurmukhi Kannada Malayalam Tamil Telugu Thai";

export const OPTIONAL_FONTS: readonly OptionalFont[] = [
  {
    family: "Noto Sans SC",
    package: "@expo-google-fonts/noto-sans-sc",
    use: "Chinese and Japanese text",
    covers: /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Bopomofo}\uff00-\uffef]/u,
  },
  { family: "Noto Sans KR", package: "@expo-google-fonts/noto-sans-kr", use: "Korean text", covers: /\p{sc=Hangul}/u },
  ...SHAPED_SCRIPTS.split(" ").map((script) => ({
    family: `Noto Sans ${script}`,
    package: `@expo-google-fonts/noto-sans-${script.toLowerCase()}`,
    use: `${script} text`,
    covers: new RegExp(`\\p{scx=${script}}`, "u"),
  })),
];

const { resolve } = createRequire(import.meta.url);

/** The host path of a default face. The four of the default family are in one folder, with no other font. */
export function fontFile(style: FontStyle | "code"): string {
  const file = style === "code" ? `code/${CODE_FONT_FILE}` : FONT_FILES[style];
  return join(dirname(resolve("foundry-workbench/package.json")), "dist/fonts", file);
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
