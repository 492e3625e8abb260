export function hasWildcards(text: string): boolean {
  return /[*?~]/.test(text);
}

/** Stands for `?`. No file can hold it. */
const ANY = "\uffff";

/** The stretches between each `*`. */
function stretchesOf(pattern: string): string[] {
  const stretches = [""];
  for (const [piece] of pattern.matchAll(/~[*?~]|./gs)) {
    if (piece === "*") stretches.push("");
    else stretches[stretches.length - 1] += piece === "?" ? ANY : piece.slice(-1);
  }
  return stretches;
}

function fits(stretch: string, text: string, at: number): boolean {
  if (at < 0 || at + stretch.length > text.length) return false;
  for (let index = 0; index < stretch.length; index++) {
    if (stretch[index] !== ANY && stretch[index] !== text[at + index]) return false;
  }
  return true;
}

function find(stretch: string, text: string, from: number): number {
  if (!stretch.includes(ANY)) return text.indexOf(stretch, from);
  for (let at = from; at + stretch.length <= text.length; at++) if (fits(stretch, text, at)) return at;
  return -1;
}

/** Where the stretches end if each is put at its first place, or -1. No other placing can do better. */
function endOf(stretches: readonly string[], text: string, from: number): number {
  let end = from;
  for (const stretch of stretches) {
    const at = find(stretch, text, end);
    if (at === -1) return -1;
    end = at + stretch.length;
  }
  return end;
}

/** Tests whole texts, in any letter case, against a pattern with `*`, `?` and the escape `~`. */
export function wildcardTest(pattern: string): (text: string) => boolean {
  const matches = exactWildcardTest(pattern.toLowerCase());
  return (text) => matches(text.toLowerCase());
}

/** The same, where letter case counts. */
export function exactWildcardTest(pattern: string): (text: string) => boolean {
  const [head = "", ...middle] = stretchesOf(pattern);
  const tail = middle.pop();
  return (text) => {
    if (!fits(head, text, 0)) return false;
    if (tail === undefined) return text.length === head.length;
    const end = endOf(middle, text, head.length);
    return end !== -1 && end <= text.length - tail.length && fits(tail, text, text.length - tail.length);
  };
}

/** Lower case that leaves each character in its place, which `İ` would not. */
export function lowerInPlace(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}

/** Where a pattern first occurs, in any letter case, or -1. */
export function wildcardSearch(pattern: string, given: string, from: number): number {
  const text = lowerInPlace(given);
  if (!hasWildcards(pattern)) return text.indexOf(lowerInPlace(pattern), from);
  const [head = "", ...others] = stretchesOf(lowerInPlace(pattern));
  const start = find(head, text, from);
  return start !== -1 && endOf(others, text, start + head.length) !== -1 ? start : -1;
}
