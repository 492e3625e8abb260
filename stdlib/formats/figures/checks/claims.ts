// A typed number is at fault only if it poses as a finding. A limit, a rate or an open guess is the author's to choose.
import { type Figure, isYear, mentions, roundStep } from "../figure.js";
import { FigureIndex } from "../figure-index.js";
import { type Aggregates, groupNames } from "../inputs/aggregates.js";
import type { ScriptFacts, Typed } from "../script.js";

/** An amount that a document shows because a script or its author spelt it out. */
export interface TypedFigure {
  figure: Figure;
  /** Undefined in a file that no script made. */
  source: Typed | undefined;
}

const MONEY_WORD =
  /revenue|sales|costs?\b|total|amount|spen[dt]|budget|profit|balance|price|fees?\b|income|target|value|paid|owed|forecast/;
const NOT_AN_AMOUNT =
  /\b(zip|postcode|phone|tel|po|sku|section|clause|version|v|pages?|pp?\.|figure|table|no\.|number|invoice|order|ref\.?|id|code|account|suite|room|box|iso|form|§)\s*:?\s*$/;
const RESULT_WORD =
  /\b(up|down|gr[eo]w|rose|rise|fell|fall|increase|decrease|decline|drop|margin|share|ahead|behind|higher|lower|churn|retention|change|yoy|account(s|ed) for|of (the |all )?(total|revenue|sales))/;
const PAST =
  /\b(was|were|rose|grew|fell|dropped|increased|decreased|declined|reached|came|made|earned|spent|moved|went|totall?ed)\b/;
const HAPPENED = new RegExp(`${PAST.source}|\\b(up|down)\\b(?! to)`);
const SUPPOSED =
  /\b(assum|suppos|illustrat|hypothetical|scenario|placeholder|(?<!for )example|sample (data|figures|values)|dummy|annahme|hypothèse|supuesto)/;
/** Just before a figure, or just after it. */
const SETTING =
  /\b(tax rate|exchange|fx\b|confidence|threshold|toleran|cut-?off|materiality|nearest|rounded to|(steps|bands|bins|multiples|increments) of)/;
/** What follows these is open to doubt, if it is round. */
const PROPOSED =
  /\b(if|would|could|should|might|recommend\w*|propos\w*|suggest\w*|estimat\w*|guess|say|what.if|sensitivity|(base|best|worst|low|high) case|next steps?|actions?|aim)\b|^\W*(?:\d+[.)] )?(cut|raise|reduce|lower|lift|cap|set|ask|negotiate|offer|allow|invest|consider)\b/;
/** The terms of a rule or of a calculation. */
const TERM =
  /\b(allowance|rates?|cap(ped)?|floor|ceiling|limit|factor|multiplier|converted|must|shall|us(es|ing)|appl(y|ies|ied)|per \p{L}+|to the \p{L}+)\b|=/u;
const LOOKS_AHEAD = /\b(will|forecast|project(ed|ion|ing)|outlook|plan|expect|aim|goal|target|a year|per (year|annum))/;
const RATE_BEFORE = /(?:\b(?:at|rate|per|top|bottom|discount|commission|interest|tax|vat)\b[^.\d]{0,12}|=\s*)$/;
const UNIT_BEFORE = /\b(per|every|each|in)\s*$/;
const LIMIT_BEFORE =
  /(?:over|under|above|below|than|least|most|up to|exceed\w*|between|within|limit|minimum|maximum|[<>≤≥]=?)\s*(?:of\s*)?$/;
const LIMIT_AFTER = /^\s*(?:\+|or (?:more|less|over|above|under|below)|and (?:over|above|up|under|below)|limit)/;
const [RANGE_BEFORE, RANGE_AFTER] = [/\d\w?%? ?(?:[-–]|to|and)\s*\p{Sc}?$/u, /^\s*(?:[-–]|to) ?\p{Sc}?\d/u];
const LIMIT_HEADER =
  /^(from|(up )?to|min(imum)?|max(imum)?)\P{L}*$|\b(from|bound|band|bracket|range|bin|bucket|tier|limit|above|over|under|below|up to)\P{L}*$/u;

