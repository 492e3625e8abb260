import { fixed } from "../text/digits.js";

/** What is written before and after each value. */
interface Units {
  prefix?: string | undefined;
  suffix?: string | undefined;
}

export interface Scale {
  ticks: Array<{ value: number; text: string }>;
  /** Where a value lies: 0 at the first tick, 1 at the last. */
  share(value: number): number;
}

const MAGNITUDES = [
  [1e12, "T"],
  [1e9, "B"],
  [1e6, "M"],
] as const;
/** Outside this range, plain digits are too long to read. */
const PLAIN = { from: 1e-4, to: 1e15 };
/** A range narrower than this share of its values is rounding noise, and is drawn as flat. */
const NOISE = 1e-12;

export function extent(values: Iterable<number | null>): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function written(value: number, digits: string, { prefix = "", suffix = "" }: Units): string {
  return `${value < 0 ? "-" : ""}${prefix}${digits}${suffix}`;
}

function scientific(size: number, precision: number): string {
  return Number(size.toPrecision(precision)).toExponential().replace("e+", "e");
}

/** A value as it is written beside its bar or slice: whole below a million, otherwise to three figures. `brief` rounds thousands too. */
export function valueText(value: number, units: Units, brief = false): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < PLAIN.from || size >= PLAIN.to)) return written(value, scientific(size, 3), units);
  // 999.6 million rounds up to 1B.
  const rounded = brief || size >= 1e6 ? Number(size.toPrecision(3)) : size;
  const [unit, letter] = MAGNITUDES.find(([from]) => rounded >= from) ?? (brief && size >= 1000 ? [1000, "K"] : []);
  if (unit) return written(value, `${Number((size / unit).toPrecision(3))}${letter}`, units);
  return written(value, size >= 1000 ? fixed(size, 0) : String(Number(size.toPrecision(size < 1 ? 3 : 4))), units);
}

function tickWriter(largest: number, step: number, grouped: boolean): (size: number) => string {
  const decimalsIn = (unit: number): number => Math.max(0, -Math.floor(Math.log10(step / unit) + 1e-9));
  if (largest < PLAIN.from || largest >= PLAIN.to) return (size) => scientific(size, 14);
  const [unit, letter] = MAGNITUDES.find(([from]) => largest >= from && decimalsIn(from) <= 2) ?? [1, ""];
  return (size) => fixed(size / unit, decimalsIn(unit), grouped) + letter;
}

/** An axis with round ticks that covers `values` in about `intervals` steps. */
export function scaleFor(
  values: ReadonlyArray<number | null>,
  intervals: number,
  style: Units & { fromZero?: boolean; grouped?: boolean },
): Scale {
  let [low, high] = extent(values);
  const flat = high - low <= Math.abs(high) * NOISE;
  if (style.fromZero || flat) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (high - low < 1e-300) [low, high] = [0, 1];
  const whole = values.every((value) => value === null || Number.isInteger(value));
  const rough = Math.max((high - low) / Math.max(2, intervals), whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough * 0.85) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(first + 1, Math.ceil(high / step - 1e-9));
  const write = tickWriter(Math.max(-first, last) * step, step, style.grouped ?? true);
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => {
      const value = (first + index) * step;
      return { value, text: written(value, value === 0 ? "0" : write(Math.abs(value)), style) };
    }),
    share: (value) => (value / step - first) / (last - first),
  };
}
