// The benchmark's table, in Markdown.
import { median } from "./tools.js";

const COLUMNS = ["Work", "Ours", "Plain", "just-bash", "Target", "Result", "Longest stall", "Peak MB", "Plain's MB"];
const SIDE_NAMES = { plain: "plain", justBash: "just-bash" };

const tableRow = (cells) => `| ${cells.join(" | ")} |`;

export const HEADING = `${tableRow(COLUMNS)}\n${tableRow(COLUMNS.map(() => "---"))}`;

function shown(value) {
  if (value === undefined) return "";
  return Number.isNaN(value)
    ? "fails"
    : Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });
}

/**
 * A row's `target` is `{ against, ratio }` or `{ most, of }`, and may add a further `goal` and a `stallMs`. `tries` has
 * each side's figures. One of ours may carry a `detail` to show, and `missed` for another condition that it broke.
 */
export function lineOf({ title, unit, target }, scale, tries) {
  const figure = (side, key = "value") => {
    if (!tries[side]) return undefined;
    const finished = tries[side].filter(({ value }) => !Number.isNaN(value));
    if (finished.length > 0) return median(finished.map((figures) => figures[key]));
    return key === "value" ? Number.NaN : undefined;
  };
  const { detail } = tries.ours.find(({ value }) => value === figure("ours")) ?? {};
  const missed = tries.ours.find((each) => each.missed)?.missed;
  return tableRow([
    `${title}${scale > 1 ? `, × ${scale}` : ""}${unit ? ` (${unit})` : ""}`,
    ...["ours", "plain", "justBash"].map((side) => shown(figure(side))),
    target ? targetOf(target) : "",
    [target && verdictOn(target, figure, missed), detail].filter(Boolean).join("; "),
    ...[figure("ours", "stallMs"), figure("ours", "memoryMb"), figure("plain", "memoryMb")].map(shown),
  ]);
}

function targetOf({ against, ratio, most, goal, stallMs }) {
  const main = against ? `${shown(ratio)}× ${SIDE_NAMES[against]}` : shown(most);
  return `${main}${goal ? `, then toward ${goal}×` : ""}${stallMs ? `, and a stall of ${stallMs}` : ""}`;
}

function verdictOn({ against, ratio, most, of, stallMs }, figure, missed) {
  const got = against ? figure("ours") / (figure(against) ?? Number.NaN) : (figure("ours", of) ?? Number.NaN);
  if (Number.isNaN(got)) return "not measured";
  const isMet = got <= (ratio ?? most) && !missed && !(figure("ours", "stallMs") > stallMs);
  return `${against ? `${shown(got)}×, ` : ""}${isMet ? "met" : "**missed**"}${missed ? ` (${missed})` : ""}`;
}
