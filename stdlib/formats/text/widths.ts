// Estimates of how wide text is, for files that name their fonts and don't hold them.

export interface TypeStyle {
  size: number;
  bold?: boolean | undefined;
  /** Without one, the reader's program picks it, and the estimate is on the wide side. */
  font?: string | undefined;
}

/**
 * Arial's advances in hundredths of an em, for ASCII from the space and then Cyrillic from А to я. Every other font
 * is judged from these.
 */
const LISTED = {
  regular: `28 28 35 56 56 89 67 19 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 28 28 58 58 58 56 102 67 67 72
    72 67 61 78 72 28 50 67 56 83 72 78 67 78 72 67 61 72 67 94 67 67 61 28 28 28 47 56 33 56 56 50 56 56 28 56 56 22 22
    50 22 83 56 56 56 56 33 50 28 56 50 72 50 50 50 33 26 33 58
    67 66 67 54 68 67 92 60 72 72 58 66 83 72 78 72 67 72 61 64 76 67 74 67 92 94 79 89 66 72 101 72 56 57 53 36 58 56
    67 46 56 56 44 58 69 55 56 54 56 50 46 50 82 50 57 52 80 82 63 72 52 51 75 54`,
  bold: `28 33 47 56 56 89 72 24 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 33 33 58 58 58 61 98 72 72 72 72
    67 61 78 72 28 56 72 61 83 72 78 67 78 72 67 61 72 67 94 67 67 61 33 28 33 58 56 33 56 61 56 61 56 33 61 61 28 28 56
    28 89 61 61 61 61 39 56 33 61 56 78 56 56 50 39 28 39 58
    72 72 72 57 71 67 90 63 72 72 61 70 83 72 78 72 67 72 61 62 85 67 73 70 100 102 87 98 72 71 103 72 56 62 61 42 63 56
    71 50 61 61 50 64 74 60 61 60 61 56 49 56 88 56 61 58 83 84 73 85 61 55 85 58`,
};
const [REGULAR, BOLD] = [LISTED.regular, LISTED.bold].map((list) => list.split(/\s+/).map((each) => +each / 100));
const ASCII = { first: 0x20, count: 95 };
const CYRILLIC = 0x410;

/** Rough widths in ems of the characters that are not listed. The first match counts. */
const CLASSES: ReadonlyArray<[RegExp, number]> = [
  [/[\p{M}\p{Default_Ignorable_Code_Point}\n\r]/u, 0],
  [/\t/, 2],
  [/\p{Emoji_Presentation}/u, 1.3],
  [/[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}—…‰™\u2190-\u2bff]/u, 1],
  [/[\s‘’“”·•°]/, 0.33],
];
const CAPITAL_EMS = 0.75;
const USUAL_EMS = 0.6;
const MONOSPACE = /courier|mono|consolas|menlo|console/i;

/** Roughly how wide a font's running text is beside Arial's. One that is not known is taken to be narrow. */
const FAMILIES: ReadonlyArray<[RegExp, number]> = [
  [/narrow|condensed|impact|oswald|bebas/i, 0.78],
  [/verdana|montserrat|dejavu|arial black/i, 1.12],
  [/arial|helvetica|liberation sans|arimo|segoe|tahoma|trebuchet|georgia|roboto|open sans|noto sans|inter\b/i, 1],
  [/garamond|times/i, 0.86],
];
const NARROW = 0.9;
const UNNAMED = 1.14;

function listedEms(code: number, bold: boolean): number | undefined {
  const advances = bold ? BOLD : REGULAR;
  if (code >= CYRILLIC) return advances?.[code - CYRILLIC + ASCII.count];
  return code >= ASCII.first && code < ASCII.first + ASCII.count ? advances?.[code - ASCII.first] : undefined;
}

/** A letter with an accent is as wide as the letter. */
function emsOf(character: string, bold: boolean): number {
  return (
    listedEms(character.charCodeAt(0), bold) ??
    CLASSES.find(([pattern]) => pattern.test(character))?.[1] ??
    listedEms(character.normalize("NFD").charCodeAt(0), bold) ??
    (/\p{Lu}/u.test(character) ? CAPITAL_EMS : USUAL_EMS)
  );
}

/** Gives the width of one character, in the unit of the type's size. */
export function rulerFor({ size, bold = false, font }: TypeStyle): (character: string) => number {
  const monospace = MONOSPACE.test(font ?? "");
  const scale = font === undefined ? UNNAMED : (FAMILIES.find(([pattern]) => pattern.test(font))?.[1] ?? NARROW);
  return (character) => {
    const ems = emsOf(character, bold);
    return size * (ems === 0 || ems >= 1 ? ems : monospace ? USUAL_EMS : ems * scale);
  };
}

/** Gives the width of one line of text, in the unit of the type's size. */
export function lineRulerFor(style: TypeStyle): (text: string) => number {
  const ruler = rulerFor(style);
  return (text) => {
    let width = 0;
    for (const character of text) width += ruler(character);
    return width;
  };
}
