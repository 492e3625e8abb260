import { pace } from "../src/vfs/pace.js";

/** About a millisecond of the work that is done to a row. */
const ITEMS_BETWEEN_YIELDS = 500;

/** A loop that lets the event loop turn, however many items there are. */
export async function eachPaced<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  const iterator = items[Symbol.iterator]();
  while (visitSome(iterator, visit)) await pace();
}

/** The same for a map. A new process unpacks `[key, value]` slowly, and this is done for every file of a tree. */
export function eachEntry<K, V>(map: ReadonlyMap<K, V>, visit: (key: K, value: V) => void): Promise<void> {
  return eachPaced(map, (entry) => visit(entry[0], entry[1]));
}

function visitSome<T>(iterator: Iterator<T>, visit: (item: T) => void): boolean {
  for (let count = 0; count < ITEMS_BETWEEN_YIELDS; count++) {
    const next = iterator.next();
    if (next.done) return false;
    visit(next.value);
  }
  return true;
}

/** A random wait that grows with each attempt, so that rivals fall out of step. */
export function backOff(attempt: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(500, 10 * 2 ** attempt)));
}

/** Calls `make` once, and again only after a failure. */
export function remembered<T>(make: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= make().catch((error: unknown) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}
