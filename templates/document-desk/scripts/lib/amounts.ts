// Tells which columns hold amounts. The figures and how they relate count most, since that holds in any language.
import { wordsOf } from "./names.js";
import { isNear, isYear, type Row } from "./rows.js";
import type { Table } from "./table.js";

export interface Amount {
  name: string;
  /** How much speaks for its being the table's main amount. Below 0, more speaks against adding it up at all. */
  score: number;
  /** Its total means something, whether or not it is the main one. */
  isAdditive: boolean;
}

interface Figures {
  name: string;
  /** By row, with NaN where there is no number. */
  values: number[];
  filled: number[];
}

/** Of a column with nothing for or against it. */
export const PLAIN_SCORE = 2;
/** Enough rows to tell a relation from chance, and few enough to try every three columns. */
const [SAMPLED_ROWS, RELATED_COLUMNS] = [200, 24];

// Names as `wordsOf` spells them.
const CODE =
  /\b(ids?|code|codigo|codice|kode?|zip|postcode|plz|phone|tel|telefon|sku|ean|isbn|ref|rank|index|cent(er|re|ro)|kostenstelle|konto|version)\b|(\bno|nr|nummer|(?<!of )\b(number|numero))$|^(n|no|nr|numero) (?!of)|^(sales |purchase )?(order|invoice|account)$|番 号|编 号|номер|код/;
const PERIOD = /^(fiscal )?(year|quarter|month|week|day|jahr|monat|annee|mois|ano|anno|mese?|jaar|rok|год|年)$/;
const MEASURE =
  /\b(age|alter|edad|rate|ratio|percent(age)?|pct|prozent|taux|lat(itude)?|lon(gitude)?|lng|temp(erature?)?|rating|score|grade|average|avg|mean|median)\b/;
const PRICE =
  /price|preis|prix|precio|preco|prezzo|prijs|fiyat|\bpris|cena|цена|[单単] [价価]|\b(unit cost|per|each|unitari[oa])\b/;
const MONEY =
  /revenue|amount|sales|total|value|cost|spend|income|salary|umsatz|betrag|summe|gesamt|kosten|montant|chiffre|vente|venta|venda|importe?o?\b|ingreso|valor|ricav|omzet|bedrag|belopp?|kwota|tutar|toplam|\bwert\b|сумма|выручка|金 [额額]|売 上|销 售|\b(usd|eur|gbp|chf)\b/;
const EXTRA = /\b(tax|vat|gst|mwst|ust|tva|iva|btw|moms|discount|rabatt|fees?|tip|shipping|commission)\b|steuer|税|ндс/;
const QUANTITY = /\b(units|qty|quantity|count|hours|menge|anzahl|stuck|quantite|cantidad|quantita|aantal)\b|数 量/;

/** camelCase is taken apart, so that "OrderID" has the word "id". */
const spelt = (name: string): string => wordsOf(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).join(" ");
const isNamed = ({ name }: Figures): boolean => MONEY.test(spelt(name)) || QUANTITY.test(spelt(name));
const hasCents = ({ filled }: Figures): boolean => filled.some((value) => !Number.isInteger(value));

export const namesPeriod = (name: string): boolean => PERIOD.test(spelt(name));

/** Whether a column is of amounts such as "$10" and "€12", which `read` leaves as text. */
export function hasMixedUnits({ findings, rows }: Table, name: string): boolean {
  const isMixed = findings.some(({ kind, column }) => kind === "mixed-currencies" && column === name);
  return isMixed && rows.some((row) => typeof row[name] === "string" && /\d/.test(row[name]));
}

export function holdsNumbers(rows: Row[], name: string): boolean {
  const filled = rows.filter((row) => row[name] !== null);
  return filled.filter((row) => typeof row[name] === "number").length > filled.length / 2;
}

