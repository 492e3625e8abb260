import type { Finding, TextSection } from "../types.js";

interface Leftover {
  kind: string;
  pattern: RegExp;
  fix: string;
}

/** What a script leaves in text when a value was missing. */
const LEFTOVERS: Leftover[] = [
  {
    kind: "leftover-undefined",
    // Not the adjective: "an undefined term", "left undefined", "undefined behaviour".
    pattern: /(?<!\b(?:[Aa]n|left|remains?|largely|previously) )(?<![\p{L}-])undefined(?!\p{L}| behaviou?r)/gu,
    fix: "A value was missing: check the column or property name that the script reads.",
  },
  {
    kind: "leftover-nan",
    pattern: /(?<!\p{L})(?:NaN[kKM]?|Invalid Date)(?![\p{L}\p{N}\u2080-\u2089])/gu,
    fix: "A calculation met text or a missing value: convert or skip it before it is used.",
  },
  {
    kind: "leftover-object",
    pattern: /\[object (?:Object|Promise|Map|Set)\]/g,
    fix: "An object was written as text: write one of its fields, and await promises.",
  },
  {
    kind: "leftover-placeholder",
    pattern: /\{\{ ?[\p{L}_][\p{L}\p{N}_. -]{0,60}\}\}/gu,
    fix: "Replace the placeholder with its value.",
  },
];

/** Enough to find the place, without quoting the file back. */
const CONTEXT_CHARACTERS = 30;

/** One finding for each kind, at its first place, with how many there are. `where` "" means plain text, by line. */
export function findLeftovers(sections: readonly TextSection[]): Finding[] {
  return LEFTOVERS.flatMap(({ kind, pattern, fix }) => {
    let first: { section: TextSection; match: RegExpExecArray } | undefined;
    let count = 0;
    for (const section of sections) {
      for (const match of section.text.matchAll(pattern)) {
        first ??= { section, match };
        count++;
      }
    }
    if (!first) return [];
    const { section, match } = first;
    const before = section.text.slice(0, match.index);
    const quote =
      before.slice(-CONTEXT_CHARACTERS) +
      section.text.slice(match.index).slice(0, match[0].length + CONTEXT_CHARACTERS);
    const where = section.where || `line ${before.split("\n").length}`;
    const others = count > 1 ? ` (${count} places in all)` : "";
    return [
      { kind, where, message: `"${match[0]}" is in the text: "${quote.replace(/\s+/g, " ").trim()}"${others}.`, fix },
    ];
  });
}
