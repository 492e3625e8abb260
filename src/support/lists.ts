/**
 * Cuts a list wherever an item doesn't continue the one before it.
 *
 * @example stretchesOf([1, 2, 4], (last, item) => item === last + 1) // [[1, 2], [4]]
 */
export function stretchesOf<Item>(items: readonly Item[], continues: (last: Item, item: Item) => boolean): Item[][] {
  const stretches: Item[][] = [];
  for (const [at, item] of items.entries()) {
    if (at > 0 && continues(items[at - 1] as Item, item)) stretches.at(-1)?.push(item);
    else stretches.push([item]);
  }
  return stretches;
}

/** The items that share each key. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

export function sumBy<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}
