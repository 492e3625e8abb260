import { pace } from "../src/vfs/pace.js";

/** About a millisecond of the work that is done to a row. */
const ITEMS_BETWEEN_YIELDS = 500;

/** A loop that lets the event loop turn, however many items there are. */
export async function eachPaced<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_BETWEEN_YIELDS === 0) await pace();
  }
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
