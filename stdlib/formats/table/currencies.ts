import type { Value } from "../workbook/values.js";
import type { Sheet } from "../workbook/workbook.js";
import { isPlaceholder } from "./labels.js";
import { currencyNamed } from "./numbers.js";

const CURRENCY_NAME = /currenc|\bccy\b|\bcurr?\b|währung|devise|monnaie|moneda|divisa|moeda|valuta|waluta|měna/i;
let isoCodes: Set<string> | undefined;

/** The currency that a number format shows: `€` for `[$€-407]#,##0.00` and for `#,##0 "EUR"`. */
function currencyOfFormat(format: string): string | undefined {
  const shown = format.replace(/[_*].|\[\$-[^\]]*]/g, "");
  const tagged = /\[\$([^\]-]+)/.exec(shown)?.[1]?.trim();
  if (tagged) return currencyNamed(tagged) ?? tagged;
  const words = shown.replace(/\[[^\]]*]|["\\]/g, "").split(/[-+#0?,;()@\s]+|(?<!\p{L})\./u);
  return words.map(currencyNamed).find(Boolean);
}

/** Makes a reader of the currency that each cell of a column shows, if the sheet's formats have more than one. */
export function createCurrencyReader(sheet: Sheet): ((row: number, column: number) => string | undefined) | undefined {
  const currencies = sheet.appearances.map(({ format }) => currencyOfFormat(format));
  if (new Set(currencies.filter(Boolean)).size < 2) return undefined;
  return (row, column) => currencies[sheet.styles[row]?.[column] ?? 0];
}

/** Each cell's currency, if the column is one of currencies. */
export function currenciesListed(header: string, values: readonly Value[]): Array<string | undefined> | undefined {
  const isNamed = CURRENCY_NAME.test(header);
  const currencyOf = (value: Value): string | undefined => {
    if (typeof value !== "string" || isPlaceholder(value)) return undefined;
    const code = value.length === 3 ? value.toUpperCase() : value;
    if (isNamed || currencyNamed(value)) return currencyNamed(code) ?? code;
    if (!/^[A-Z]{3}$/.test(value)) return undefined;
    isoCodes ??= new Set(Intl.supportedValuesOf("currency"));
    return isoCodes.has(value) ? value : undefined;
  };
  const isListed = isNamed || values.every((value) => value === null || currencyOf(value) !== undefined);
  return isListed ? values.map(currencyOf) : undefined;
}

/** The indexes of the currencies that differ from the first. */
export function otherCurrencies(currencies: ReadonlyArray<string | undefined>, skipped: ReadonlySet<number>): number[] {
  const filled = currencies.flatMap((currency, index) => (currency === undefined || skipped.has(index) ? [] : index));
  return filled.filter((index) => currencies[index] !== currencies[filled[0] as number]);
}
