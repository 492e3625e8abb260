import type { Value } from "../workbook/values.js";
import { namesCodes } from "./numbers.js";

/** Words of plain ASCII with single spaces between them, which need no tidying. */
const TIDY = /^[!-~]+(?: [!-~]+)*$/;

/** Without spaces and invisible marks at its ends, with single ordinary spaces inside, and with accents joined. */
function tidied(text: string): string {
  if (TIDY.test(text)) return text;
  return text
    .normalize()
    .replace(/[\0\u200b\ufeff]/g, "")
    .trim()
    .replace(/\p{Zs}+/gu, " ");
}

/** What the spellings of one name share. Case tells `aB3x` from `Ab3X` and `mW` from `MW`, so those stay apart. */
function spellingKey(text: string, isCode: boolean): string {
  if (text.length < 4 && /[a-z][A-Z]/.test(text)) return `\0${text}`;
  const lower = (
    /[^ -~]/.test(text) ? text.replace(/[\uff01-\uff5e]+/g, (wide) => wide.normalize("NFKC")) : text
  ).toLowerCase();
  if ((isCode || /[a-z]\d*[A-Z]/.test(text)) && /\d/.test(text)) return `\0${text}`;
  return lower.endsWith(".") ? lower.replace(/(?<=\p{L}{2})\.$/u, "") : lower;
}

/** On a tie, `North` is likelier to be meant than `north`, `NORTH` or `North.`. */
function plainness(text: string): number {
  const isMixed = text !== text.toLowerCase() && text !== text.toUpperCase();
  return (isMixed ? 0.4 : 0) + (text.endsWith(".") ? 0 : 0.2) + (text.normalize("NFKC") === text ? 0.2 : 0);
}

/**
 * The texts of a column that should be spelt otherwise. Those that differ only by case, spaces or a final dot take their
 * commonest spelling, and `twins` are those that had another.
 */
export function respellings(header: string, values: readonly Value[]): { to: Map<string, string>; twins: Set<string> } {
  const counts = new Map<string, number>();
  for (const value of values) if (typeof value === "string") counts.set(value, (counts.get(value) ?? 0) + 1);
  const isCode = namesCodes(header);
  const firsts = new Map<string, string>();
  const groups = new Map<string, string[]>();
  const to = new Map<string, string>();
  for (const text of counts.keys()) {
    const tidy = tidied(text);
    if (tidy !== text) to.set(text, tidy);
    const key = spellingKey(tidy, isCode);
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, text);
    else if (key !== "") groups.get(key)?.push(text) ?? groups.set(key, [first, text]);
  }
  const twins = new Set<string>();
  for (const texts of groups.values()) {
    const votes = new Map<string, number>();
    for (const text of texts) {
      const tidy = to.get(text) ?? text;
      votes.set(tidy, (votes.get(tidy) ?? plainness(tidy)) + Number(counts.get(text)));
    }
    const [usual] = [...votes].reduce((most, each) => (each[1] > most[1] ? each : most));
    for (const text of texts.filter((each) => each !== usual)) {
      to.set(text, usual);
      twins.add(text);
    }
  }
  return { to, twins };
}
