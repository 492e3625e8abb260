import { groupBy } from "../../../src/support/lists.js";
import type { Value } from "../workbook/values.js";
import { namesCodes, narrowed } from "./numbers.js";

const [SPACE, DOT, TILDE] = [32, 46, 126];

/** Without spaces and invisible marks at its ends, with single ordinary spaces inside, and with accents joined. */
export function tidied(text: string): string {
  return text
    .normalize()
    .replace(/[\0\u200b\ufeff]/g, "")
    .trim()
    .replace(/\p{Zs}+/gu, " ");
}

function folded(text: string): string {
  return narrowed(text).toLowerCase();
}

/** What the spellings of one name share. Case tells `aB3x` from `Ab3X` and `mW` from `MW`, so those stay apart. */
function spellingKey(text: string, isCode: boolean): string {
  const isExact = /\d/.test(text) ? isCode || /[a-z]\d*[A-Z]/.test(text) : text.length < 4 && /[a-z][A-Z]/.test(text);
  return isExact ? `\0${text}` : folded(text).replace(/(?<=\p{L}{2})\.$/u, "");
}

/**
 * The same for texts that differ only by dots and the case of ASCII letters. With `ifPlain`, it is 0 for any text but
 * words of ASCII with single spaces between them, which need no tidying.
 */
function hashOf(text: string, ifPlain: boolean): number {
  let [hash, last] = [0, SPACE];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (ifPlain && (code < SPACE || code > TILDE || (code === SPACE && last === SPACE))) return 0;
    if (code !== DOT) hash = Math.imul(hash ^ (code | SPACE), 0x01000193);
    last = code;
  }
  return ifPlain && last === SPACE ? 0 : hash | 1;
}

/**
 * Counts the texts that may be spellings of one name, and adds the untidy ones to `to`. Hashes pick them out, since a
 * map of every name in a large column would take longer than reading the file.
 */
function countSuspects(values: readonly Value[], to: Map<string, string>): Map<string, number> {
  const hashes = new Int32Array(values.length);
  const bits = Math.ceil(Math.log2(values.length + 1)) + 1;
  /** By hash, one more than the index of the first text that has it. */
  const firsts = new Int32Array(2 ** bits);
  const others = new Map<string, number>();
  const suspects = new Set<number>();
  for (let index = 0; index < values.length; index++) {
    const text = values[index];
    if (typeof text !== "string") continue;
    let hash = hashOf(text, true) || others.get(text);
    if (hash === undefined) {
      const tidy = tidied(text);
      if (tidy !== text) to.set(text, tidy);
      hash = hashOf(folded(tidy), false);
      others.set(text, hash);
    }
    hashes[index] = hash;
    let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
    while (firsts[slot] !== 0 && hashes[(firsts[slot] as number) - 1] !== hash) slot = (slot + 1) & (firsts.length - 1);
    if (firsts[slot] === 0) firsts[slot] = index + 1;
    else if (values[(firsts[slot] as number) - 1] !== text) suspects.add(hash);
  }
  const counts = new Map<string, number>();
  for (let index = 0; suspects.size > 0 && index < values.length; index++) {
    const text = values[index] as string;
    if (suspects.has(hashes[index] as number)) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}

/** On a tie, `North` is likelier to be meant than `north`, `NORTH` or `North.`. */
function plainness(text: string): number {
  const isMixed = text !== text.toLowerCase() && text !== text.toUpperCase();
  return (isMixed ? 0.4 : 0) + (text.endsWith(".") ? 0 : 0.2) + (text.normalize("NFKC") === text ? 0.2 : 0);
}

/**
 * The texts of a column that should be spelt otherwise. Those that differ only by case, spaces or a final dot take their
 * commonest spelling, and `twins` are those that had another. `weights` has the counts, if `values` has each text once.
 */
export function respellings(
  header: string,
  values: readonly Value[],
  weights?: ReadonlyMap<string, number>,
): { to: Map<string, string>; twins: Set<string> } {
  const to = new Map<string, string>();
  const counts = countSuspects(values, to);
  const isCode = namesCodes(header);
  const groups = groupBy(counts.keys(), (text) => spellingKey(to.get(text) ?? text, isCode));
  groups.delete("");
  const twins = new Set<string>();
  for (const texts of [...groups.values()].filter(({ length }) => length > 1)) {
    const votes = new Map<string, number>();
    for (const text of texts) {
      const tidy = to.get(text) ?? text;
      votes.set(tidy, (votes.get(tidy) ?? plainness(tidy)) + Number((weights ?? counts).get(text)));
    }
    const [usual] = [...votes].reduce((most, each) => (each[1] > most[1] ? each : most));
    for (const text of texts.filter((each) => each !== usual)) {
      to.set(text, usual);
      twins.add(text);
    }
  }
  return { to, twins };
}
