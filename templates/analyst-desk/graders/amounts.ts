// Finds an amount of money in text, however it is written.

/** Where in a line something is mentioned. */
export type Finder = (line: string) => number[];

export type Precision = "cent" | "three digits";

const SUFFIX = String.raw`(?:\s?(?<suffix>k|thousand|m|mm|mn|mio|million)\b)?`;
/** 1,234.56, and 1.234,56 or 1 234,56. Each line is read both ways. */
const NOTATIONS = [
  new RegExp(String.raw`(?<![\d.])(?<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?<part>\d+))?${SUFFIX}`, "gi"),
  new RegExp(
    String.raw`(?<![\d.,])(?<whole>\d{1,3}(?:[. '\u00a0\u2009\u202f]\d{3})+(?!\d)|\d+)(?:[.,](?<part>\d+))?${SUFFIX}`,
    "gi",
  ),
];
/** A heading such as "Revenue ($000)" or "in millions", which scales bare numbers. */
const SCALES: Array<[heading: RegExp, scale: number]> = [
  [/thousands|(?:\$|USD|\()\s?['’]?(?:000s?|k)\b/i, 1e3],
  [/millions|(?:\$|USD|\()\s?(?:m|mm|mn|million)\b/i, 1e6],
];

/** Finds `amount` in the lines of `document`, exactly or correctly rounded to no fewer than three digits. */
export function amountIn(document: string[], amount: number, precision: Precision = "three digits"): Finder {
  const coarsest = precision === "cent" ? 0.01 : 10 ** (Math.floor(Math.log10(amount)) - 2);
  const declared = SCALES.filter(([heading]) => document.some((line) => heading.test(line))).map(([, scale]) => scale);

  const isAmount = ({ whole = "", part = "", suffix }: Record<string, string | undefined>): boolean => {
    const digits = whole.replace(/\D/g, "");
    if (`${digits}${part}`.replace(/^0+/, "").length < 3) return false;
    const lastPlace = part ? 10 ** -part.length : 10 ** (digits.length - digits.replace(/0+$/, "").length);
    const scales = suffix ? [/^[kt]/i.test(suffix) ? 1e3 : 1e6] : [1, ...declared];
    return scales.some((scale) => {
      // No finer than a cent, since a sum of floats ends in noise.
      const step = Math.max(0.01, Math.min(lastPlace * scale, coarsest));
      return Math.abs(Number(`${digits}.${part}`) * scale - amount) <= step / 2 + 1e-6;
    });
  };
  return (line) => {
    const matches = NOTATIONS.flatMap((notation) => [...line.matchAll(notation)]);
    return matches
      .filter((match) => isAmount(match.groups ?? {}) && !/^\s?%/.test(line.slice(match.index + match[0].length)))
      .map(({ index }) => index);
  };
}
