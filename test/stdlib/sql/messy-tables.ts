// Long CSV files as exports and people make them, from a seed.
import { seeded } from "../../support/random.js";

const REGIONS = ["North", "South", "East", "West", "Centre"];
const NAMES = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan"];

function styleOf({ pick, below }) {
  const chance = (share) => below(100) < share * 100;
  const hasTotals = chance(0.85);
  const amount = () => pick(["cents", "cents", "cents", "signed", "signed", "count", "signed count", "hours"]);
  return {
    serial: pick([null, null, "plain", "plain", "padded", "coded"]),
    date: pick([null, "iso", "iso", "dmy"]),
    hasRegion: chance(0.6),
    hasName: chance(0.8),
    hasRemark: chance(0.2),
    amounts: Array.from({ length: pick([1, 1, 1, 2, 3]) }, amount),
    isGerman: chance(0.3),
    hasTitle: chance(0.3),
    groups: pick(["short", "middling", "long", "long", "uneven", "late"]),
    subtotal: hasTotals ? pick([null, "Subtotal", "Subtotal", "Total", "{} total", "Everything", ""]) : null,
    /** What a total has besides its label and amounts. */
    totalHas: pick([[], [], ["serial"], ["date"], ["region"], ["serial", "date"], ["serial", "date", "region"]]),
    isOnTop: chance(0.12),
    grand: hasTotals ? pick([null, "Total", "Grand total", "Company", ""]) : null,
    hasAverage: chance(0.1),
    gapAfterGroup: chance(0.2),
    hasHeadings: chance(0.1),
    strays: ["empty", "separators", "header", "word", "note", "short"].filter(() => chance(0.15)),
    hasFootnote: chance(0.2),
    /** Some customers have a name such as "Total Oak". */
    hasFitness: chance(0.15),
  };
}

function groupSize(kind, at, { below, pick }) {
  if (kind === "late") return at === 0 ? 1100 : 3 + below(60);
  if (kind === "uneven") return pick([1, 2, 5, 40, 300]) + below(3);
  return { short: 4 + below(8), middling: 100 + below(200), long: 900 + below(500) }[kind];
}

const AMOUNTS = {
  cents: ({ below }) => 1 + below(250_000),
  signed: ({ below }) => below(200_000) - 100_000,
  count: ({ below }) => 1 + below(12),
  "signed count": ({ below }) => below(13) - 6,
  hours: ({ below }) => 15 * (1 + below(40)),
};

function spelt(value, kind, { isGerman }) {
  if (kind === "hours") return `${Math.floor(value / 60)}:${String(Math.round(value) % 60).padStart(2, "0")}`;
  if (kind.includes("count")) return String(Math.round(value));
  const cents = Math.abs(Math.round(value));
  const whole = String(Math.floor(cents / 100)).replace(/\B(?=(\d{3})+$)/g, isGerman ? "." : "");
  return `${value < 0 ? "-" : ""}${whole}${isGerman ? "," : "."}${String(cents % 100).padStart(2, "0")}`;
}

/** About `count` records, and the style that was drawn for them. */
export function messyTable(seed, count) {
  const random = seeded(seed * 7919 + 13);
  for (let skipped = 0; skipped < 5; skipped++) random();
  const style = styleOf(random);
  const { serial, date, amounts, totalHas } = style;
  const described = [serial && "serial", date && "date", style.hasRegion && "region"].filter(Boolean);
  if (style.hasName || !style.hasRegion) described.push("name");
  const header = [
    ...described.map((key) => ({ serial: "Order no", date: "Date", region: "Region", name: "Customer" })[key]),
    ...amounts.map((kind, at) => `${kind === "hours" ? "Hours" : "Amount"} ${"ABC"[at]}`),
    ...(style.hasRemark ? ["Remark"] : []),
  ];
  let [number, made] = [1000, 0];
  const fill = (region) => ({
    serial: () => `${{ plain: "", padded: "000", coded: "INV-" }[serial]}${++number}`,
    date: () => {
      const iso = new Date(Date.UTC(2024, 0, 1 + Math.floor((made * 300) / count))).toISOString().slice(0, 10);
      return date === "iso" ? iso : iso.split("-").reverse().join(".");
    },
    region: () => region,
    name: () => `${style.hasFitness && random.below(40) === 0 ? "Total" : random.pick(NAMES)} ${random.pick(NAMES)}`,
  });
  const lineOf = (cells, values, remark = "") => [
    ...cells,
    ...values.map((value, at) => spelt(value, amounts[at], style)),
    ...(style.hasRemark ? [remark] : []),
  ];
  const totalOf = (label, region, values, has = totalHas) => {
    const cells = described.map((key) => (has.includes(key) ? fill(region)[key]() : ""));
    cells[has.length > 0 ? described.length - 1 : 0] = label.replace("{}", region);
    return lineOf(cells, values);
  };
  const sumsOf = (records) => amounts.map((_, at) => records.reduce((sum, values) => sum + values[at], 0));
  const [rows, all] = [[], []];
  for (let group = 0; made < count; group++) {
    const region = REGIONS[group % REGIONS.length];
    const size = groupSize(style.groups, group, random);
    const records = Array.from({ length: size }, () => amounts.map((kind) => AMOUNTS[kind](random)));
    const subtotal = () => style.subtotal !== null && rows.push(totalOf(style.subtotal, region, sumsOf(records)));
    if (style.hasHeadings) rows.push([`${region} division`]);
    if (style.isOnTop) subtotal();
    for (const values of records) {
      const cells = described.map((key) => fill(region)[key]());
      rows.push(lineOf(cells, values, random.below(10) === 0 ? "Paid late" : ""));
      made++;
    }
    if (!style.isOnTop) subtotal();
    if (style.gapAfterGroup) rows.push([]);
    all.push(...records);
  }
  for (const stray of style.strays) {
    let at = Math.floor(rows.length * (0.5 + random() * 0.4));
    while (rows[at].length < header.length) at++;
    const added = { empty: [], separators: header.map(() => ""), header, note: ["Note: checked up to here"] }[stray];
    if (added) rows.splice(at, 0, added);
    else rows[at] = stray === "word" ? rows[at].with(described.length, "pending") : rows[at].slice(0, described.length);
  }
  if (style.grand !== null) rows.push(totalOf(style.grand, "All", sumsOf(all)));
  const means = sumsOf(all).map((sum) => sum / all.length);
  if (style.hasAverage) rows.push(totalOf("Average", "", means, []));
  if (style.hasFootnote) rows.push([], ["Source: the sales ledger"]);
  const lines = [...(style.hasTitle ? [["Sales in 2024"], []] : []), header, ...rows];
  return { style, text: lines.map((cells) => `${cells.join(style.isGerman ? ";" : ",")}\n`).join("") };
}
