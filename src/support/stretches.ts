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
