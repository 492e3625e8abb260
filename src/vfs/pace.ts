/** Well inside the 50 ms for which built-in work may hold the event loop. */
const SLICE_MS = 8;

/** Enough requests at once to hide a store's latency, and few enough for its connection pool. */
const DEFAULT_CONCURRENCY = 16;

let sliceEnds = 0;
let turn: Promise<void> | undefined;

/** Await this in a long loop: it lets the event loop turn once the current slice of time is used. */
export function pace(): Promise<void> | undefined {
  if (performance.now() < sliceEnds) return undefined;
  turn ??= new Promise((resolve) => {
    setImmediate(() => {
      turn = undefined;
      sliceEnds = performance.now() + SLICE_MS;
      resolve();
    });
  });
  return turn;
}

/** Maps a few items at a time, keeping their order. After a failure it starts no more, and waits for the rest. */
export async function mapPaced<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
  concurrency: number = DEFAULT_CONCURRENCY,
): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) {
      if (index >= concurrency) await pace();
      if (failures.length > 0) return;
      results[index] = await work(item);
    }
  };
  const workers = Math.min(concurrency, items.length);
  await Promise.all(Array.from({ length: workers }, () => drain().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}

/** Runs jobs one at a time, in the order that they were given. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<T>(job: () => Promise<T>): Promise<T> {
    const result = this.last.then(job);
    const forget = (): void => {};
    this.last = result.then(forget, forget);
    return result;
  }
}
