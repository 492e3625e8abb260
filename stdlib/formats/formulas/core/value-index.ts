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
