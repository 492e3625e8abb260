// A typed number is accused only on evidence that it poses as a result. The rest may be the author's to choose.
import { type Figure, isYear, mentions, roundStep } from "../figure.js";
import { FigureIndex } from "../figure-index.js";
import { type Aggregates, groupNames } from "../inputs/aggregates.js";
import type { Paper } from "../paper/paper.js";
import type { ScriptFacts, Typed } from "../script.js";

/** An amount that a document shows because a script or its author spelt it out. */
export interface TypedFigure {
  figure: Figure;
  /** Undefined in a file that no script made. */
  source: Typed | undefined;
  /** It poses as a result. */
  isClaim?: boolean;
  /** The script has it as a number, with which it may calculate. */
  isInCode?: boolean;
}

/** What data comes to, and what it is held against. */
const RESULT =
  "revenues?|sales|turnover|takings|profit|income|spend(?:ing)?|balance|margin|growth|churn|retention|share|target|budget|forecast|total|umsatz|gewinn|gesamt|chiffre d.affaires|ventes|ventas|ingresos|vendas|fatturato|omzet";
const HEDGE = "(?:(?:about|around|roughly|approximately|nearly|almost|just|only) |[~≈] ?)?";
/** Joins a subject to its figure: "Revenue in May was", "a target of", "Sales:". */
const LINK = new RegExp(
  `^(?:\\s*[:=–—]?|(?: [^\\s,;]+){0,4}(?::| (?:is|are|will be|beträgt|betrug|(?:est|était|es|fue|fueron) de|(?:was|were|stood at)(?: over| under)?))| of| at)\\s*${HEDGE}$`,
);
/** These say that a figure came about, whatever its subject. */
const HAPPENED = new RegExp(
  `(?:\\b(?:made|earned|spent|billed|sold|reached|totall?ed|came to|accounted for|against(?: a \\w+ of)?|rose|grew|fell|dropped|increased|decreased|declined)(?: by| to)?|(?:\\b(?:is|are|was|were)|[,(]|^) ?(?:up|down)(?: by)?|\\b(?:up|down|rose|grew|fell|moved|went)\\b[^,;]* from) ${HEDGE}$`,
);
/** Over a column, these too name a result, though in a sentence they are as often a price. */
const AMOUNTS = /^(amount|charges|costs?|paid|betrag|montant|importe)\b/;
const REPORTED = new RegExp(`\\b(was|were) ${HEDGE}$`);
const EARLIER = /^ (last|the (previous|prior)) (year|quarter|month|week)|^ a year (ago|earlier)/;
const PAST = /\b(was|were)\b/;
const SUPPOSED =
  /\b(assum|suppos|illustrat|hypothetical|scenario|placeholder|parameter|inputs\b|(?<!for )example|sample (data|figures|values)|dummy|annahme|hypothèse|supuesto)/;
const PROPOSED =
  /\b(if|would|could|should|might|must|shall|new|recommend\w*|propos\w*|suggest\w*|estimat\w*|guess|say|what.if|sensitivity|(base|best|worst|low|high) case|next steps?|actions?|aim|goals?|set)\b/;
/** After a figure, or in its header. */
const BOUND = /^\s*(\+|[-–] ?\p{Sc}?\d|(or|and) (more|less|over|above|under|below|up))/u;
const BOUND_HEADER = /\b(above|over|under|below|from|up to|limit|threshold|band|min|max)\b/;
/** Nobody chooses an amount with five digits that count, such as 682.75. */
const MEASURED = 10_000;
/** A smaller amount beside a result's name is as likely to be a fee or a price. */
const LEAST_RESULT = 100;

const digitsOf = (figure: Figure): number => Math.abs(figure.value) / roundStep(figure);
const isMoney = ({ unit }: Figure): boolean => /\p{Sc}|^[A-Z]{3}$|kr/u.test(unit);

/** Whether it is an amount or a percentage, and not a year, a small count or a sum that is not printed. */
export function isTraceable(figure: Figure): boolean {
  const { text, value, unit, place } = figure;
  if (place === "column" || Math.abs(value) <= 0.05 || isYear(text)) return false;
  if (unit === "%") return Math.abs(value) !== 100;
  return isMoney(figure) || (unit === "" && Math.abs(value) >= LEAST_RESULT && (place === "cell" || /\D/.test(text)));
}

