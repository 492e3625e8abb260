// Totals and shares that a sentence states, away from any table's rows.
import type { Finding } from "../../../../src/support/findings.js";
import { groupBy } from "../../../../src/support/lists.js";
import { type Figure, mentions, worded } from "../figure.js";
import type { Aggregates } from "../inputs/aggregates.js";
import type { Paper, PaperTable } from "../paper/paper.js";
import { QUALIFIER } from "./charts.js";
import { isComplete } from "./shares.js";
import { addsUp, sumOf } from "./sums.js";
import { ONLY_SOME } from "./totals.js";

/** "Total: $900", or "Total revenue was $900", at the start of a sentence. */
const STATED = /^\W*(?:the )?(?:grand )?total(?: ([\p{L} ]+?))?(?: (?:was|is|were|are|came to))?[\s:=]*$/u;
/** "Revenue totalled $900". */
const TOTALLED = /^\W*([\p{L} ]+?) (?:totall?ed|totals|came to|amounted to)\s*$/u;
/** A total that is further than this from a table's is of something else. */
const MOST_RATIO = 2.5;
const MAX_BETWEEN = 3;
const LEAST_SHARES = 3;

function differingTotal(figure: Figure, { tables, figures, text }: Paper, inputs: readonly Aggregates[]): Finding[] {
  const [isStated, name = ""] = STATED.exec(figure.before) ?? TOTALLED.exec(figure.before) ?? [];
  if (isStated === undefined || figure.unit === "%" || /\p{L}/u.test(figure.after.replace(/\(.*/, ""))) return [];
  const columns = tables.flatMap((table) =>
    table.headers.map((header, at) => {
      const parts = table.rows.flatMap(({ isTotal, numbers }) => (isTotal ? [] : (numbers[at] ?? [])));
      return { table, header: header.toLowerCase(), parts, sum: sumOf(parts) };
    }),
  );
  const isWhole = (table: PaperTable, header: string): boolean =>
    !ONLY_SOME.test(table.heading) &&
    (name === ""
      ? tables.length === 1 && !table.isList && !table.rows.some(({ isTotal }) => isTotal)
      : header === name && isComplete(table, inputs) && !table.heading.toLowerCase().match(QUALIFIER));
  // Tax, carriage or a discount may stand between the table and the total.
  const prose = figures.filter(({ place, unit }) => place === "prose" && unit === figure.unit);
  const between = prose.slice(0, prose.indexOf(figure)).slice(-MAX_BETWEEN);
  const extras = between.reduce((sums, { value }) => sums.flatMap((sum) => [sum, sum + value, sum - value]), [0]);
  if (columns.some(({ parts, sum }) => extras.some((extra) => addsUp(parts, figure, true, sum + extra)))) return [];
  const meant = columns.find(
    ({ table, header, parts, sum }) =>
      parts.length > 1 &&
      parts[0]?.unit === figure.unit &&
      Math.max(sum / figure.value, figure.value / sum) < MOST_RATIO &&
      sum > 0 &&
      !mentions(text, `${parts.length} of`) &&
      isWhole(table, header),
  );
  if (!meant) return [];
  const message = `The total is given as ${figure.text}, but the ${meant.parts.length} rows of the table (${meant.table.where}) add up to ${worded(meant.sum)}.`;
  const fix = "Work the total and the rows out from the same records, or say what else the total has.";
  return [{ kind: "wrong-total", where: figure.where, message, fix }];
}

function tooManyShares(figures: readonly Figure[]): Finding[] {
  const percents = figures.filter(({ unit }) => unit === "%");
  const sentences = groupBy(percents, ({ where, context }) => `${where} ${context}`);
  return [...sentences.values()].flatMap((shares) => {
    const [{ context, where }, sum] = [shares[0], sumOf(shares)];
    const isSplit = /\b(shares|share(?= of| by| was|:)|split|mix|breakdown)\b|% of (the )?(total|revenue|sales)/.test(
      context,
    );
    const hasOthers =
      /\b(up|down|from|than|grew|rose|fell|growth|margin|against|versus|vs|compar|last|prior|together|combined|including|which|top|market)|\d{4}|100 ?%/.test(
        context,
      );
    const isOver = sum > 100 + shares.reduce((all, { step }) => all + step / 2, 1e-6) && sum < 150;
    if (shares.length < LEAST_SHARES || !isSplit || hasOthers || !isOver) return [];
    const message = `The shares ${shares.map(({ text }) => text).join(", ")} add up to ${worded(sum)}%, not 100%.`;
    return { kind: "shares-not-100", where, message, fix: "Divide each by the sum of the same rows." };
  });
}

export function wrongStatements(paper: Paper, inputs: readonly Aggregates[]): Finding[] {
  const prose = paper.figures.filter(({ place }) => place === "prose");
  return [...prose.flatMap((figure) => differingTotal(figure, paper, inputs)).slice(0, 1), ...tooManyShares(prose)];
}
