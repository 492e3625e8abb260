/** @example plural(2, "match") // "2 matches" */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : /(ch|s)$/.test(noun) ? "es" : "s"}`;
}

/** @example firstFew(["a", "b", "c"], 2) // "a, b and 1 more" */
export function firstFew<Item>(items: readonly Item[], most: number, nameOf: (item: Item) => string = String): string {
  const names = items.slice(0, most).map((item) => nameOf(item));
  return names.join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** The start of a long text, and an ellipsis. It never ends in half a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}
