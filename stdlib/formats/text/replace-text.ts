import * as z from "zod/mini";
import { shown } from "../../../src/support/arguments.js";
import { escapeRegExp } from "../../../src/support/patterns.js";
import { DIRECTION_MARKS } from "../fonts/scripts.js";
import { numberText } from "./number-text.js";

export interface Rule {
  find: string;
  replace: string;
  /** Part of a number is then no match: "25%" is not in "125%". */
  wholeNumbers?: boolean;
}

const replacement = z.pipe(z.union([z.string(), z.number()]), z.transform(numberText));

/** `{ find: replace }` or `[{ find, replace }]`. */
export const rulesArgument = z
  .pipe(
    z.union([z.array(z.strictObject({ find: z.string(), replace: replacement })), z.record(z.string(), replacement)]),
    z.transform((given): Rule[] =>
      Array.isArray(given) ? given : Object.entries(given).map(([find, replace]) => ({ find, replace })),
    ),
  )
  .check(z.refine((rules) => rules.length > 0 && rules.every(({ find }) => find !== ""), "one or more texts to find"));

/** A year may follow a full stop, as it does in 31.12.2024. */
function notInNumber(find: string, pattern: string): string {
  const before = /^\d{4}/.test(find) ? "(?<!\\d)" : "(?<!\\d[.,]?)";
  return (/^\d/.test(find) ? before : "") + pattern + (/\d$/.test(find) ? "(?![.,]?\\d)" : "");
}

/** What a text looks like to a reader: Word curls quotes and hardens spaces as one types. */
function lookalike(text: string): RegExp {
  const loose = escapeRegExp(text)
    .replace(/\s+/g, "\\s+")
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/[-‑–—]/g, "[-‑–—]");
  return new RegExp(loose, "i");
}

/**
 * Replaces literal text in one pass, so a replacement is never searched again. Of two rules that match at one place
 * the longer wins. One instance serves a whole file.
 */
export class Replacer {
  /** How many replacements it has made. */
  count = 0;
  private readonly replacements: Map<string, string>;
  private readonly pattern: RegExp;
  private readonly found = new Set<string>();
  private readonly searched: string[] = [];

  constructor(rules: readonly Rule[]) {
    this.replacements = new Map(rules.toReversed().map(({ find, replace }) => [find, replace]));
    const finds = [...this.replacements.keys()].sort((one, other) => other.length - one.length);
    const guarded = new Set(rules.flatMap(({ find, wholeNumbers }) => (wholeNumbers ? find : [])));
    const patterns = finds.map((find) => {
      const pattern = Array.from(find, escapeRegExp).join(`${DIRECTION_MARKS.source}*`);
      return guarded.has(find) ? notInNumber(find, pattern) : pattern;
    });
    this.pattern = new RegExp(patterns.join("|"), "g");
  }

  get unmatched(): string[] {
    return [...this.replacements.keys()].reverse().filter((find) => !this.found.has(find));
  }

  /** Where a paragraph's text is to be replaced, and with what. */
  matches(whole: string): Array<{ start: number; end: number; text: string }> {
    this.searched.push(whole);
    return Array.from(whole.matchAll(this.pattern), ({ index, 0: found }) => {
      const find = this.replacements.has(found) ? found : found.replace(DIRECTION_MARKS, "");
      this.count++;
      this.found.add(find);
      return { start: index, end: index + found.length, text: this.replacements.get(find) ?? "" };
    });
  }

  /** The new text of each of a paragraph's runs. A replacement goes into the run where its match starts. */
  replace(runs: readonly string[]): string[] {
    const whole = runs.join("");
    const matches = this.matches(whole);
    let [at, end, next] = [0, 0, 0];
    return runs.map((run) => {
      let text = "";
      end += run.length;
      for (let match = matches[next]; match && match.start < end; match = matches[++next]) {
        text += whole.slice(at, match.start) + match.text;
        at = match.end;
      }
      text += whole.slice(at, end);
      at = Math.max(at, end);
      return text;
    });
  }

  /** Throws if nothing was replaced, naming text that looks like what was wanted. */
  requireMatch(path: string): void {
    if (this.count > 0) return;
    const [text, finds] = [this.searched.join("\0"), this.unmatched];
    const near = finds.map((find) => lookalike(find).exec(text)?.[0]).find(Boolean);
    const inNumber = near && finds.includes(near) ? ", but only as part of a longer number" : "";
    const hint = near ? `It does have ${shown(near)}${inNumber}.` : "Extract its text to see the exact wording.";
    throw new Error(
      `${path} has none of ${shown(finds)}, so nothing was written. A match is exact, and within one paragraph. ${hint}`,
    );
  }
}
