/** Well inside the 50 ms for which built-in work may hold the event loop. */
const SLICE_MS = 8;

/** Enough requests at once to hide a store's latency, and few enough for its connection pool. */
const DEFAULT_CONCURRENCY = 16;

/** About a millisecond of the work that is done to a path or a row. */
const ITEMS_A_STEP = 500;

export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

let sliceBegan = 0;
let turn: Promise<void> | undefined;

/** Await this in a long loop: it lets the event loop turn once the current slice of time is used. */
export function pace(): Promise<void> | undefined {
  // The wall clock is much the cheapest to read, but it can be set back.
  if (Math.abs(Date.now() - sliceBegan) < SLICE_MS) return undefined;
  turn ??= nextTurn().then(() => {
    turn = undefined;
    sliceBegan = Date.now();
  });
  return turn;
}

/** Work that yields wherever it may be paused, so that a caller who can't wait needs no second version of it. */
export type Steps<Result = void> = Generator<void, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export async function paced<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) {
    const pause = pace();
    if (pause) await pause;
  }
  return step.value;
}

/** Visits a map's entries, or a set's members, in steps. For a little work on each of very many. */
export function* eachOf<Key, Value>(
  items: { entries(): Iterator<[Key, Value]> },
  visit: (key: Key, value: Value) => unknown,
): Steps {
  const entries = items.entries();
  while (visitSome(entries, visit)) yield;
}

/** A plain function that unpacks no arrays, since a new process runs it for every file before it is optimised. */
function visitSome<Key, Value>(entries: Iterator<[Key, Value]>, visit: (key: Key, value: Value) => unknown): boolean {
  for (let count = 0; count < ITEMS_A_STEP; count++) {
    const next = entries.next();
    if (next.done) return false;
    visit(next.value[0], next.value[1]);
  }
  return true;
}

/** Copying, hashing or encoding this many bytes takes a few milliseconds. */
export const PIECE_BYTES = 1024 * 1024;

/** Visits bytes a piece at a time, letting the event loop turn between them. */
export async function eachPiece(bytes: Uint8Array, visit: (piece: Uint8Array, at: number) => unknown): Promise<void> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    if (at > 0) await pace();
    visit(bytes.subarray(at, at + PIECE_BYTES), at);
  }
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
