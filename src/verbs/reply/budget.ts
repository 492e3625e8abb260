import { clip, firstFew } from "../../support/wording.js";
import type { Limits } from "../../workspace/limits.js";

/** Room in a reply. Bytes are UTF-8. */
export interface Budget {
  bytes: number;
  lines: number;
}

/** Kept back for the lines that say what was cut and how to reach it. */
const FOOTER: Budget = { bytes: 240, lines: 2 };
/** A longer line is data rather than prose, and would crowd out the lines after it. */
const MAX_LINE_BYTES = 2000;
const CUT_MARK = "… [cut to fit the reply]";

export function budgetOf(limits: Limits): Budget {
  return { bytes: limits.maxToolResponseBytes, lines: limits.maxToolResponseLines };
}

export function partOfBudget({ bytes, lines }: Budget, part: number): Budget {
  return { bytes: Math.floor(bytes * part), lines: Math.max(1, Math.floor(lines * part)) };
}

/** What is left once some text is in the reply. */
export function less({ bytes, lines }: Budget, text: string): Budget {
  return {
    bytes: Math.max(0, bytes - Buffer.byteLength(text)),
    lines: Math.max(1, lines - text.split("\n").length + 1),
  };
}

/** The longest start of a text that fits, ending on a whole character. */
export function head(text: string, { bytes, lines }: Budget): string {
  const { read } = new TextEncoder().encodeInto(text.slice(0, bytes + 1), new Uint8Array(Math.max(0, bytes)));
  return text.slice(0, read).split("\n", lines).join("\n");
}

/** The last defence, for a reply that its verb could not page. */
export function cut(text: string, budget: Budget): string {
  if (head(text, budget).length === text.length) return text;
  return head(head(text, less(budget, CUT_MARK)) + CUT_MARK, budget);
}

/** The room for one line among several. */
export function lineBudget({ bytes }: Budget): Budget {
  return { bytes: Math.min(MAX_LINE_BYTES, Math.floor(bytes / 4)), lines: 1 };
}

export function clipLine(line: string, budget: Budget): string {
  const start = head(line, lineBudget(budget));
  return start.length === line.length ? line : `${start}… [${line.length - start.length} more characters]`;
}

/** Collects a reply's lines until they fill its budget, keeping room for a footer. */
export class Page {
  readonly lines: string[] = [];
  private bytes: number;
  private readonly maxLines: number;

  constructor(budget: Budget) {
    this.bytes = budget.bytes - Math.min(FOOTER.bytes, Math.floor(budget.bytes / 2));
    this.maxLines = Math.max(1, budget.lines - FOOTER.lines);
  }

  /** False if the line doesn't fit, and was left out. The first line is always taken. */
  add(line: string): boolean {
    const size = Buffer.byteLength(line) + 1;
    if (this.lines.length > 0 && (size > this.bytes || this.lines.length >= this.maxLines)) return false;
    this.lines.push(line);
    this.bytes -= size;
    return true;
  }

  text(...footers: Array<string | false | undefined>): string {
    return [...this.lines, ...footers.filter(Boolean).map((footer) => `[${footer}]`)].join("\n");
  }
}

/** As many of the lines as fit. `rest` is given how many did not, and says how to reach them. */
export function paged(lines: readonly string[], budget: Budget, rest: (left: number) => string): string {
  const page = new Page(budget);
  const shown = lines.findIndex((line) => !page.add(clipLine(line, budget)));
  return page.text(shown !== -1 && rest(lines.length - shown));
}

/** A few names, and how many more there are. */
export function someOf(names: readonly string[], most = 5): string {
  return firstFew(names, most, (name) => clip(name, 160));
}
