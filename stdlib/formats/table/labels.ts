import { monthNamed } from "./months.js";

/**
 * What a cell's words suggest about its row. They are only a hint beside the arithmetic, which needs none of them.
 * - `firm`: nothing but a total is called so ("Subtotal", "Total:").
 * - `bare`: a total's word alone, which could also be a name ("Total").
 * - `within`: such a word among others ("North total", "Total Fitness").
 * - `statistic`: "Average", "Max".
 */
export type RowLabel = "firm" | "bare" | "within" | "statistic";

const FIRM = [
  "(?:grand|sub|sous|del)[- ]?(?:total[est]?|totaal|summa)|totals|totaux|total g[ée]n[ée]ral|totale (?:complessivo|generale)",
  "total geral|(?:gesamt|zwischen|end)(?:summe|ergebnis|betrag)|insgesamt|eindtotaal|totalsumm?a?|yhteensä|välisumma",
  "ogółem|łącznie|celkem|mezisoučet|összesen|(?:genel|ara) toplam|итого|всего|усього|σύνολο|合計|合计|总计|總計|総計|小計|小计|합계|총계|소계",
].join("|");
const BARE = [
  "total[est]?|totaal|sum|summ[ae]|som|somm[ae]|suma|soma|gesamt|ergebnis|i ?alt|razem|součet|spolu|skupaj|ukupno|kokku",
  "kopā|iš viso|toplam|jumlah|tổng(?: cộng)?|общо|итог|разом|المجموع|الإجمالي|סה.כ|कुल|รวม|σ|∑|overall|all",
].join("|");
const STATISTIC = [
  "average|avg|mean|median[ae]?|min(?:imum)?|max(?:imum)?|highest|lowest|largest|smallest|count|st(?:d|andard)?\\.? ?dev(?:iation)?|durchschnitt|mittelwert",
  "anzahl|moyenne|m[eé]dia|promedio|gemiddelde?|medel(?:värde)?|genn?(?:em|jennom)snitt?|średnia|průměr|среднее|平均|ø",
].join("|");
/** "Total" before one of these is no name, as it is in "Total Fitness". */
const MEASURES =
  "sales|revenues?|income|costs?|expenses?|amount|hours|assets|liabilities|due|paid|net|gross|spend|value";
/** Other ways to name a sum: a page's, a compound word, or "All regions". */
const PHRASES =
  "^(?:all|alle|tous|toutes|tod[oa]s|tutt[ei]) |\\p{L}(?:summ[ae]|totaal|ergebnis)$|(?:carried|brought) (?:forward|over)|übertrag|à reporter|suma y sigue";
const WORD = `(?!all\\b)(?:${FIRM}|${BARE})`;
const PATTERNS: ReadonlyArray<readonly [RowLabel, RegExp]> = [
  ["firm", new RegExp(`^(?:(?:${FIRM})\\s*:?|(?:${BARE})\\s*:)$`, "i")],
  ["bare", new RegExp(`^(?:${BARE}|total (?:${MEASURES}))$`, "i")],
  ["statistic", new RegExp(`^(?:${STATISTIC})(?:$|[\\s.:(])|\\s(?:${STATISTIC}):?$`, "i")],
  ["within", new RegExp(`^${WORD}[\\s:(,-]|[\\s(-]${WORD}[:)]?$|\\s(?:${FIRM}|total)[\\s:,]|${PHRASES}`, "iu")],
];
const PERIOD = /^(?:day|daily|(?:week|month|quarter|year)(?:ly)?|annual|period|[qh][1-4]|(?:fy)?(?:19|20)\d\d)$/i;
const MAX_LENGTH = 60;
/** Finds the texts that may label a total, without regard to case. RE2 reads it too, so it has no lookahead. */
export const TOTAL_PATTERN = `(?:^|[\\s(*-])(?:${FIRM}|${BARE})(?:$|[\\s:(),*-])|^(?:${STATISTIC}):?$|(?:summ[ae]|totaal|ergebnis)$`;

export function labelOf(text: string): RowLabel | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const trimmed = text.replace(/^[\s*]+|[\s*]+$/g, "");
  return PATTERNS.find(([, pattern]) => pattern.test(trimmed))?.[0];
}

const isPeriod = (word: string): boolean => PERIOD.test(word) || (word.length > 2 && monthNamed(word) > 0);

/** Whether a label is that of a period's total, such as "January total" or "Total for week 2", which is no one's name. */
export function namesPeriod(label: string): boolean {
  return label.split(/[^\p{L}\d]+/u).some(isPeriod);
}

/** What a total's label shares with others of its series: "# total" for "May total", "* total" for "North total". */
export function labelPattern(text: string): string | undefined {
  const label = labelOf(text);
  if (label === undefined || label === "statistic") return undefined;
  const words = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  if (label !== "within") return words.join(" ");
  const other = (word: string): string => (isPeriod(word) || /^\d+$/.test(word) ? "#" : word);
  if (namesPeriod(text)) return words.map(other).join(" ");
  return words
    .map((word) => (labelOf(word) ? word : "*"))
    .join(" ")
    .replace(/\*(?: \*)+/g, "*");
}

/** Whether text says "total" and no more, in any of some thirty languages. */
export function isTotalLabel(text: string): boolean {
  const label = labelOf(text);
  return label === "firm" || (label === "bare" && !/^\s*(all\s*$|total \w)/i.test(text));
}

/** What people put for "no value". */
export function isPlaceholder(text: string): boolean {
  return /^(n\/?a|[nk]\.\s?[ad]\.|null|none|nan|nil|\\N|\p{Sc}?\s*[-–—]+\s*\p{Sc}?|[?.…]+)$/iu.test(text);
}
