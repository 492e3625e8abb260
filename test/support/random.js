/** Repeatable numbers from 0 up to 1, with `below(count)` for a whole number and `pick(items)` for an item. */
export function seeded(seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const below = (count) => Math.floor(random() * count);
  return Object.assign(random, { below, pick: (items) => items[below(items.length)] });
}
