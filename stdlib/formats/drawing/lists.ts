import { numeral } from "../text/numerals.js";
import { inFont } from "../text/symbol-fonts.js";
import type { XmlElement } from "../xml/element.js";

export interface ListItem {
  text: string;
  level: number;
  /** Its `a:buChar`, `a:buAutoNum` or `a:buBlip`. */
  bullet?: XmlElement | undefined;
  bulletFont?: string | undefined;
}

/** How the name of a numbering scheme starts, and the same in Word's terms. */
const NUMERALS = Object.entries({
  alphaLc: "lowerLetter",
  alphaUc: "upperLetter",
  romanLc: "lowerRoman",
  romanUc: "upperRoman",
  circleNum: "decimalEnclosedCircle",
  ea1: "chineseCounting",
  hindiNum: "hindiNumbers",
  thaiNum: "thaiNumbers",
});
/** Bullets that can say whether an item is done. */
const VERDICT = /^[☐☑☒✓✔✗✘]$/;

function numberIn(scheme: string, value: number): string {
  const number = numeral(value, NUMERALS.find(([start]) => scheme.startsWith(start))?.[1]);
  if (scheme.endsWith("ParenBoth")) return `(${number})`;
  return number + (scheme.endsWith("ParenR") ? ")" : scheme.endsWith("Period") ? "." : "");
}

/** What each paragraph of a text starts with that means something: its number, or its box in a checklist. */
export function listMarkers(items: readonly ListItem[]): Array<string | undefined> {
  const signs = items.map(({ bullet, bulletFont }) =>
    inFont(bullet?.attributes.char ?? "", bulletFont).replace("☑", "☒"),
  );
  // A list that has the same tick or empty box all the way down only has them for their looks.
  const isChecklist = signs.includes("☒") || new Set(signs.filter((sign) => VERDICT.test(sign))).size > 1;
  const counts: Array<{ scheme: string; value: number } | undefined> = [];
  return items.map(({ text, level, bullet }, index) => {
    if (text.trim() === "") return undefined;
    const last = counts.splice(level)[0];
    if (bullet?.name !== "a:buAutoNum")
      return isChecklist && VERDICT.test(signs[index] ?? "") ? signs[index] : undefined;
    const { type = "arabicPeriod", startAt = "1" } = bullet.attributes;
    const scheme = `${type} ${startAt}`;
    const value = last?.scheme === scheme ? last.value + 1 : Number(startAt);
    counts[level] = { scheme, value };
    return numberIn(type, value);
  });
}
