export const MAX_MEASURES = 14;
/** With more columns than this, only a quantity and a price are multiplied. */
export const FEW_COLUMNS = 3;
export const QUANTITY =
  /qty|quantit|units|hours|hrs|days|nights|seats|count|stock|on.?hand|menge|anzahl|shares|miles|km|kwh|kg/i;
const PRICE = /price|rate|cost|fee|preis|prix|wage|tariff/i;

/** The pairs of a table's columns of numbers that a script may multiply, by their names. */
export function productsAmong(names: readonly string[]): Array<[string, string]> {
  const isProduct = (both: string): boolean => QUANTITY.test(both) && (PRICE.test(both) || names.length < FEW_COLUMNS);
  return names
    .flatMap((one, at) => names.slice(at + 1).map((other): [string, string] => [one, other]))
    .filter((pair) => isProduct(pair.join(" ")))
    .slice(0, MAX_MEASURES);
}
