// Where one column has to hold sums of two scales, as in a UNION or a CASE, DuckDB rounds both to the smaller. So in a
// query that may do that, every amount first gets one scale, with room for a product's places.
import { MAX_PLACES } from "./column-type.js";
import { type Database, quotedName } from "./database.js";

const SPARE_PLACES = 4;
const MAX_DIGITS = 38;

async function decimalsOf(
  database: Database,
  select: string,
): Promise<Array<{ name: string; digits: number; places: number }>> {
  return (await database.rows<[string, string]>(`describe ${select}`)).flatMap(([name, type]) => {
    const [, digits, places] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(type) ?? [];
    return digits ? { name, digits: Number(digits), places: Number(places) } : [];
  });
}

export async function inOneScale(database: Database, selects: string[]): Promise<string[]> {
  const decimals: Array<Awaited<ReturnType<typeof decimalsOf>>> = [];
  for (const select of selects) decimals.push(await decimalsOf(database, select));
  const scale = Math.min(
    MAX_PLACES,
    decimals.flat().reduce((most, { places }) => Math.max(most, places), 0) + SPARE_PLACES,
  );
  return selects.map((select, at) => {
    const casts = (decimals[at] ?? [])
      .filter(({ places }) => places < scale)
      .map(({ name, digits, places }) => {
        const type = `decimal(${Math.min(MAX_DIGITS, digits - places + scale)}, ${scale})`;
        return `${quotedName(name)}::${type} as ${quotedName(name)}`;
      });
    return casts.length > 0 ? `select * replace (${casts}) from (${select})` : select;
  });
}
