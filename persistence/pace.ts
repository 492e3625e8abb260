import { eachOf, paced } from "../src/support/pace.js";

/** A loop over a map's entries, a set's members or a list's indexes that lets the event loop turn. */
export function eachEntry<Key, Value>(
  items: { entries(): Iterator<[Key, Value]> },
  visit: (key: Key, value: Value) => unknown,
): Promise<void> {
  return paced(eachOf(items, visit));
}

/** A random wait that grows with each attempt, so that rivals fall out of step. */
export function backOff(attempt: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(500, 10 * 2 ** attempt)));
}
