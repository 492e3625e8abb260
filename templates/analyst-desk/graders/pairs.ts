// Tells whether each figure stands with its own label, in prose, a list, or a table that runs either way.
import type { Finder } from "./amounts.js";

export interface Pair {
  label: Finder;
  figure: Finder;
}

interface Mention {
  pair: Pair;
  side: keyof Pair;
}

/** Finds a pattern as whole words, in any letter case. */
export function words(pattern: string): Finder {
  const expression = new RegExp(String.raw`\b(?:${pattern})\b`, "gi");
  return (line) => Array.from(line.matchAll(expression), ({ index }) => index);
}

export function isStated(lines: string[], find: Finder): boolean {
  return lines.some((line) => find(line).length > 0);
}

/** The pairs whose label and figure never come together. */
export function unpaired<Item extends Pair>(lines: string[], pairs: Item[]): Item[] {
  const rows: Mention[][] = [];
  const flow: Mention[] = [];
  for (const line of lines) {
    const mentions = mentionsIn(line, pairs);
    // A table's row that has both speaks for itself. Anything else may run on over lines.
    if (line.includes("\t") && new Set(mentions.map(({ side }) => side)).size === 2) rows.push(mentions);
    else flow.push(...mentions);
  }
  const paired = new Set([...rows, flow].flatMap((mentions) => pairsIn(mentions, pairs.length)));
  return pairs.filter((pair) => !paired.has(pair));
}

function mentionsIn(line: string, pairs: Pair[]): Mention[] {
  return pairs
    .flatMap((pair) =>
      (["label", "figure"] as const).flatMap((side) =>
        [...new Set(pair[side](line))].map((at) => ({ pair, side, at })),
      ),
    )
    .sort((a, b) => a.at - b.at);
}

/** Some labels and then their figures in the same order, or the other way round. One of each is the usual case. */
function pairsIn(mentions: Mention[], longest: number): Pair[] {
  return mentions.flatMap((first, start) => {
    for (let count = 1; count <= longest; count++) {
      const run = mentions.slice(start, start + count);
      const isAnswered = run.every(({ pair, side }, index) => {
        const answer = mentions[start + count + index];
        return side === first.side && answer?.pair === pair && answer.side !== side;
      });
      if (isAnswered) return run.map(({ pair }) => pair);
    }
    return [];
  });
}
