import type { RE2JS } from "re2js";
import { messageOf } from "../support/errors.js";
import { pace } from "../support/pace.js";

/** Matching costs up to this many steps for each character. `\w{1,500}` fits. */
const MAX_PROGRAM_SIZE = 2000;
/** A longer line is searched a window at a time, so that the event loop can turn. */
const WINDOW = 32 * 1024;
/** The longest match that is sure to be found in such a line. */
const OVERLAP = 4 * 1024;

export type LineMatcher = (line: string) => boolean | Promise<boolean>;

/** A test of one line that takes time in proportion to its length, whatever the pattern. */
export async function regexMatcher(pattern: string, caseSensitive: boolean): Promise<LineMatcher> {
  const { RE2JS } = await import("re2js");
  await pace();
  const flags = caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE;
  const compile = (source: string): RE2JS => RE2JS.compile(RE2JS.translateRegExp(source), flags);
  let whole: RE2JS;
  try {
    whole = compile(pattern);
  } catch (cause) {
    throw new SyntaxError(`can't search for /${pattern}/: ${adviceFor(pattern, cause)}`, { cause });
  }
  if (whole.programSize() > MAX_PROGRAM_SIZE) {
    throw new SyntaxError(`can't search for /${pattern}/: it repeats too much. Write + or * in place of large {n,m}.`);
  }
  const padded = new Map<string, RE2JS>();
  const inWindows = async (line: string): Promise<boolean> => {
    for (let at = 0; at + OVERLAP < line.length; at += WINDOW - OVERLAP) {
      // Asking for a character beyond each cut edge keeps ^, $ and \b from matching there.
      const source = `${at > 0 ? "(?s:.)" : ""}(?:${pattern})${at + WINDOW < line.length ? "(?s:.)" : ""}`;
      const regex = padded.get(source) ?? compile(source);
      padded.set(source, regex);
      if (regex.test(line.slice(at, at + WINDOW))) return true;
      await pace();
    }
    return false;
  };
  return (line) => (line.length <= WINDOW ? whole.test(line) : inWindows(line));
}

function adviceFor(pattern: string, error: unknown): string {
  if (/\(\?<?[=!]/.test(pattern)) {
    return "lookahead and lookbehind are not supported. Match the surrounding text too, as in price: \\d+, or search for one part and filter the lines.";
  }
  if (/\\[1-9k]/.test(pattern)) return "backreferences are not supported. Write the repeated part out again.";
  const fault = messageOf(error).replace(/^error parsing regexp: /, "");
  return `${fault}. To match one of ( ) [ ] { } * + ? . | \\ itself, put a backslash before it.`;
}