/** The columns that could be added up, the likeliest first. */
export function amountsOf(table: Table): Amount[] {
  const step = Math.ceil(table.rows.length / SAMPLED_ROWS);
  const figuresOf = (name: string): Figures => {
    const all = table.rows.map((row) => (typeof row[name] === "number" ? row[name] : Number.NaN));
    return {
      name,
      values: all.slice(0, SAMPLED_ROWS),
      filled: all.filter(Number.isFinite).filter((_, at) => at < SAMPLED_ROWS || at % step === 0),
    };
  };
  const columns = table.headers
    .filter((name) => holdsNumbers(table.rows, name))
    .map(figuresOf)
    .filter((column) => !isLabel(column));
  const related = columns.filter((column) => isNamed(column) || !isSequence(column)).slice(-RELATED_COLUMNS);
  const roles = rolesOf(related);
  const amounts = columns.map((column): Amount => {
    const { name, filled } = column;
    const [words, role] = [spelt(name), roles.get(column)];
    const isFraction = hasCents(column) && filled.every((value) => Math.abs(value) <= 1);
    const isRate = name.includes("%") || (isFraction && !table.durations.includes(name));
    const isMeasure = isRate || role === "balance" || (MEASURE.test(words) && !/total/.test(words));
    const isPrice = PRICE.test(words) && !/total|gesamt/.test(words) && role !== "product";
    const isSmall = related.some((other) => (hasCents(other) || isNamed(other)) && isSmallBeside(column, other));
    const hasSign = table.changes.some(({ kind, column }) => kind === "currency-signs" && column === name);
    const mayBeCodes = !isNamed(column) && !isPrice && !hasSign && !role;
    const signs: Array<[boolean, number]> = [
      [role === "product", 4],
      [role === "sum", 3],
      [hasSign || /\p{Sc}/u.test(name) || table.headers.includes(`${name} currency`), 2],
      [MONEY.test(words) && !EXTRA.test(words) && !isPrice, 2],
      [hasCents(column), 1],
      [table.durations.includes(name), 2],
      [role === "factor" || isPrice || EXTRA.test(words) || isSmall, -1.5],
      [mayBeCodes && isOneLength(column), -1],
      [mayBeCodes && (isSequence(column) || looksLikeCodes(column, table)), -4],
      [isMeasure, -6],
    ];
    const score = signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), PLAIN_SCORE);
    const isDoubtful = isPrice || (mayBeCodes && isOneLength(column)) || (role === "factor" && !QUANTITY.test(words));
    return { name, score, isAdditive: score >= 0 && !isDoubtful };
  });
  const mixed = table.headers
    .filter((name) => hasMixedUnits(table, name))
    .map((name) => ({ name, score: PRICE.test(spelt(name)) ? 0 : PLAIN_SCORE, isAdditive: false }));
  return [...amounts, ...mixed].sort((a, b) => b.score - a.score);
}

/** Whole numbers under a name for codes or periods. */
function isLabel({ name, filled }: Figures): boolean {
  const words = spelt(name);
  const isCode = name.includes("#") || (CODE.test(words) && !/total|amount|balance/.test(words));
  return filled.every(Number.isInteger) && (isCode || PERIOD.test(words));
}

/** Row numbers, or years. */
function isSequence({ filled }: Figures): boolean {
  const isCounting = filled.slice(0, SAMPLED_ROWS).every((value, at) => value === Number(filled[0]) + at);
  return filled.length >= 3 && (isCounting || filled.every(isYear));
}

/** Whole numbers, all with as many digits, and three at least. */
function isOneLength({ filled }: Figures): boolean {
  const { length } = String(filled[0]);
  return filled.every((value) => Number.isInteger(value) && value >= 100 && String(value).length === length);
}