const digitsOf = (figure: Figure): number => Math.abs(figure.value) / roundStep(figure);

function isAmount(figure: Figure): boolean {
  const { text, value, unit, place, before, after, context, step } = figure;
  if (place === "column" || Math.abs(value) <= 0.05 || isYear(text)) return false;
  if (unit === "%") return Math.abs(value) !== 100 && RESULT_WORD.test(context) && !RATE_BEFORE.test(before);
  if (digitsOf(figure) === 1 && UNIT_BEFORE.test(before)) return false;
  if (/\p{Sc}|^[A-Z]{3}$|kr/u.test(unit))
    return !(Math.abs(value) < 10 && (RATE_BEFORE.test(before) || /^\s*(=|per\b|to the)/.test(after)));
  if (unit !== "" || NOT_AN_AMOUNT.test(before)) return false;
  const isMoney = MONEY_WORD.test(place === "cell" ? context : before);
  if (place === "cell")
    return Math.abs(value) >= (isMoney ? 100 : 1000) || (isMoney && step < 1 && Math.abs(value) >= 10);
  const isLarge = Math.abs(value) >= 1000 && (isMoney || (/\D/.test(text) && digitsOf(figure) >= 10));
  return isLarge || (isMoney && step === 0.01 && Math.abs(value) >= 10);
}

/** "Orders over $1,000" has a limit. "Revenue was over $1,000" has none. */
function isLimit(figure: Figure, { limits, typed }: ScriptFacts): boolean {
  const { value, step, before, after, place } = figure;
  const isNear = (limit: number): boolean => [limit, limit * 100].some((each) => Math.abs(each - Math.abs(value)) <= 1);
  // A band ends at 2,499 or 2,499.99, and the next starts at 2,501.
  const isRound = [0, step, -step].some((by) => digitsOf({ ...figure, value: value + by }) < 1000);
  const isRange = RANGE_BEFORE.test(before) || RANGE_AFTER.test(after);
  if (place === "cell" ? LIMIT_HEADER.test(after) : isRange && !HAPPENED.test(before)) return isRound;
  if (!isRange && !LIMIT_BEFORE.test(before) && !LIMIT_AFTER.test(after)) return false;
  if (limits.some(isNear) || (isRound && /\b(any|every|that|which|whose)\b/.test(before))) return true;
  const isInCode = typed.length === 0 || typed.some((each) => !each.isText && isNear(each.value));
  if (isInCode) return (isRound || !HAPPENED.test(before)) && !/\b(up|down|rose|fell|grew)\b(?! to)/.test(before);
  return isRound && !HAPPENED.test(before);
}

/** A percentage is a rate that was chosen, unless it looks measured or the words say that it came about. */
function isRate(figure: Figure, { typed, factors }: ScriptFacts, isOfGroup: boolean): boolean {
  const { value, step, context, heading, place } = figure;
  const size = Math.abs(value) / 100;
  const isIt = (number: number): boolean =>
    [size * 100, size, 1 + size, 1 - size].some((each) => Math.abs(each - number) < 1e-9);
  if (factors.some(isIt)) return true;
  if (isOfGroup || (place === "prose" && PAST.test(context))) return false;
  if (LOOKS_AHEAD.test(`${context} ${heading.toLowerCase()}`)) return true;
  if (place === "prose") return step === 1 && !HAPPENED.test(context);
  return typed.some(({ isText, name, value }) => !isText && !name && value < 1 && isIt(value));
}

/** In any language, a number that the script holds records against, and that parts them, is a limit. */
function partsRecords({ value }: Figure, { limits }: ScriptFacts, inputs: readonly Aggregates[]): boolean {
  const parts = (values: Float64Array): boolean =>
    values.some((each) => each < value) && values.some((each) => each > value);
  return (
    limits.includes(value) &&
    inputs.some(({ measures }) => measures.some(({ values, fields }) => fields.length === 1 && parts(values)))
  );
}

