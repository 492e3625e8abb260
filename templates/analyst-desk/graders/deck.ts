import type { Truth } from "../case/index.js";
import { readDeck } from "../readers/deck.js";
import { checkFigures, checkRisks, checkTotal, regionFigures } from "./statements.js";

const [FEWEST_SLIDES, MOST_SLIDES] = [4, 8];

export async function gradeDeck(bytes: Uint8Array, { sales, risks }: Truth): Promise<string[]> {
  const slides = await readDeck(bytes);
  const lines = slides.flatMap((slide) => slide.lines);
  const problems = [
    ...checkTotal(lines, sales),
    ...checkFigures(lines, regionFigures(sales)),
    ...checkRisks(lines, risks.open.slice(0, 1), risks),
  ];
  if (slides.length < FEWEST_SLIDES || slides.length > MOST_SLIDES) {
    problems.push(`it should have ${FEWEST_SLIDES} to ${MOST_SLIDES} slides, not ${slides.length}`);
  }
  if (!slides.some(({ charts, pictures }) => charts + pictures > 0)) problems.push("it has no chart");
  const empty = slides.findIndex((slide) => slide.lines.length + slide.pictures === 0);
  if (empty !== -1) problems.push(`slide ${empty + 1} is empty`);
  return problems;
}
