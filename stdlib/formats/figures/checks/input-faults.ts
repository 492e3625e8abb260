// A figure is accused only if it is what a slip would give, is not what any proper reading gives, and is too exact, or
// too plainly labelled, for that to be chance.
import type { Finding } from "../../../../src/support/findings.js";
import { andMore, type Figure, isYear, mentions, standsFor, worded } from "../figure.js";
import type { Aggregates } from "../inputs/aggregates.js";
import { RECORD, REPEAT } from "../inputs/dataset.js";
import { type Slip, wrongViews } from "../inputs/slips.js";
import type { Paper } from "../paper/paper.js";
import type { ScriptFacts } from "../script.js";
import { type FigureMatch, type FigureMatches, rightFigures, wrongFigures } from "./matches.js";

export interface Case {
  paper: Paper;
  script: ScriptFacts;
  /** What the person said, in lower case. */
  told: string;
  /** The figures of the inputs' prose and of the person's words. */
  quoted: Figure[];
}

/** The most chance that is put down to no accident: in general, and for a figure whose words say what it is. */
const [CERTAIN, LABELLED] = [0.002, 0.1];
/** The more figures a document has that nothing explains, the likelier one is to match by chance. */
const USUAL_FIGURES = 20;
const LEAST_COUNT = 5;
const TOTAL_WORD = /total|\bsum|overall|altogether|gesamt|revenue|sales|spen[dt]|average|\bmean\b|\bavg/;
const COUNT_WORD = /count|number of|orders|transactions|invoices|payments|responses|tickets|bookings|donations|claims/;
/** A count of a file's rows is true whatever they hold. */
const ABOUT_THE_FILE = /\b(rows?|lines?|read|raw|source|export|file|input|before|duplicat|repeat|import)/;
const RECONCILES =
  /duplicat|repeat|twice|double.?count|\braw\b|naive|uncleaned|unadjusted|as exported|own total|total row|before clean/;
const DOUBLED = /annuali[sz]|\bpace\b|run.rate|project(ed|ion)|forecast|doubl|twice|would/;
const CHARGES_ONLY =
  /\b(before|exclud\w*|excl\.?|without|ignoring) (any |the )?(credit|refund|return|negative)|\bdebits\b|\bgross\b/;
/** A script with more is laying out a page. */
const MAX_FACTORS = 4;
const NOT = "(?:not|n't|never|without|no) (?:been |be |to )?";
/** How a document, a comment or the person says that a fault was left in on purpose. */
const ON_PURPOSE: Partial<Record<Slip["kind"], RegExp[]>> = {
  "repeats-counted": [
    /duplicat|repeat|identical|dedup|twice|same (row|line|record)/,
    new RegExp(
      `(?<!${NOT})\\b(kept|keep|retain|left in|leave them|genuine|real\\b|legitimate|separate|distinct (sales|trans|pay|purch)|on purpose|deliberate|intention|(all|both|each|still) (are |is |were )?(count|includ)|(are|is|were) included|includes? (the|\\d|one|two|three))|${NOT}(remov|drop|dedup|de-dup|exclud|duplicates|errors)`,
    ),
  ],
  "mixed-currencies": [
    new RegExp(
      `${NOT}(currency )?conver|unconverted|face value|mixed currenc|already (been )?(in|converted)\\b|at par\\b`,
    ),
  ],
  "date-order": [
    /month.first|month (comes|is) first|mm[-/.]dd[-/.]y|mm\/dd|m\/d\/y|\bmdy\b|month[-/]day|\b(us|u\.s\.|american)[- ](date|format|order|style|export)/,
  ],
};
/** "Duplicates were removed, and the first was kept" is a claim to have dealt with them. */
const DEALT_WITH = new RegExp(`(?<!${NOT})\\b(removed|dropped|excluded|left out|the first|once|only one)\\b`);

function isOnPurpose(kind: Slip["kind"], { paper, script, told }: Case): boolean {
  const patterns = ON_PURPOSE[kind];
  const passages = [...paper.text.split("\n"), script.comments.replaceAll("\n", " "), ...told.split("\n")];
  const says = (passage: string): boolean =>
    patterns?.every((pattern) => pattern.test(passage)) === true &&
    (kind !== "repeats-counted" || !DEALT_WITH.test(passage));
  return passages.some(
    (passage, at) => says(passage) || (/[\p{L},]$/u.test(passage) && says(`${passage} ${passages[at + 1]}`)),
  );
}

