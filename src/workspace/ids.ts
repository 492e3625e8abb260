let last = 0;

/**
 * A short id that sorts by when it was made. The random part tells apart those that overlapping processes make
 * in one millisecond.
 */
export function newStamp(): string {
  const step = 36 ** 2;
  last = Math.max(last + 1, Date.now() * step);
  const random = Math.floor(Math.random() * 36 ** 3);
  return last.toString(36).padStart(11, "0") + random.toString(36).padStart(3, "0");
}

export function newRunId(): string {
  return `run_${newStamp()}`;
}
