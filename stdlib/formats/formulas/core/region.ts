import { getLocale, listLocales } from "numfmt";
import { sheetsOf, valueAt, type Workbook } from "../../workbook/workbook.js";

// Excel reads and spells dates by the computer's region, which a file doesn't record. These infer it.

const DATE_IN_TEXT = /(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(?:\d\d|\d{4})(?![\d/])/;
const MONTHS = 12;
const LONGEST_MONTH = 31;

/**
 * Whether the workbook's people write the day before the month. Its own text decides,
 * where a date can be read only one way. Failing that, its date formats and its currency do.
 */
export function putsDayFirst(book: Workbook): boolean {
  let [byText, byFormat] = [0, 0];
  const weighText = (text: unknown): void => {
    const [, first, , second] = (typeof text === "string" && DATE_IN_TEXT.exec(text)) || [];
    const [a, b] = [Number(first), Number(second)];
    if (Math.min(a, b) <= MONTHS && Math.max(a, b) > MONTHS && Math.max(a, b) <= LONGEST_MONTH)
      byText += Math.sign(a - b);
  };
  const weighFormat = (format: string): void => {
    if (/\bdd?\\?[-/.]mm?\\?[-/.]yy|£/i.test(format)) byFormat++;
    else if (/\bmm?\\?\/dd?\\?\/yy.*;@|\bmm\\?\/dd\\?\/yy/i.test(format)) byFormat--;
  };
  for (const { rows, formulas, appearances } of sheetsOf(book)) {
    for (const values of rows) values?.forEach(weighText);
    for (const { format } of appearances) weighFormat(format);
    for (const { text } of formulas.values()) {
      if (!text.includes('"')) continue;
      weighText(text);
      weighFormat(text);
    }
  }
  return (byText || byFormat) > 0;
}
const NAMES_IN_TEXT = /\bTEXT\(.*(mmm|ddd)/is;
/** So many stored results tell the language. */
const SAMPLES = 200;

/** The language of the month and day names that `TEXT` gave when the workbook was last calculated, if not English. */
export function languageOf(book: Workbook): string | undefined {
  const samples: string[] = [];
  for (const sheet of sheetsOf(book)) {
    for (const formula of sheet.formulas.values()) {
      const value = samples.length < SAMPLES && NAMES_IN_TEXT.test(formula.text) ? valueAt(sheet, formula) : undefined;
      if (typeof value === "string") samples.push(value);
    }
  }
  const words = samples.flatMap((text) => text.match(/\p{L}+/gu) ?? []);
  const hits = (language: string): number => {
    const { mmmm = [], mmm = [], dddd = [], ddd = [] } = getLocale(language) ?? {};
    const names = new Set([...mmmm, ...mmm, ...dddd, ...ddd].map((name) => name.replace(/\.$/, "")));
    return words.filter((word) => names.has(word)).length;
  };
  const best = words.length === 0 ? "en" : listLocales().reduce((a, b) => (hits(b) > hits(a) ? b : a), "en");
  return best === "en" ? undefined : best;
}
