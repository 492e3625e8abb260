/** Office's own lists stop here, and a numeral's length grows with its value. */
const MAX_LIST_NUMBER = 32_767;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const LATIN = "abcdefghijklmnopqrstuvwxyz";
const RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя";
const HAN_DIGITS = "〇一二三四五六七八九";
export const ONES =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
export const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINAL_WORDS: Readonly<Record<string, string>> = {
  one: "first",
  two: "second",
  three: "third",
  five: "fifth",
  eight: "eighth",
  nine: "ninth",
  twelve: "twelfth",
};

function roman(value: number): string {
  const [letters, worth] = Object.entries(ROMAN).find(([, each]) => each <= value) ?? [];
  return letters && worth ? letters + roman(value - worth) : "";
}

/** After the last sign come the signs doubled. */
function lettered(signs: string): (value: number) => string {
  return (value) => signs.charAt((value - 1) % signs.length).repeat(Math.ceil(value / signs.length));
}

function inDigits(digits: string): (value: number) => string {
  return (value) => `${value}`.replace(/\d/g, (digit) => digits.charAt(Number(digit)));
}

function inWords(value: number): string {
  const ones = value % 10 === 0 ? "" : `-${ONES[value % 10]}`;
  return value < 100 ? (ONES[value] ?? TENS[Math.floor(value / 10) - 2] + ones) : `${value}`;
}

function counted(value: number): string {
  if (value < 10 || value > 99) return inDigits(HAN_DIGITS)(value);
  return `${value < 20 ? "" : HAN_DIGITS[Math.floor(value / 10)]}十${value % 10 === 0 ? "" : HAN_DIGITS[value % 10]}`;
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const FORMATS: Readonly<Record<string, (value: number) => string>> = {
  lowerRoman: roman,
  upperRoman: (value) => roman(value).toUpperCase(),
  lowerLetter: lettered(LATIN),
  upperLetter: lettered(LATIN.toUpperCase()),
  russianLower: lettered(RUSSIAN),
  russianUpper: lettered(RUSSIAN.toUpperCase()),
  chicago: lettered("*†‡§"),
  decimalZero: (value) => `${value}`.padStart(2, "0"),
  decimalEnclosedCircle: (value) => (value <= 20 ? String.fromCharCode("①".charCodeAt(0) + value - 1) : `${value}`),
  ordinal: (value) => value + ((Math.floor(value / 10) % 10 !== 1 && ["", "st", "nd", "rd"][value % 10]) || "th"),
  cardinalText: (value) => capitalised(inWords(value)),
  ordinalText: (value) =>
    capitalised(inWords(value).replace(/[a-z]+$/, (word) => ORDINAL_WORDS[word] ?? `${word.replace(/y$/, "ie")}th`)),
  chineseCounting: counted,
  chineseCountingThousand: counted,
  japaneseCounting: counted,
  taiwaneseCountingThousand: counted,
  ideographDigital: inDigits(HAN_DIGITS),
  hindiNumbers: inDigits("०१२३४५६७८९"),
  thaiNumbers: inDigits("๐๑๒๓๔๕๖๗๘๙"),
};

/** A list's number in one of Word's formats, such as `lowerRoman` or `upperLetter`. Any other gives digits. */
export function numeral(value: number, format = "decimal"): string {
  if (format === "none") return "";
  const isKnown = Object.hasOwn(FORMATS, format) && Number.isInteger(value) && value >= 1 && value <= MAX_LIST_NUMBER;
  return (isKnown && FORMATS[format]?.(value)) || `${value}`;
}
