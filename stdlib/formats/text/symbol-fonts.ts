// A symbol font draws other signs at the codes of plain letters: in Symbol, "m" is µ.

/** Each table starts at a space. "·" stands for a code with no sign, or none that text has a use for. */
const FIRST_CODE = 0x20;
const UNKNOWN = "·";
/** Word and TrueType fonts also keep these codes in the private use area, from here. */
const PRIVATE_BLOCK = 0xf000;

const SYMBOL = [
  " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
  "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
  "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼·",
  UNKNOWN.repeat(32),
  "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
  "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
  "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪·⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭·",
].join("");

const signsAt = (table: string, first = FIRST_CODE): Array<[number, string]> =>
  Array.from(table, (sign, at): [number, string] => [first + at, sign]).filter(([, sign]) => sign !== UNKNOWN);

const FONTS: ReadonlyArray<[name: RegExp, signs: ReadonlyMap<number, string>]> = [
  [/^(?:symbol|standard ?symbols)(?: ?(?:mt|ps|l))?\b/i, new Map(signsAt(SYMBOL))],
  [
    /^wingdings[ -]?2/i,
    new Map([...signsAt("✗✓☒☒☒☒", 0x4f), ...signsAt("•●", 0x97), ...signsAt("■■☐", 0xa1), [0x2a, "☐"]]),
  ],
  [
    /^wingdings(?![ -]?3)/i,
    new Map([
      ...signsAt(" ✏✂✁····☎✆✉"),
      ...signsAt("☜☞☝☟·☺😐☹·☠", 0x45),
      ...signsAt("●❍■☐☐☐☐⬧⧫◆❖⬥☒", 0x6c),
      ...signsAt("⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x80),
      ...signsAt("•▪○○○◉◎○▪☐·✦★", 0x9f),
      [0xd8, "➢"],
      ...signsAt("←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳", 0xdf),
      ...signsAt("✗✓☒☒", 0xfb),
    ]),
  ],
  [/^webdings/i, new Map([...signsAt("✓·☐", 0x61), [0x67, "■"], [0x6e, "●"], [0x72, "✗"]])],
];

/** Whether a font draws signs in the place of letters. */
export function isSymbolFont(font: string): boolean {
  return FONTS.some(([name]) => name.test(font));
}

/**
 * What a symbol font draws for a code, given as it is or in the private use area. Nothing for any other font, or for a
 * picture that has no character. A box is `☒` if it is ticked or crossed, and `☐` if it is empty.
 */
export function symbolSign(font: string, code: number): string | undefined {
  return FONTS.find(([name]) => name.test(font))?.[1].get(code >= PRIVATE_BLOCK ? code - PRIVATE_BLOCK : code);
}

/** A text as a font draws it. A symbol font's picture that has no character becomes U+FFFD. */
export function inFont(text: string, font: string | undefined): string {
  if (!font || !isSymbolFont(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => symbolSign(font, character.charCodeAt(0)) ?? "\ufffd");
}
