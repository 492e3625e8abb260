// Two of DuckDB's rules for decimals would spoil exact amounts, so a query that may meet them gets wider decimals.
// - A product of two decimals of up to 18 digits has no more itself, and overflows.
// - Where one column has to hold sums of two scales, as in a UNION or a CASE, both are rounded to the smaller.
import { MAX_PLACES, WHOLE_DIGITS } from "./column-type.js";
import { type Database, quotedName } from "./database.js";

interface DecimalColumn {
  name: string;
  digits: number;
  places: number;
}

/** Room for the places of a product. */
const SPARE_PLACES = 4;
const MAX_DIGITS = 38;

async function decimalsOf(database: Database, select: string): Promise<DecimalColumn[]> {
  return (await database.rows<[string, string]>(`describe ${select}`)).flatMap(([name, type]) => {
    const [, digits, places] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(type) ?? [];
    return digits ? { name, digits: Number(digits), places: Number(places) } : [];
  });
}

/** With `inOneScale`, they also all get the same number of places. */
export async function withWideDecimals(database: Database, selects: string[], inOneScale: boolean): Promise<string[]> {
  const decimals: DecimalColumn[][] = [];
  for (const select of selects) decimals.push(await decimalsOf(database, select));
  const most = decimals.flat().reduce((sofar, { places }) => Math.max(sofar, places), 0);
  const least = inOneScale ? Math.min(MAX_PLACES, most + SPARE_PLACES) : 0;
  return selects.map((select, at) => {
    const casts = (decimals[at] ?? []).map(({ name, digits, places }) => {
      const scale = Math.max(places, least);
      const width = Math.min(MAX_DIGITS, Math.max(WHOLE_DIGITS, digits - places) + scale);
      return `${quotedName(name)}::decimal(${width}, ${scale}) as ${quotedName(name)}`;
    });
    return casts.length > 0 ? `select * replace (${casts}) from (${select})` : select;
  });
}