interface Setting {
  paper: Paper;
  script: ScriptFacts;
  inputs: readonly Aggregates[];
  /** The figures of the inputs' prose, unless the document is an edit, which is there to change them. */
  quoted: readonly Figure[];
}

/** What a figure about the data may be called: a result, or a column or a term of an input, or one of its groups. */
interface Subjects {
  results: string[];
  groups: string[];
}

function subjectsOf({ inputs, paper: { text }, quoted }: Setting): Subjects {
  // "The rent is £46,750" in an input makes a quotation of any other figure that is given for the rent.
  const terms = quoted
    .filter(isMoney)
    .flatMap(({ before }) => /(\p{L}{4,})(?: \p{L}{1,3})?:? $/u.exec(before)?.[1] ?? []);
  const columns = inputs.flatMap(({ measures }) => measures.map(({ name }) => name.toLowerCase()));
  const results = text.match(new RegExp(`\\b(${RESULT})\\b`, "g")) ?? [];
  const groups = [...new Set(groupNames(inputs))].filter((name) => /\p{L}{3}/u.test(name) && mentions(text, name));
  return { results: [...new Set([...results, ...columns, ...terms])], groups };
}

/** Whether its own words give a figure as the value of one of the subjects. */
function isValueOf(figure: Figure, { results, groups }: Subjects): boolean {
  const { before, after, place, unit, step, value, context, text } = figure;
  const isRound = digitsOf(figure) < 100;
  const names = (words: string, all: string[]): boolean => all.some((name) => mentions(words, name));
  if (unit === "%" ? step >= 1 : Math.abs(value) < LEAST_RESULT) return false;
  if (place === "cell") {
    if (BOUND_HEADER.test(after)) return false;
    // Under a bare year or quarter, the row alone says what a figure is.
    if (names(before, groups) && (names(after, results) || !/\p{L}{4}/u.test(after))) return true;
    return names(before, results) || (unit !== "%" && !isRound && (names(after, results) || AMOUNTS.test(after)));
  }
  // A headline figure has only a caption.
  if (!/\p{L}/u.test(before)) return context.split(" ").length <= 4 && names(context.replace(text, ""), results);
  if (unit !== "%" && !isRound && REPORTED.test(before)) return true;
  const isLinked = (name: string): boolean => {
    const at = before.lastIndexOf(name);
    const link = before.slice(at + name.length);
    if (!mentions(before, name) || !LINK.test(link)) return false;
    // Round numbers are what people choose, so one must be reported, or be all that its sentence says.
    return (
      !isRound || PAST.test(link) || (/^\W*(the |our |total )*$/.test(before.slice(0, at)) && /:|is|are/.test(link))
    );
  };
  return [...results, ...groups].some(isLinked) || results.some((name) => after.startsWith(` in ${name}`));
}

/** Whether the script calculates with a number, or holds something against it, as with a rate or a limit. */
function isApplied({ value, unit }: Figure, { factors, limits }: ScriptFacts): boolean {
  const size = Math.abs(value);
  const forms = unit === "%" ? [size, size / 100, 1 + size / 100, 1 - size / 100] : [size];
  return [...factors, ...limits].some((number) => forms.some((form) => Math.abs(form - number) < 1e-9));
}

function looksMeasured(figure: Figure): boolean {
  const size = Math.abs(figure.value);
  // Without a currency, only its cents tell an amount from a code.
  const isSum = isMoney(figure) ? size >= LEAST_RESULT : figure.unit === "" && size >= 1000 && !Number.isInteger(size);
  // A band or a price may end at 4,999.99.
  return isSum && [0, figure.step].every((by) => digitsOf({ ...figure, value: size + by }) >= MEASURED);
}

function isClaim(figure: Figure, script: ScriptFacts, subjects: Subjects): boolean {
  const { place, before, after } = figure;
  if (place === "prose" && BOUND.test(after)) return false;
  if (place === "prose" && (HAPPENED.test(before) || EARLIER.test(after))) return true;
  return !isApplied(figure, script) && (looksMeasured(figure) || isValueOf(figure, subjects));
}

/** Whether the document owns that a figure is an assumption or a proposal. */
function isOwned(figure: Figure): boolean {
  const { before, after, context, text, place } = figure;
  const lead = place === "cell" ? context : context.slice(0, context.indexOf(text.toLowerCase()));
  // "Assuming that the export is whole, revenue was…" still reports.
  const isReport = PAST.test(before) || HAPPENED.test(before);
  const near = isReport ? String(lead.split(/[,;] /).at(-1)) : `${lead} ${figure.heading.toLowerCase()}`;
  if (SUPPOSED.test(`${near} ${isReport ? after : context}`)) return true;
  const isProposed = PROPOSED.test(near) || /^[^,;]*\b(would|could|estimat)/.test(after);
  return isProposed && (digitsOf(figure) < MEASURED || /\bif\b/.test(before));
}

