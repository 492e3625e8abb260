import { sum } from "../../support/lists.js";
import { pace } from "../../support/pace.js";
import { countOf, type Terms } from "./terms.js";

/** BM25's usual constants: how soon repeats stop counting, and how much a long text is discounted. */
const K1 = 1.2;
const B = 0.75;
const RECENCY_HALF_LIFE_MS = 30 * 24 * 60 * 60 * 1000;

/** Each document's BM25 score, as a share of the highest that the query allows. A document is one or more texts. */
export async function bm25(query: readonly string[], documents: ReadonlyArray<readonly Terms[]>): Promise<number[]> {
  const rows: Array<{ length: number; counts: number[] }> = [];
  for (const texts of documents) {
    await pace();
    const counts = query.map((term) => sum(texts.map((text) => countOf(text, term))));
    rows.push({ length: sum(texts.map(({ length }) => length)), counts });
  }
  const worded = rows.filter(({ length }) => length > 0);
  const averageLength = sum(worded.map(({ length }) => length)) / worded.length;
  const weights = query.map((_, index) => {
    const having = worded.filter(({ counts }) => counts[index] !== 0).length;
    return Math.log(1 + (worded.length - having + 0.5) / (having + 0.5));
  });
  return rows.map(({ length, counts }) => {
    const damping = K1 * (1 - B + (B * length) / averageLength);
    const score = sum(
      counts.map((count, index) => (count === 0 ? 0 : ((weights[index] ?? 0) * count) / (count + damping))),
    );
    return score === 0 ? 0 : score / sum(weights);
  });
}

export function cosine(a: readonly number[], b: readonly number[]): number {
  const norms = Math.sqrt(dot(a, a) * dot(b, b));
  return norms === 0 ? 0 : Math.max(-1, Math.min(1, dot(a, b) / norms));
}

/** 1 for now, and half as much for every 30 days before it. */
export function recency(time: number, now: number): number {
  return 0.5 ** (Math.max(0, now - time) / RECENCY_HALF_LIFE_MS);
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((total, value, index) => total + value * (b[index] ?? 0), 0);
}
