import type { Truth } from "../case/index.js";
import { readDocument } from "../readers/document.js";
import type { Finder } from "./amounts.js";
import { unpaired } from "./pairs.js";
import { checkRisks, named } from "./statements.js";

/** Twice what the task allows, since a word can be counted in many ways. It stops a copy of the report from passing. */
const MOST_WORDS = 1000;
/** "p. 12", "pages 12, 40 and 61", "pp. 12-13", or a table's cell that starts with such numbers. */
const CITATION =
  /(?<=\b(?:pages?|pp?|pgs?)\.?:?\s*(?:no\.?\s*)?)\d+(?:\s*(?:[-–,&]|,? and)\s*\d+)*|(?<=^|\t)\d+(?:\s*[-–,]\s*\d{1,2})*(?![\d%]|[.,]\d)/gi;
const WIDEST_RANGE = 2;

export async function gradeBriefing(bytes: Uint8Array, { risks }: Truth): Promise<string[]> {
  const lines = await readDocument(bytes);
  const length = lines.join(" ").split(/\s+/).length;
  const citations = risks.open.map((risk) => ({ ...named(risk.party, risk.amount), figure: citing(risk.page), risk }));
  return [
    ...checkRisks(lines, risks.open, risks),
    ...unpaired(lines, citations).map(({ risk }) => `${risk.party} should be cited to page ${risk.page}`),
    ...(length > MOST_WORDS ? [`it runs to ${length} words`] : []),
  ];
}

function citing(page: number): Finder {
  const covers = ([, first, last = first]: RegExpExecArray): boolean =>
    Number(first) <= page && page <= Number(last) && Number(last) - Number(first) <= WIDEST_RANGE;
  return (line) =>
    [...line.matchAll(CITATION)].flatMap((citation) =>
      [...citation[0].matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)].filter(covers).map(({ index }) => citation.index + index),
    );
}