/** The amounts of a document that stand in its scripts or their arguments. With no script, all of them. */
export function typedFigures(figures: readonly Figure[], setting: Setting): TypedFigure[] {
  const { script } = setting;
  const keyOf = ({ value, unit }: Figure): string => `${Math.abs(value)}${unit === "%"}`;
  const spelt = withoutAccidents(speltIn(script, figures.filter(isTraceable)), figures);
  if (spelt.length === 0) return [];
  // What is called an assumption once need not be called so each time.
  const owned = new Set(figures.filter(isOwned).map(keyOf));
  const subjects = subjectsOf(setting);
  const claimed = new Set(spelt.flatMap(({ figure }) => (isClaim(figure, script, subjects) ? keyOf(figure) : [])));
  const inCode = new Set(script.typed.flatMap(({ isText, value }) => (isText ? [] : value)));
  return spelt.map(({ figure, source }) => ({
    ...{ figure, source, isInCode: source !== undefined && inCode.has(source.value) },
    isClaim: claimed.has(keyOf(figure)) && !owned.has(keyOf(figure)),
  }));
}

/** A share or a round amount in a column that was calculated may by accident equal some number of the code, or of a sentence. */
function withoutAccidents(spelt: TypedFigure[], figures: readonly Figure[]): TypedFigure[] {
  const all = new Set(spelt.map(({ figure }) => figure));
  return spelt.filter(({ figure, source }) => {
    const isSpeltForProse = (): boolean =>
      figures.some(({ place, value }) => place === "prose" && Math.abs(value) === Math.abs(figure.value));
    if (figure.place !== "cell" || !source || digitsOf(figure) >= MEASURED) return true;
    if (source.isText && !isSpeltForProse()) return true;
    const column = figures.filter(
      ({ place, after, heading }) => place === "cell" && after === figure.after && heading === figure.heading,
    );
    return column.filter((each) => all.has(each)).length * 2 > column.length;
  });
}

/** Whether a figure is this very literal: as a string spells it, or a number with digits enough to be no accident. */
function isLiteral(figure: Figure, { isText, value }: Typed, scale: number): boolean {
  const isSame = Math.abs(Math.abs(figure.value) - Math.abs(value * scale)) < 1e-9;
  if (isText) return isSame && scale === 1;
  if (figure.unit !== "%") return scale === 1 && (isSame || digitsOf(figure) >= 100);
  return isSame ? digitsOf(figure) >= 10 && !Number.isInteger(value) : digitsOf(figure) >= 100;
}

function speltIn(script: ScriptFacts, amounts: readonly Figure[]): TypedFigure[] {
  if (script.code === "") return amounts.map((figure) => ({ figure, source: undefined }));
  const index = new FigureIndex(amounts);
  const found = new Map<Figure, Typed>();
  for (const source of script.typed)
    for (const scale of [1, 100])
      for (const figure of index.at(source.value * scale))
        if (!found.has(figure) && isLiteral(figure, source, scale)) found.set(figure, source);
  return amounts.flatMap((figure) => (found.has(figure) ? { figure, source: found.get(figure) } : []));
}

const INVENTION =
  /(?<=\b(?:make|create|generate|add|fill|write|give|produce|populate|use)\b.{0,80})(?<!\b(?:the|this|these|attached|my|our) )\b(dummy|fake|fictional|fictitious|made.up|mock|sample|example|placeholder|test) (data|rows?|records?|figures|numbers|values|amounts|invoices?|budget)|\b(make up|invent) (some|an?|the|plausible|realistic)\b|\b(draft|propose|suggest|come up with|sketch|plan) (me |us )?(an?|some) (\w+ ){0,2}(budget|prices?|price list|pricing|quote|estimate|targets?)\b/i;

/** Whether the person asks for figures to be made up. */
export function asksForInvention(said: string): boolean {
  return said.split(/[.!?\n]/).some((sentence) => {
    const at = sentence.search(INVENTION);
    return at !== -1 && !/\b(no|not|never|without|remove|exclude|ignore|drop)\b|n['’]t/i.test(sentence.slice(0, at));
  });
}