function isChosen(figure: Figure, script: ScriptFacts, inputs: readonly Aggregates[]): boolean {
  const { value, before, after, context, text, unit, place } = figure;
  if (SETTING.test(`${before} ${after}`) || isLimit(figure, script) || partsRecords(figure, script, inputs))
    return true;
  const lead = place === "cell" ? context : context.slice(0, context.indexOf(text.toLowerCase()));
  // "Assuming that the export is whole, revenue was…" still reports.
  const isReport = PAST.test(before);
  const near = isReport ? String(lead.split(/[,;] /).at(-1)) : `${lead} ${figure.heading.toLowerCase()}`;
  if (SUPPOSED.test(`${near} ${isReport ? after : context}`)) return true;
  const isProposed = PROPOSED.test(near) || /^[^,;]*\b(would|could|estimat)/.test(after);
  if (isProposed && (digitsOf(figure) < 1000 || /\bif\b/.test(before))) return true;
  // A figure beside a region's or a product's name is about the data.
  const isOfGroup = (): boolean => groupNames(inputs).some((name) => mentions(context, name));
  if (unit === "%") return isRate(figure, script, isOfGroup());
  if (isReport || !TERM.test(`${before} ${after.split(/[,;]/)[0]}`)) return false;
  const isWorkedWith = script.typed.some((each) => !each.isText && each.value === Math.abs(value));
  return (isWorkedWith || digitsOf(figure) < 100 || /\b(convert|[a-z]{3} \| rate)|=/.test(context)) && !isOfGroup();
}

/** The amounts of a document that stand in its scripts or their arguments. With no script, all of them. */
export function typedFigures(
  figures: readonly Figure[],
  script: ScriptFacts,
  inputs: readonly Aggregates[],
): TypedFigure[] {
  const keyOf = ({ value, unit }: Figure): string => `${Math.abs(value)}${unit === "%"}`;
  const spelt = withoutAccidents(speltIn(script, figures.filter(isAmount)), figures);
  const keys = new Set(spelt.map(({ figure }) => keyOf(figure)));
  // What is called an assumption or a limit once need not be called so each time.
  for (const figure of figures)
    if (keys.has(keyOf(figure)) && isChosen(figure, script, inputs)) keys.delete(keyOf(figure));
  return spelt.filter(({ figure }) => keys.has(keyOf(figure)));
}

/** A share or a round amount in a column that was calculated may equal some number of the code by accident. */
function withoutAccidents(spelt: TypedFigure[], figures: readonly Figure[]): TypedFigure[] {
  const all = new Set(spelt.map(({ figure }) => figure));
  return spelt.filter(({ figure, source }) => {
    if (figure.place !== "cell" || source?.isText !== false || (figure.unit !== "%" && digitsOf(figure) >= 10))
      return true;
    const column = figures.filter(
      ({ place, after, heading }) => place === "cell" && after === figure.after && heading === figure.heading,
    );
    return column.filter((each) => all.has(each)).length * 2 > column.length;
  });
}

function speltIn(script: ScriptFacts, amounts: readonly Figure[]): TypedFigure[] {
  if (script.code === "") return amounts.map((figure) => ({ figure, source: undefined }));
  const index = new FigureIndex(amounts);
  const found = new Map<Figure, Typed>();
  for (const source of script.typed) {
    const asPercent = source.isText ? [] : index.at(source.value * 100).filter(({ unit }) => unit === "%");
    const isSpelt = ({ value, step, unit }: Figure): boolean =>
      // A small number in code is a place or a size far more often than the percentage that a calculation gave.
      !(unit === "%" && !source.isText && Number.isInteger(value)) &&
      (Math.abs(Math.abs(value) - Math.abs(source.value)) < 1e-9 || (!source.isText && step < Math.abs(value) / 10));
    for (const figure of [...index.at(source.value).filter(isSpelt), ...asPercent])
      found.set(figure, found.get(figure) ?? source);
  }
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