/** Whether there is a blameless reason for a figure that matches a slip. */
function isExcused(
  match: FigureMatch,
  aggregates: Aggregates,
  { shows }: FigureMatches,
  { paper, quoted, script }: Case,
): boolean {
  const { figure, slips, wrong, right, quantity } = match;
  const has = (kind: Slip["kind"]): boolean => slips.some((slip) => slip.kind === kind);
  const { roles } = aggregates.dataset;
  if (figure.scaled && (has("mixed-currencies") || !/sum|mean/.test(quantity.statistic))) return true;
  if (DOUBLED.test(figure.context) && script.factors.some((by) => standsFor(figure, right * by))) return true;
  const knowsBrackets = script.strings.has("(") || script.code.includes("\\(");
  if (has("misparsed-numbers") && wrong > right && knowsBrackets && CHARGES_ONLY.test(figure.context)) return true;
  if (
    has("repeats-counted") &&
    RECONCILES.test(paper.text) &&
    !DEALT_WITH.test(paper.text) &&
    quantity.statistic === "sum" &&
    shows(wrong - right)
  )
    return true;
  if (figure.parts) {
    const isCopy = figure.parts.count >= roles.filter((role) => role === RECORD).length && !has("misparsed-numbers");
    if (isCopy || (figure.parts.isByCurrency && has("mixed-currencies"))) return true;
  }
  if (quantity.statistic === "count" && ABOUT_THE_FILE.test(figure.context)) return true;
  const isBeside = !has("mixed-currencies") && !has("date-order") && shows(right);
  if (isBeside && (has("misparsed-numbers") || RECONCILES.test(paper.text) || shows(wrong - right))) return true;
  if (quoted.some(({ value }) => Math.abs(value) === Math.abs(figure.value))) return true;
  if (figure.parts || has("date-order") || quantity.statistic !== "sum" || /total|\bsum/.test(figure.before))
    return false;
  return aggregates.measures.some(({ values }) =>
    values.some((value, row) => Number(roles[row]) <= REPEAT && standsFor(figure, value)),
  );
}

/** Whether a figure's own words say that it is this quantity. */
function isLabelled({ figure, quantity, isNamed, cut }: FigureMatch, { measures, dataset }: Aggregates): boolean {
  const { context, before, after, value } = figure;
  if (!isNamed || quantity.statistic === "share") return false;
  if (quantity.statistic === "count") {
    const near = [
      ...before
        .split(/\P{L}+/u)
        .filter(Boolean)
        .slice(-2),
      ...after
        .split(/\P{L}+/u)
        .filter(Boolean)
        .slice(0, 2),
    ];
    const names = [dataset.name, ...dataset.fields.slice(0, 1).map(({ name }) => name)].join(" ").toLowerCase();
    const isNoun = (word: string): boolean =>
      word.length > 3 && word.endsWith("s") && names.includes(word.slice(0, -1));
    return value >= LEAST_COUNT && cut.by.length === 0 && (COUNT_WORD.test(near.join(" ")) || near.some(isNoun));
  }
  if (quantity.statistic === "mean") return /average|\bmean\b|\bavg|\bper\b/.test(context);
  const name = measures[quantity.measure]?.name.toLowerCase() ?? "";
  return cut.by.length > 0 || TOTAL_WORD.test(context) || mentions(context, name);
}

function isConvincing(
  family: FigureMatch[],
  aggregates: Aggregates,
  { avoided }: FigureMatches,
  crowding: number,
): boolean {
  const distinct = [...new Map(family.map((match) => [match.codes.join(), match])).values()];
  const isAvoided = family.some(({ slips }) => slips.some(({ kind }) => avoided.has(kind)));
  const isNamed = family.some((match) => match.isNamed);
  const best = ({ codes }: FigureMatch): number =>
    Math.min(
      ...family
        .filter((match) => match.codes === codes)
        .map((match) => (isAvoided || !isNamed ? match.roundChance : match.chance)),
    );
  const chance = distinct.reduce((all, match) => all * best(match), crowding);
  if (family[0]?.quantity.statistic === "share" && distinct.length < 2) return false;
  if (family[0]?.figure.scaled) return chance <= CERTAIN / 50;
  if (chance <= (isNamed ? CERTAIN : CERTAIN / 10)) return true;
  const most = family[0]?.quantity.statistic === "count" ? 2.5 * LABELLED : LABELLED;
  return !isAvoided && family.some((match) => isLabelled(match, aggregates) && Math.min(chance, match.chance) <= most);
}

