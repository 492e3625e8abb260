import type { CellReader } from "./cell-reader.js";
import { compareText, type DateConventions, numberInText, toLogical } from "./coerce.js";
import type { Evaluation } from "./evaluation.js";
import { errorOf, type Scalar, type ValueArray } from "./operands.js";
import { countBelow, countUpTo, numberOrderOf, ValueIndex } from "./value-index.js";
import { hasWildcards, wildcardTest } from "./wildcards.js";

/** What `COUNTIF` and its kin ask of a cell. */
export interface Criterion {
  test(value: Scalar): boolean;
  /** Set if just the cells with this key pass. */
  key?: Scalar;
  /** Set if just the numbers on one side of a limit pass. */
  bound?: { operator: string; limit: number };
}

const ERRORS = /^#(NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|N\/A|SPILL!|CALC!)$/i;
/** Text that may spell a number or a date. Most text doesn't, and this is much quicker than parsing it. */
const MAY_BE_NUMBER = /^ *([-+($€£¥.\d]|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*[-/ ]*\d)/i;

/** To a criterion, text that spells a number is that number. */
function keyOf(value: Scalar, dates: DateConventions): Scalar {
  if (typeof value !== "string") return value;
  return (MAY_BE_NUMBER.test(value) ? numberInText(value, dates) : undefined) ?? value.toLowerCase();
}

const indexes = new WeakMap<CellReader, ValueIndex>();

function indexOf({ reader }: Evaluation): ValueIndex {
  if (!indexes.has(reader)) indexes.set(reader, new ValueIndex((value) => keyOf(value, reader)));
  return indexes.get(reader) as ValueIndex;
}

function valueIn(text: string, dates: DateConventions): Scalar {
  if (ERRORS.test(text)) return errorOf(text.toUpperCase());
  const logical = toLogical(text);
  return typeof logical === "boolean" ? logical : keyOf(text, dates);
}

function equalTo(key: Scalar, dates: DateConventions): Criterion {
  if (typeof key === "number") return { key, test: (value) => keyOf(value, dates) === key };
  if (typeof key !== "string") return { key, test: (value) => value === key };
  if (!hasWildcards(key)) return { key, test: (value) => typeof value === "string" && value.toLowerCase() === key };
  const matches = wildcardTest(key);
  return { test: (value) => typeof value === "string" && matches(value) };
}

const HOLDS: Readonly<Record<string, (order: number) => boolean>> = {
  "<": (order) => order < 0,
  ">": (order) => order > 0,
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
};

export function criterionOf(given: Scalar, dates: DateConventions): Criterion {
  if (typeof given !== "string") return equalTo(given ?? 0, dates);
  if (given === "") return { test: (value) => value === null || value === "" };
  const operator = /^(<>|[<>]=?|=)?/.exec(given)?.[0] ?? "";
  const wanted = given === "=" || given === "<>" ? null : valueIn(given.slice(operator.length), dates);
  const holds = HOLDS[operator];
  if (holds && typeof wanted === "string") {
    return { test: (value) => typeof value === "string" && wanted !== "" && holds(compareText(value, wanted)) };
  }
  if (holds && typeof wanted === "number") {
    return { bound: { operator, limit: wanted }, test: (value) => typeof value === "number" && holds(value - wanted) };
  }
  if (holds) return { test: (value) => typeof value === typeof wanted && holds(Number(value) - Number(wanted)) };
  if (operator !== "<>") return equalTo(wanted, dates);
  // Text that spells a number both equals it and differs from it.
  const { test } = equalTo(wanted, dates);
  return { test: typeof wanted === "number" ? (value) => value !== wanted : (value) => !test(value) };
}

export interface Condition {
  values: ValueArray;
  criterion: Criterion;
}

/** The first `count` of `places` meet the conditions in `met`. They are in rising order unless `isJumbled`. */
interface Candidates {
  places: ArrayLike<number>;
  count: number;
  met: readonly Condition[];
  isJumbled?: boolean;
}

function byKey(scope: Evaluation, condition: Condition): Candidates | undefined {
  const { values, criterion } = condition;
  const places =
    criterion.key === undefined || criterion.key === null ? undefined : indexOf(scope).find(values, criterion.key);
  return places && { places, count: countBelow(places, values.heldSize), met: [condition] };
}

/** Both ends of a span, such as a month's first and last day, narrow the same sorted numbers. */
function byBounds({ values, criterion }: Condition, all: readonly Condition[]): Candidates | undefined {
  const order = criterion.bound && numberOrderOf(values);
  if (!order) return undefined;
  const met = all.filter((each) => each.criterion.bound && each.values.cells === values.cells);
  let [start, end] = [0, order.numbers.length];
  for (const { operator, limit } of met.flatMap((each) => each.criterion.bound ?? [])) {
    const at = (operator === "<" || operator === ">=" ? countBelow : countUpTo)(order.numbers, limit);
    if (operator.startsWith("<")) end = Math.min(end, at);
    else start = Math.max(start, at);
  }
  return { places: order.places.subarray(start, end), count: Math.max(end - start, 0), met, isJumbled: true };
}

/** The cells that pass, and `unused` more in the rows past every range's last. */
export type Matches = Omit<Candidates, "met"> & { unused: number };

/** The places where ranges of one shape all meet their criteria. `reach` is how many places matter to the caller. */
export function placesMeeting(scope: Evaluation, conditions: readonly Condition[], reach = 0): Matches {
  const end = Math.max(reach, ...conditions.map(({ values }) => values.heldSize));
  let fewest: Candidates | undefined;
  for (const condition of conditions) {
    const found = byKey(scope, condition) ?? byBounds(condition, conditions);
    if (found && (!fewest || found.count < fewest.count)) fewest = found;
  }
  const others = conditions.filter((each) => !fewest?.met.includes(each));
  if (fewest && others.length === 0) return { ...fewest, unused: 0 };
  const candidates = fewest?.count ?? end;
  scope.spend(candidates >> 2);
  const places: number[] = [];
  for (let at = 0; at < candidates; at++) {
    const place = fewest ? (fewest.places[at] as number) : at;
    let passes = true;
    for (let next = 0; passes && next < others.length; next++) {
      const { values, criterion } = others[next] as Condition;
      passes = criterion.test(values.item(place));
    }
    if (passes) places.push(place);
  }
  const passesEmpty = conditions.every(({ criterion }) => criterion.test(null));
  const unused = passesEmpty ? (conditions[0]?.values.size ?? 0) - end : 0;
  return { places, count: places.length, isJumbled: fewest?.isJumbled ?? false, unused };
}
