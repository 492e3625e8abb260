// The ways in which some rows may come to a figure.
import { labelOf } from "../../table/labels.js";
import { roundStep, type Shown } from "../figure.js";
import type { PaperRow } from "../paper/paper.js";

export type SummedPart = Shown & { row: PaperRow };

const PART_OF_ANOTHER = /^\W*(of which|thereof|incl|including|davon|dont|memo)|^[-–•↳]/i;
const DEDUCTED =
  /less\b|minus|discount|refund|return|credit|rebate|deposit|paid|deduct|allowance|cost|expens|withh|depreciation|treasury/i;
/** Sums that end at a total are tried from so many starting rows. */
export const MAX_STARTS = 400;
/** Every choice of signs is tried for so few rows. */
const MAX_SIGNED = 5;

export const sumOf = (parts: readonly Shown[]): number => parts.reduce((sum, { value }) => sum + value, 0);

/** Whether some rows, each of them rounded, could add up to a figure. */
export function addsUp(parts: readonly Shown[], total: Shown, isRounded: boolean, sum = sumOf(parts)): boolean {
  const finest = parts.reduce(
    (least, part) => Math.min(least, isRounded && part.value ? roundStep(part) : part.step),
    Infinity,
  );
  // 1,200 among figures with cents is exact, but 1.2M beside 950k is not.
  const stepOf = (shown: Shown): number => (/\d\s?[kmbt]/i.test(shown.text) ? shown.step : finest);
  const slack =
    parts.reduce((all, part) => all + stepOf(part), isRounded ? Math.max(total.step, finest) : total.step) / 2;
  return parts.length > 0 && Math.abs(Math.abs(sum) - Math.abs(total.value)) <= slack * 1.0001;
}

/** Without the rows that are the sum of the few just before or after them, whatever they are called. */
export function withoutGroups(parts: readonly SummedPart[]): SummedPart[][] {
  const leaves = (list: readonly SummedPart[]): SummedPart[] =>
    list.filter(
      (part, at) =>
        !list.slice(at + 2, at + 30).some((_, more) => addsUp(list.slice(at + 1, at + 3 + more), part, false)),
    );
  return parts.length > MAX_STARTS ? [] : [leaves(parts), leaves(parts.toReversed())];
}

/** Whether some rows are taken off, though they are printed without a sign, as in opening, won, lost and total. */
export function isNetOf(parts: readonly SummedPart[], total: Shown): boolean {
  const [first, ...rest] = parts;
  if (!first || parts.length > MAX_SIGNED || Math.abs(total.value) < total.step * 1000) return false;
  const nets = rest.reduce((sums, { value }) => sums.flatMap((sum) => [sum + value, sum - value]), [first.value]);
  return nets.some((net) => addsUp(parts, total, false, net));
}

export function isSomeSum(total: SummedPart, above: SummedPart[], below: SummedPart[], isRounded: boolean): boolean {
  const ties = (parts: readonly SummedPart[]): boolean => {
    const net = parts.reduce(
      (sum, { value, row }, at) => sum + (at > 0 && DEDUCTED.test(row.label) ? -Math.abs(value) : value),
      0,
    );
    const rest = 2 * Number(parts[0]?.value) - sumOf(parts);
    return [sumOf(parts), net, ...(parts.length === 2 ? [rest] : [])].some((sum) =>
      addsUp(parts, total, isRounded, sum),
    );
  };
  const plain = (parts: SummedPart[]): SummedPart[] =>
    parts.filter(({ row }) => !row.isTotal && labelOf(row.label) !== "statistic");
  const lastTotal = above.findLastIndex(({ row }) => row.isTotal);
  const [section, subtotals] = [above.slice(lastTotal + 1), above.filter(({ row }) => row.isTotal)];
  const nextTotal = below.findIndex(({ row }) => row.isTotal);
  const sets = [
    ...[above, section, below, below.slice(0, Math.max(nextTotal, 0))].flatMap((parts) => [plain(parts), parts]),
    ...[plain(above), plain(section), plain(below)].flatMap((parts) => [
      parts.filter(({ row }) => !PART_OF_ANOTHER.test(row.label)),
      ...withoutGroups(parts),
    ]),
    below.filter(({ row }) => row.isTotal),
    ...subtotals.slice(-MAX_STARTS).flatMap((_, at, all) => [all.slice(at), [...all.slice(at), ...section]]),
  ];
  // In a statement, a total may close any block of rows. Under a plain list it must have them all.
  const isBlock = subtotals.length > 0 || labelOf(total.row.label) === "within" || below.length > 0;
  const starts = isBlock ? above.slice(-MAX_STARTS).flatMap((_, at, all) => [all.slice(at), plain(all.slice(at))]) : [];
  return [...sets, ...starts].some(ties);
}