/** Whole numbers that stand before the text that they label, or that are of one length and all start alike. */
function looksLikeCodes(column: Figures, { headers, rows }: Table): boolean {
  const { name, filled } = column;
  if (!filled.every((value) => Number.isInteger(value) && value > 0)) return false;
  const [least, most] = filled.reduce(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
    [Number.POSITIVE_INFINITY, 0],
  );
  const isText = (other: string): boolean => rows.some((row) => typeof row[other] === "string");
  const before = headers.slice(0, headers.indexOf(name));
  const after = headers.slice(before.length + 1);
  if (before.length === 0) return after.length > 0;
  const isAmongLabels = after.some(
    (other, at) => isText(other) && after.slice(at).some((last) => holdsNumbers(rows, last)),
  );
  const isAlike = least >= 1000 && most < least * 1.1 && filled.some((value) => value % 10 !== 0);
  const isSerial = least >= 100_000 || headers.some((other) => other !== name && holdsNumbers(rows, other));
  return isOneLength(column) && (isAmongLabels || (isAlike && isSerial));
}

/** Whether nearly every row that has these figures passes the test, and at least two do. */
function mostly(columns: Figures[], test: (values: number[], row: number) => boolean): boolean {
  let [passed, failed] = [0, 0];
  for (let row = 0; row < Number(columns[0]?.values.length) && failed <= 3 + passed; row++) {
    const values = columns.map((column) => column.values[row] as number);
    if (!values.every(Number.isFinite) || values[0] === 0) continue;
    if (test(values, row)) passed++;
    else failed++;
  }
  return passed >= 2 && passed >= 9 * failed;
}

/** As a tax is beside its sale, or a quantity beside its value. */
function isSmallBeside(column: Figures, other: Figures): boolean {
  return mostly([column, other], ([part = 0, whole = 0]) => Math.abs(part) <= 0.3 * Math.abs(whole));
}

type Role = "product" | "factor" | "sum" | "balance";

/** Finds quantity × price = value, net + tax = gross, a row's total, and a running balance. */
function rolesOf(columns: Figures[]): Map<Figures, Role> {
  const roles = new Map<Figures, Role>();
  const varies = ({ filled }: Figures): boolean => filled.some((value) => value !== 1);
  for (const [at, result] of columns.entries()) {
    const others = columns.filter((column) => column !== result);
    for (const [index, one] of others.entries()) {
      // With no column of quantities, a total is still a whole number of times its price.
      const isMultiple = ([total = 0, price = 0]: number[]): boolean =>
        isNear(Math.round(total / price) * price, total);
      const isLarger = result.values.some((value, row) => value > 1.5 * Number(one.values[row]));
      if (hasCents(one) && isLarger && one.filled.every((value) => value > 1) && mostly([result, one], isMultiple))
        roles.set(result, "product").set(one, "factor");
      for (const two of others.slice(index + 1)) {
        if (!varies(one) || !varies(two)) continue;
        const isRate = [one, two].some(({ filled }) => filled.every((value) => Math.abs(value) < 1));
        if (!isRate && mostly([result, one, two], ([c = 0, a = 0, b = 0]) => isNear(a * b, c)))
          roles.set(result, "product").set(one, "factor").set(two, "factor");
        else if (!roles.has(result) && mostly([result, one, two], ([c = 0, a = 0, b = 0]) => isNear(a + b, c)))
          roles.set(result, "sum");
      }
    }
    for (let from = 0; from < at - 1 && !roles.has(result); from++) {
      const sumAt = (row: number): number =>
        columns.slice(from, at).reduce((sum, { values }) => sum + (values[row] || 0), 0);
      if (mostly([result], ([total = 0], row) => isNear(sumAt(row), total))) roles.set(result, "sum");
    }
    if (isBalance(result, others)) roles.set(result, "balance");
  }
  return roles;
}

/** Each row moves it by another column's figure, whether the newest row is first or last. */
function isBalance({ values }: Figures, others: Figures[]): boolean {
  const movesBy = (row: number, mover: number): boolean =>
    others.some((other) =>
      isNear(Math.abs(Number(values[row]) - Number(values[row - 1])), Math.abs(Number(other.values[mover]))),
    );
  const rows = Array.from(values.keys()).slice(1);
  return (
    rows.length >= 2 &&
    [0, 1].some(
      (back) => rows.filter((row) => movesBy(row, row - back)).length >= 0.9 * rows.length && new Set(values).size > 1,
    )
  );
}
