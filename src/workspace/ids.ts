const STAMPS_A_MS = 36 ** 2;
const TIME_DIGITS = 11;

let last = 0;

/**
 * A short id that sorts by when it was made. The random part tells apart those that overlapping processes make
 * in one millisecond.
 */
export function newStamp(): string {
  last = Math.max(last + 1, Date.now() * STAMPS_A_MS);
  const random = Math.floor(Math.random() * 36 ** 3);
  return last.toString(36).padStart(TIME_DIGITS, "0") + random.toString(36).padStart(3, "0");
}

export function timeOfStamp(stamp: string): number {
  return Math.floor(Number.parseInt(stamp.slice(0, TIME_DIGITS), 36) / STAMPS_A_MS);
}

export function newRunId(): string {
  return `run_${newStamp()}`;
}
