import { ONES, TENS } from "../../text/numerals.js";

const SCALES: Readonly<Record<string, number>> = {
  thousand: 1e3,
  grand: 1e3,
  lakh: 1e5,
  lakhs: 1e5,
  mil: 1e6,
  million: 1e6,
  crore: 1e7,
  billion: 1e9,
};
const PARTS: Readonly<Record<string, number>> = { half: 0.5, quarter: 0.25 };
const WORD = [...TENS, ...ONES, "hundred", ...Object.keys(SCALES), ...Object.keys(PARTS)].join("|");
const SPELT = new RegExp(
  `(?:\\b\\d+(?:\\.\\d+)? (?=(?:grand|lakhs?|mil|crore)\\b))?\\b(?:${WORD})\\b(?:[ -](?:and |of )?(?:a )?(?:${WORD})\\b)*`,
  "gi",
);

function numberOf(words: string): number {
  let [done, open] = [0, 0];
  for (const word of words.toLowerCase().split(/[ -]/)) {
    const scale = SCALES[word];
    if (scale) [done, open] = [done + (open || 1) * scale, 0];
    else if (word === "hundred") open = (open || 1) * 100;
    else if (TENS.includes(word)) open += (TENS.indexOf(word) + 2) * 10;
    else open += PARTS[word] ?? (Number(word) || Math.max(0, ONES.indexOf(word)));
  }
  return done + open;
}

/** English text with "half a million" as 500000, and "five per cent" as 5 per cent. */
export function withDigits(text: string): string {
  return text.replace(SPELT, (words) =>
    /^(one|half|quarter|grand|thousand|mil|million|billion)$/i.test(words) ? words : String(numberOf(words)),
  );
}
