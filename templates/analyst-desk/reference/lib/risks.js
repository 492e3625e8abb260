import { pdf } from "env:documents";

const AMOUNT = /(?:\$|USD )([\d,]+(?:\.\d+)?)( million|m\b)?/;
const UNCERTAIN = /\b(?:could|may|might|would)\b/;
const OVER = /dismissed|withdrawn/;
const NAME = /[A-Z][a-z]+ [A-Z][a-z]+/;

/** The report's possible costs of $1 million or more, largest first: those still open, and those that are over. */
export async function readRisks(path = "/inbox/annual-report.pdf") {
  const { pages } = await pdf.extractText(path);
  const found = pages.flatMap(({ page, text }) => {
    const sentences = text.replace(/\s+/g, " ").split(/(?<=\."?) /);
    return sentences.flatMap((sentence, index) => {
      const [, digits = "0", millions] = AMOUNT.exec(sentence) ?? [];
      const amount = Math.round(Number(digits.replaceAll(",", "")) * (millions ? 1e6 : 1));
      if (amount < 1e6 || !UNCERTAIN.test(sentence)) return [];
      // Whether it still stands is said in the next sentence.
      return [{ party: NAME.exec(sentence)[0], amount, page, sentence, status: sentences[index + 1] }];
    });
  });
  found.sort((a, b) => b.amount - a.amount);
  return {
    open: found.filter(({ status }) => !OVER.test(status)),
    over: found.filter(({ status }) => OVER.test(status)),
  };
}
