import type { Scalar, ValueArray } from "./operands.js";

/** Fewer values are scanned sooner than indexed. */
const MIN_INDEXED = 24;

interface Built {
  places: Map<Scalar, number | number[]>;
  /** How many values it covers. A range that reaches further down adds to it. */
  length: number;
  uses: number;
}

/** Finds equal values without a scan. Every formula that searches the same values shares one index. */
export class ValueIndex {
  private readonly built = new WeakMap<readonly Scalar[], Built>();
  private readonly keyOf: (value: Scalar) => Scalar;

  /** Values are equal if their keys are. */
  constructor(keyOf: (value: Scalar) => Scalar) {
    this.keyOf = keyOf;
  }

  /**
   * The places with this key in rising order, which may run past the matrix's stored values. Undefined where a scan is
   * better: the matrix is small, or is searched for the first time.
   */
  find({ cells, heldSize }: ValueArray, key: Scalar): readonly number[] | undefined {
    if (heldSize < MIN_INDEXED) return undefined;
    if (!this.built.has(cells)) this.built.set(cells, { places: new Map(), length: 0, uses: 0 });
    const built = this.built.get(cells) as Built;
    if (built.uses++ === 0) return undefined;
    const { places } = built;
    for (; built.length < heldSize; built.length++) {
      const each = this.keyOf(cells[built.length] as Scalar);
      const others = places.get(each);
      if (typeof others === "object") others.push(built.length);
      else places.set(each, others === undefined ? built.length : [others, built.length]);
    }
    const found = places.get(key) ?? [];
    return typeof found === "number" ? [found] : found;
  }
}

/** How many of a rising list are below a number. */
export function countBelow(sorted: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The same in a list that may hold the number itself, which is counted too. */
export function countUpTo(sorted: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** An array's numbers in rising order, and the place of each. */
export interface NumberOrder {
  numbers: Float64Array;
  places: Int32Array;
}

/** Sorting costs about as much as this many scans. */
const SCANS_PER_SORT = 12;
const orders = new WeakMap<readonly Scalar[], { size: number; uses: number; order?: NumberOrder }>();

/** Undefined until the same values have been asked for often enough to be worth sorting. */
export function numberOrderOf({ cells, heldSize, rest }: ValueArray): NumberOrder | undefined {
  if (heldSize < MIN_INDEXED || rest.length > 0) return undefined;
  const known = orders.get(cells);
  if (known?.size !== heldSize) orders.set(cells, { size: heldSize, uses: 1 });
  if (known?.size !== heldSize || ++known.uses < SCANS_PER_SORT) return undefined;
  if (known.order) return known.order;
  const places: number[] = [];
  for (let at = 0; at < heldSize; at++) if (typeof cells[at] === "number") places.push(at);
  places.sort((a, b) => (cells[a] as number) - (cells[b] as number));
  known.order = { numbers: Float64Array.from(places, (at) => cells[at] as number), places: Int32Array.from(places) };
  return known.order;
}
