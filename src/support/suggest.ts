import { distance } from "fastest-levenshtein";

/** Longer than any name that someone meant to type. */
const MAX_NAME_LENGTH = 255;
/** How many names a mistyped one is compared with, since this may run on the host's thread. */
const MAX_COMPARED = 6000;

function wordsOf(name: string): string[] {
  return name
    .normalize()
    .split(/[-_$./: ]+|(?<=[a-z])(?=[A-Z])/)
    .map((word) => word.toLowerCase());
}

const sorted = (text: string): string => [...text].sort().join("");

/** Two swapped letters count as two edits, but are one slip. */
function slipsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && sorted(a) === sorted(b) ? 1 : edits;
}

/** The name that `given` is a misspelling of or, failing that, the closest that holds it or starts with its first word. */
export function nearest(given: string, names: readonly string[]): string | undefined {
  if (given.length > MAX_NAME_LENGTH) return undefined;
  const words = wordsOf(given);
  const wanted = words.join("");
  const ranked = names
    .slice(0, MAX_COMPARED)
    .filter((name) => name.length <= MAX_NAME_LENGTH)
    .map((name) => {
      const own = wordsOf(name);
      const key = own.join("");
      return { name, key, first: own[0], slips: slipsBetween(wanted, key) };
    })
    .sort((a, b) => a.slips - b.slips);
  const misspelt = ranked.find(({ slips }) => slips <= Math.max(1, Math.floor(wanted.length / 3)));
  const overlaps = (key: string): boolean => key.length > 2 && (key.includes(wanted) || wanted.includes(key));
  return (misspelt ?? ranked.find(({ first }) => first === words[0]) ?? ranked.find(({ key }) => overlaps(key)))?.name;
}

/** ` Did you mean "x"?` if one of the names is near enough, else nothing. */
export function didYouMean(given: string, names: readonly string[]): string {
  const name = nearest(given, names);
  return name === undefined ? "" : ` Did you mean ${JSON.stringify(name)}?`;
}