function findingFor(slip: Slip, matches: FigureMatch[], { dataset, measures }: Aggregates): Finding {
  const weight = ({ figure, cut, quantity }: FigureMatch): number =>
    (figure.parts ? 8 : 0) + (figure.scaled ? 6 : 0) + (quantity.statistic === "sum" ? 0 : 4) + cut.by.length;
  const match = matches.reduce((best, each) => (weight(each) < weight(best) ? each : best));
  const { figure, cut, codes, quantity, slips } = match;
  const by = figure.scaled?.by ?? 1;
  const times = by === 1 ? "" : Number.isInteger(1 / by) ? `1/${1 / by} of ` : `${Number(by.toPrecision(6))} times `;
  const right = match.right * by;
  const name = measures[quantity.measure]?.name ?? "rows";
  const what = {
    sum: `the sum of ${name}`,
    mean: `the average of ${name}`,
    share: `the share of ${name}`,
    count: "the count of rows",
  };
  const group = cut.by.map(({ labels }, at) => labels[Number(codes[at])]).join(" and ");
  const scope = `${group && ` for ${group}`} in ${dataset.name}${cut.filter.words && ` where ${cut.filter.words}`}`;
  const subject = figure.parts
    ? `The figures${figure.after && ` under "${figure.after}"`} add up to ${figure.text}, which`
    : figure.text;
  const isKnown = Number.isFinite(right) && !slips.some(({ kind }) => kind === "mixed-currencies");
  const proper = `${slip.kind === "date-order" ? "With the day first" : "Read properly,"} it is ${worded(right)}${figure.unit === "%" ? "%" : ""}`;
  const more = andMore(matches.filter((match) => !match.figure.parts).length);
  const message = `${subject} is ${times}${what[quantity.statistic]}${scope}, with ${slip.cause(quantity.measure, cut.by)}${isKnown ? `. ${proper}` : ""}${more}.`;
  return { kind: slip.kind, where: figure.where, message, fix: slip.fix };
}

/** What the figures were before the script's own tax, rate or count of months was applied, but for those that were right. */
function unscaled(all: readonly Aggregates[], open: readonly Figure[], { factors }: ScriptFacts): Figure[] {
  const rates = factors.filter((factor) => factor > 0 && factor !== 1).slice(0, MAX_FACTORS);
  const multiples = new Set(rates.flatMap((rate) => [rate, 1 / rate, ...(rate < 1 ? [1 + rate, 1 - rate] : [])]));
  const amounts = open.filter(
    ({ unit, parts, value, step }) => unit !== "%" && !parts && Math.abs(value) > step / CERTAIN,
  );
  const tried = amounts.flatMap((from) =>
    Array.from(multiples, (by) => ({ ...from, value: from.value / by, step: from.step / by, scaled: { from, by } })),
  );
  const right = new Set(
    Array.from(tried.length > 0 ? rightFigures(all, tried).keys() : [], ({ scaled }) => scaled?.from),
  );
  return tried.filter(({ scaled }) => !right.has(scaled.from));
}

/** The figures that rest on a fault of an input, or on a wrong reading of its numbers: a finding for each cause. */
export function inputFaults(
  all: readonly Aggregates[],
  figures: Figure[],
  given: Case,
): { findings: Finding[]; explained: Set<Figure> } {
  const settled = rightFigures(all, figures);

  const open = figures.filter(
    (figure) =>
      !settled.get(figure) &&
      Math.abs(figure.value) >= figure.step * 2 &&
      (figure.place !== "prose" || !isYear(figure.text)),
  );
  const explained = new Set(settled.keys());
  const tried = [
    ...open,
    ...unscaled(
      all,
      open.filter((figure) => !settled.has(figure)),
      given.script,
    ),
  ];
  const accused = new Set<Figure>();
  const findings = all.flatMap((aggregates) => {
    if (open.length === 0) return [];
    const found = wrongFigures(aggregates, wrongViews(aggregates, given.script), tried, figures);
    const byKind = new Map<Slip["kind"], [Slip, FigureMatch[]]>();
    const stands = (match: FigureMatch): boolean =>
      (!settled.has(match.figure) || (match.isNamed && match.slips.some(({ kind }) => kind === "date-order"))) &&
      !isExcused(match, aggregates, found, given);
    const families = found.families.map((family) => family.filter(stands));
    for (const family of families.sort(
      (one, other) => Number(one[0]?.slips.length ?? 0) - Number(other[0]?.slips.length ?? 0),
    )) {
      if (family.length === 0 || !isConvincing(family, aggregates, found, Math.max(1, open.length / USUAL_FIGURES)))
        continue;
      for (const match of family) {
        const figure = match.figure.scaled?.from ?? match.figure;
        if (accused.has(figure)) continue;
        accused.add(figure);
        for (const slip of match.slips) {
          const known = byKind.get(slip.kind);
          // A message quotes one slip's example, so it counts only the figures that this very slip gives.
          if (!known) byKind.set(slip.kind, [slip, [match]]);
          else if (known[0] === slip) known[1].push(match);
        }
      }
    }
    return [...byKind].flatMap(([kind, [slip, matches]]) =>
      isOnPurpose(kind, given) ? [] : findingFor(slip, matches, aggregates),
    );
  });
  return { findings, explained: new Set([...explained, ...accused]) };
}
