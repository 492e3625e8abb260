import { BoxIndex } from "../read/geometry.js";
import { alike, PAPER, type PaintColour } from "../read/objects.js";
import type { PageShape } from "../read/shapes.js";
import {
  around,
  centreOf,
  middleOf,
  overlap,
  readingExtentOf,
  type Stretch,
  type TableExtent,
  widthOf,
} from "./area.js";

/** A level line at the height `at`, or an upright one at that distance across. */
export interface Ruling extends Stretch {
  at: number;
  /** It is only where one shade meets another. */
  isEdge: boolean;
}

/** Each in order of `at`. */
export interface Rulings {
  level: Ruling[];
  upright: Ruling[];
}

/** In points. Lines this near are one, which also makes one of a double line and joins the dashes of a dotted one. */
const NEAR = 3;
const SHORTEST = 5;
/** In points, to each side of an edge. */
const PROBE = 0.6;

/** Joins the pieces that a line was drawn in. */
export function joinRulings(rules: readonly Ruling[]): Ruling[] {
  const bands: Ruling[][] = [];
  for (const rule of rules.toSorted((one, other) => one.at - other.at)) {
    const band = bands.at(-1);
    if (band && rule.at - (band[0] as Ruling).at <= NEAR) band.push(rule);
    else bands.push([rule]);
  }
  const lines: Ruling[] = [];
  for (const band of bands) {
    let line: Ruling | undefined;
    for (const rule of band.sort((one, other) => one.start - other.start)) {
      if (line && rule.start <= line.end + NEAR) {
        line.end = Math.max(line.end, rule.end);
        line.isEdge &&= rule.isEdge;
      } else {
        line = { ...rule };
        lines.push(line);
      }
    }
  }
  return lines.filter((line) => widthOf(line) >= SHORTEST).sort((one, other) => one.at - other.at);
}

/** The lines that a reader sees: those that are drawn, and those where a shaded cell ends. */
export function rulesOf(shapes: readonly PageShape[], direction: number): Rulings {
  const panels = new BoxIndex(
    shapes.flatMap(({ kind, box, colour, order }) => {
      if (kind !== "panel") return [];
      const { start, end, top, bottom } = readingExtentOf(box, direction);
      return [{ box: { left: start, right: end, bottom: top, top: bottom }, colour, order }];
    }),
  );
  const colourAt = (x: number, y: number): PaintColour =>
    panels
      .meeting({ left: x, right: x, bottom: y, top: y })
      .reduce((upper, panel) => (panel.order >= upper.order ? panel : upper), { colour: PAPER, order: -1 }).colour;
  const [level, upright]: [Ruling[], Ruling[]] = [[], []];
  for (const { kind, box, colour } of shapes) {
    const area = readingExtentOf(box, direction);
    const { start, end, top, bottom } = area;
    const [x, y] = [centreOf(area), middleOf(area)];
    if (kind === "rule" && !(alike(colour, PAPER) && alike(colourAt(x, y - NEAR), PAPER))) {
      if (bottom - top <= Math.max(end - start, NEAR)) level.push({ at: y, start, end, isEdge: false });
      if (end - start <= Math.max(bottom - top, NEAR)) upright.push({ at: x, start: top, end: bottom, isEdge: false });
    }
    if (kind !== "panel") continue;
    for (const at of [top, bottom]) {
      if (!alike(colourAt(x, at - PROBE), colourAt(x, at + PROBE))) level.push({ at, start, end, isEdge: true });
    }
    for (const at of [start, end]) {
      if (alike(colourAt(at - PROBE, y), colourAt(at + PROBE, y))) continue;
      upright.push({ at, start: top, end: bottom, isEdge: true });
    }
  }
  return { level: joinRulings(level), upright: joinRulings(upright) };
}

/** The rules from one place to another, both included. */
export function rulesBetween(rules: readonly Ruling[], from: number, to: number): Ruling[] {
  let [low, high] = [0, rules.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rules[middle] as Ruling).at < from) low = middle + 1;
    else high = middle;
  }
  while (high < rules.length && (rules[high] as Ruling).at <= to) high++;
  return rules.slice(low, high);
}

export function passes({ start, end }: Ruling, place: number): boolean {
  return start <= place && place <= end;
}

/** The share of a stretch that some rules cover. */
export function coverage(rules: readonly Ruling[], stretch: Stretch): number {
  let [covered, reached] = [0, stretch.start];
  for (const { start, end } of rules.toSorted((one, other) => one.start - other.start)) {
    covered += Math.max(0, Math.min(end, stretch.end) - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return covered / widthOf(stretch);
}

export function rulesIn({ level, upright }: Rulings, area: TableExtent): Rulings {
  const down = { start: area.top, end: area.bottom };
  return {
    level: rulesBetween(level, area.top - NEAR, area.bottom + NEAR).filter((rule) => overlap(rule, area) > 0),
    upright: rulesBetween(upright, area.start - NEAR, area.end + NEAR).filter((rule) => overlap(rule, down) > NEAR),
  };
}

/** The areas of the lattices: sets of rules that cross one another, with an upright one between their sides. */
export function latticesOf({ level, upright }: Rulings): TableExtent[] {
  const groups = new Map<Ruling, Ruling[]>();
  const groupOf = (rule: Ruling): Ruling[] => groups.get(rule) ?? (groups.set(rule, [rule]).get(rule) as Ruling[]);
  for (const post of upright) {
    for (const bar of rulesBetween(level, post.start - NEAR, post.end + NEAR)) {
      if (post.at < bar.start - NEAR || post.at > bar.end + NEAR) continue;
      const [smaller, larger] = [groupOf(post), groupOf(bar)].sort((one, other) => one.length - other.length);
      if (!smaller || !larger || smaller === larger) continue;
      for (const rule of smaller) groups.set(rule, larger) && larger.push(rule);
    }
  }
  const posts = new Set(upright);
  return [...new Set(groups.values())].flatMap((group) => {
    const area = around(
      group.map((rule) =>
        posts.has(rule)
          ? { start: rule.at, end: rule.at, top: rule.start, bottom: rule.end }
          : { start: rule.start, end: rule.end, top: rule.at, bottom: rule.at },
      ),
    );
    const isInner = (rule: Ruling): boolean => rule.at > area.start + 3 * NEAR && rule.at < area.end - 3 * NEAR;
    return group.some((rule) => posts.has(rule) && isInner(rule)) ? [area] : [];
  });
}
