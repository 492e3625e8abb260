import type { Finding, TextSection } from "../../support/findings.js";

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

/** What marks a sentence as being about such values. In doubt it is a finding, since `accept` can waive one. */
const ABOUT_VALUES = new RegExp(
  [
    /\b[Ii]n (?:JavaScript|TypeScript|Python|pandas|NumPy)\b/,
    /\b(?:IEEE|typeof|isNaN|TypeError|[Ff]loating[- ]point|[Nn]ot a [Nn]umber|[Dd]ivi(?:sion|ding) by zero)\b/,
    /(?:\b(?:function|method|expression|parser)|\(\)) (?:returns?|gives|yields|produces|evaluates)\b/,
    /\b(?:variable|argument|parameter) is\b/,
    /\b(?:null\W? (?:or|and) \W?(?:NaN|undefined)|(?:NaN|undefined)\W? (?:or|and) \W?(?:null|Infinity))\b/,
    /\b(?:NaN\W? or \W?undefined|undefined\W? or \W?NaN|NaN (?:values|entries|cells))\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** A sentence, a line or a cell. */
const CLAUSE_END = /[.!?]\s|[\n\t|]/;
const CLAUSE_REACH = 120;
/** A text with more of one leftover than this is data, and weighing each would take too long. */
const MAX_MENTIONS = 200;

/** Whether a match is a word in a sentence about it, rather than a figure or name that came out wrong. */
function isMention(text: string, { index, 0: word }: RegExpExecArray): boolean {
  const end = index + word.length;
  const before =
    text
      .slice(Math.max(0, index - CLAUSE_REACH), index)
      .split(CLAUSE_END)
      .at(-1) ?? "";
  const after = text.slice(end, end + CLAUSE_REACH).split(CLAUSE_END)[0] ?? "";
  const isWord = /(?:^|[\p{L})"”],? )["“'‘]?$/u.test(before) && /^["”'’]?[.,;]?["”]?(?:\s|$)/.test(after);
  return isWord && ABOUT_VALUES.test(before + word + after);
}

/** Enough to find the place, without quoting the file back. */
const CONTEXT_CHARACTERS = 30;

/** One finding for each kind, at its first place, with how many there are. `where` "" means plain text, by line. */
export function findLeftovers(sections: readonly TextSection[]): Finding[] {
  return LEFTOVERS.flatMap(({ kind, pattern, fix }) => {
    let first: { section: TextSection; match: RegExpExecArray } | undefined;
    let count = 0;
    let weighed = 0;
    for (const section of sections) {
      for (const match of section.text.matchAll(pattern)) {
        if (++weighed <= MAX_MENTIONS && isMention(section.text, match)) continue;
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
