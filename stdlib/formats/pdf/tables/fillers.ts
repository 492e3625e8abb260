import type { Glyph } from "../read/glyphs.js";
import { apart, sameLine } from "../read/phrases.js";
import type { Ruling } from "./rules.js";

/** How many of each make a leader or a typed line. Three dots are an ellipsis, or stand for a missing value. */
const LEAST = { dots: 4, dashes: 5 } as const;
const KINDS: ReadonlyMap<string, keyof typeof LEAST> = new Map([
  ...Array.from(".·…․‥∙", (dot) => [dot, "dots"] as const),
  ...Array.from("-_=—–─━═", (dash) => [dash, "dashes"] as const),
]);

function repeatsIn(glyphs: readonly Glyph[]): Glyph[][] {
  const repeats: Glyph[][] = [];
  for (const [at, glyph] of glyphs.entries()) {
    const [kind, last] = [KINDS.get(glyph.text), glyphs[at - 1]];
    if (!kind) continue;
    const reach = (kind === "dots" ? 0.85 : 0.3) * glyph.size;
    if (last && KINDS.get(last.text) === kind && sameLine(last, glyph) && apart(last, glyph) < reach) {
      repeats.at(-1)?.push(glyph);
    } else repeats.push([glyph]);
  }
  return repeats;
}

/** The glyphs that only lead the eye: rows of dots, and lines that were typed, which are also given as rules. */
export function fillersOf(glyphs: readonly Glyph[]): { fillers: Set<Glyph>; typed: Ruling[] } {
  const [fillers, typed, ends] = [new Set<Glyph>(), [] as Ruling[], new Set<number>()];
  const repeats = repeatsIn(glyphs).filter((repeat) => repeat.length > 1);
  for (const repeat of repeats) {
    const [first, second, third] = repeat as [Glyph, Glyph, Glyph?];
    const [kind, { end }] = [KINDS.get(first.text) as keyof typeof LEAST, repeat.at(-1) as Glyph];
    if (repeat.length * (first.text === "…" ? 3 : 1) < LEAST[kind]) continue;
    // The stop of "Inc. ....." is set apart from the leader.
    const hasStop = first.after === "glyph" && second.after === "space" && third?.after === "glyph";
    for (const glyph of repeat.slice(hasStop ? 1 : 0)) fillers.add(glyph);
    if (kind === "dots") ends.add(Math.round(end));
    else
      typed.push({
        at: first.baseline - (first.text === "_" ? -0.1 : 0.3) * first.size,
        start: first.start,
        end,
        isEdge: false,
      });
  }
  for (const repeat of repeats) {
    const { text, end } = repeat.at(-1) as Glyph;
    const isShortLeader = text === "." && [-1, 0, 1].some((off) => ends.has(Math.round(end) + off));
    if (isShortLeader && !fillers.has(repeat.at(-1) as Glyph)) for (const glyph of repeat) fillers.add(glyph);
  }
  for (const [at, glyph] of glyphs.entries()) {
    const standsAlone = glyph.after !== "glyph" && glyphs[at + 1]?.after !== "glyph";
    if (glyph.text === "│" || (glyph.text === "|" && standsAlone && typed.length > 0)) fillers.add(glyph);
  }
  return { fillers, typed };
}
