import { dialectWith, findDialect } from "./dialect.js";
import { scanRows } from "./scan.js";

/** A byte-order mark, a code fence copied from a chat, and a line such as `sep=;`, which Excel takes as an instruction. */
const PREFACE = /^\ufeff?(```\w*(?:\r\n?|\n))?(?:"?sep=(.)"?(?:\r\n?|\n))?/i;
const CLOSING_FENCE = /```\s*$/;
/** DOS programs end a file with it. */
const END_OF_FILE = "\x1a";

/**
 * Calls `take` with each row of CSV text, a blank line as no cells, and gives the separator. `what` names the text in
 * an error.
 */
export function splitCsv(
  source: string,
  what: string,
  given: string | undefined,
  take: (cells: string[]) => void,
): string {
  const [preface = "", fence, declared] = PREFACE.exec(source) ?? [];
  const body = source.slice(preface.length, source.endsWith(END_OF_FILE) ? -1 : undefined);
  const text = fence ? body.replace(CLOSING_FENCE, "") : body;
  const known = given ?? declared;
  const dialect = known === undefined ? findDialect(text) : dialectWith(text, known);
  const fault = scanRows(text, dialect, take);
  if (fault === -1) return dialect.delimiter;
  const line = source.slice(0, preface.length + fault).split(/\r\n|\n|\r/).length;
  throw new SyntaxError(
    `${what} is damaged: the quoted cell that starts on line ${line} is not closed properly, so the rows after it ` +
      `can't be told apart: ${JSON.stringify(text.slice(fault, fault + 40))}. A quote inside a quoted cell must be ` +
      `doubled. If ${JSON.stringify(dialect.delimiter)} is not the separator, give { delimiter }.`,
  );
}
