/** A formula that has no value we can vouch for. No formula can catch this, not even `IFERROR`. */
export class Uncalculable {
  readonly reason: string;
  /** It used a cell whose stored value is known to be out of date. */
  readonly usesLost: boolean;

  constructor(reason: string, usesLost = false) {
    this.reason = reason;
    this.usesLost = usesLost;
  }
}

export function refuse(reason: string): never {
  throw new Uncalculable(reason);
}

/** Four whole columns, at 8 to 24 bytes a value. The unused rows of a range don't count. */
export const MAX_ARRAY_VALUES = 4_200_000;
/** As many as a sheet may span, since they are in memory already. */
export const MAX_RANGE_VALUES = 20_000_000;
/** Values read or made by one formula, with the text that it makes. It takes a few seconds. */
export const MAX_STEPS = 100_000_000;
/** A call of a function, and of a `LAMBDA`, takes about as long as this many steps. */
export const [STEPS_PER_CALL, STEPS_PER_LAMBDA] = [10, 60];
/** How deep a `LAMBDA` or a name may call itself. */
export const MAX_CALL_DEPTH = 1024;
/** Excel's limit for a cell. */
export const MAX_TEXT = 32_767;

export function checkArraySize(values: number, most = MAX_ARRAY_VALUES): void {
  if (values > most) refuse(`it needs an array of over ${most.toLocaleString("en")} values`);
}
