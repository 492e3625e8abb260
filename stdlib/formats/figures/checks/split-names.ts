import type { Finding } from "../../../../src/support/findings.js";
import { groupBy, sumBy } from "../../../../src/support/lists.js";
import { textOf } from "../../workbook/values.js";
import type { Aggregates } from "../inputs/aggregates.js";
import { REPEAT } from "../inputs/dataset.js";
import type { Dimension } from "../inputs/dimensions.js";
import { SPELLING_FIX } from "../inputs/slips.js";
import { chartTable, type Paper, type PaperRow, type PaperTable } from "../paper/paper.js";

/** A table of what was cleaned lists the spellings on purpose. */
const ABOUT_SPELLINGS = /spell|original|\bfrom\b|\braw\b|variant|as (typed|written|entered)|merged|normali[sz]|before/i;

const keyOf = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");

/** The spellings of each name in a column, and how many rows have it. */
function spellingsOf(
  { field, codes, labels }: Dimension,
  roles: Uint8Array,
): Map<string, { spelt: Set<string>; rows: number }> {
  const all = labels.map(() => ({ spelt: new Set<string>(), rows: 0 }));
  codes.forEach((code, row) => {
    const name = Number(roles[row]) <= REPEAT ? all[code] : undefined;
    if (name?.spelt.add(textOf(field.spelt[row]))) name.rows++;
  });
  return new Map(all.map((name, code) => [keyOf(String(labels[code])), name]));
}

/** The rows of a summary that are for one name. A list of records has a name many times, and rightly. */
function twinRows(
  table: PaperTable,
  column: number,
  names: ReturnType<typeof spellingsOf>,
  records: number,
): PaperRow[] {
  const rows = table.rows.filter(
    ({ texts, numbers }) => names.has(keyOf(texts[column] ?? "")) && numbers.some(Boolean),
  );
  const groups = groupBy(rows, ({ label }) => keyOf(label));
  const nameOf = (group: PaperRow[]): { spelt: Set<string>; rows: number } | undefined =>
    names.get(keyOf(group[0]?.texts[column] ?? ""));
  const twins = [...groups.values()].filter(({ length }) => length > 1);
  if (rows.length >= records || twins.some((group) => group.length > Number(nameOf(group)?.spelt.size))) return [];
  // Spaces at the end of a name don't show, so two rows may look the same.
  const isEverySpelling = rows.length === sumBy([...names.values()], ({ spelt }) => spelt.size);
  return twins.find((group) => isEverySpelling || new Set(group.map(({ texts }) => texts[column])).size > 1) ?? [];
}

function inTables(paper: Paper, names: ReturnType<typeof spellingsOf>, { dataset }: Aggregates): Finding[] {
  for (const table of [...paper.tables, ...paper.charts.map(chartTable)]) {
    if (
      ABOUT_SPELLINGS.test(table.headers.join(" ")) ||
      /spell|variant|inconsisten|quality|to merge|duplicate/i.test(table.heading)
    )
      continue;
    for (const column of table.headers.keys()) {
      const [first, ...others] = twinRows(table, column, names, dataset.roles.filter((role) => role <= REPEAT).length);
      if (!first) continue;
      const spellings = [...(names.get(keyOf(first.texts[column] ?? ""))?.spelt ?? [])].map((each) =>
        JSON.stringify(each),
      );
      const at = first.numbers.findLastIndex((number) => number && number.unit !== "%");
      const figures = [first, ...others].map(({ texts }) => texts[at]).filter(Boolean);
      const message = `One name has ${others.length + 1} rows (${figures.join(" and ")}), since ${dataset.name} spells it ${spellings.join(" and ")}.`;
      return [{ kind: "split-name", where: first.placeOf(column), message, fix: SPELLING_FIX }];
    }
  }
  return [];
}

/** "7 customers", where there are five, in seven spellings. */
function inCounts(
  { figures }: Paper,
  { field }: Dimension,
  names: ReturnType<typeof spellingsOf>,
  path: string,
): Finding[] {
  const spellings = [...names.values()].flatMap(({ spelt }) => [...spelt]);
  const counts = [spellings, spellings.map((each) => each.trim()), spellings.map((each) => each.toLowerCase())].map(
    (each) => new Set(each).size,
  );
  const stem = (/\p{L}{4,}/u.exec(field.name)?.[0] ?? "\0").toLowerCase().replace(/[ys]$/, "");
  const noun = `${stem}(?:ie|e)?s\\b`;
  const counted = figures.filter(
    ({ after, before, unit, place }) =>
      unit === "" &&
      place !== "column" &&
      (new RegExp(`^\\s*(?:\\p{L}+ )?${noun}`, "u").test(after) || new RegExp(`${noun}:?\\s*$`, "u").test(before)),
  );
  const figure = counted.find(
    ({ value, context }) => value !== names.size && counts.includes(value) && !/spell|top|largest/.test(context),
  );
  if (!figure || counted.some(({ value }) => value === names.size)) return [];
  const example = [...([...names.values()].find(({ spelt }) => spelt.size > 1)?.spelt ?? [])].map((each) =>
    JSON.stringify(each),
  );
  const message = `${figure.text} counts the spellings of ${field.name} in ${path}, such as ${example.join(" and ")}. There are ${names.size} names.`;
  return [{ kind: "split-name", where: figure.where, message, fix: SPELLING_FIX }];
}

/** Where a document takes one name, which an input spells in two ways, for two. */
export function splitNames(aggregates: Aggregates, paper: Paper): Finding[] {
  const { dimensions, dataset } = aggregates;
  return dimensions
    .filter(({ field, careless }) => field.kind === "text" && careless.size > 0)
    .flatMap((dimension) => {
      const names = spellingsOf(dimension, dataset.roles);
      return [...inTables(paper, names, aggregates), ...inCounts(paper, dimension, names, dataset.name)].slice(0, 1);
    });
}
