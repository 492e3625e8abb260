/** The text for a stretch of a source, from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The source with some stretches replaced, and every other character as it was. Edits must not overlap. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = "";
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}
