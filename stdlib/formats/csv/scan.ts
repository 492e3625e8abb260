const QUOTE = 34;
const SPACE = 32;

export interface Dialect {
  delimiter: string;
  /** Whether spaces after a separator are only layout, as in `a, b, c`. */
  spaced: boolean;
}

/**
 * Calls `take` with each row, a blank line as no cells, until it returns false. Any mix of line ends is
 * read. Returns the offset of a quoted cell that is not closed properly, or -1.
 *
 * Written out because papaparse takes three times as long, which is most of a script's time on a large file.
 */
export function scanRows(text: string, dialect: Dialect, take: (cells: string[]) => unknown): number {
  const { delimiter } = dialect;
  const { length } = text;
  const find = (mark: string, from: number): number => {
    const at = text.indexOf(mark, from);
    return at === -1 ? length : at;
  };
  // Each is searched for again only once it has been passed.
  let [nextDelimiter, nextFeed, nextReturn] = [-1, -1, -1];

  let cells: string[] = [];
  for (let at = 0; at <= length; ) {
    if (cells.length > 0 && at < length && text.charCodeAt(at) === SPACE) at = afterPadding(text, at, dialect);
    const quoted = at < length && text.charCodeAt(at) === QUOTE;
    const close = quoted ? closingQuote(text, at) : at;
    if (close === -1) return at;
    if (nextDelimiter < close) nextDelimiter = find(delimiter, close);
    if (nextFeed < close) nextFeed = find("\n", close);
    if (nextReturn < close) nextReturn = find("\r", close);
    const lineEnd = Math.min(nextFeed, nextReturn);
    const end = Math.min(nextDelimiter, lineEnd);
    const cell = quoted
      ? unquoted(text.slice(at + 1, close), text.slice(close + 1, end), delimiter)
      : text.slice(at, end);
    if (cell === null) return at;
    cells.push(cell);
    if (end < lineEnd) at = end + delimiter.length;
    else {
      const isBlank = cells.length === 1 && end === at;
      if ((isBlank && at === length) || take(isBlank ? [] : cells) === false) break;
      cells = [];
      at = end + (end === nextReturn && nextFeed === end + 1 ? 2 : 1);
    }
  }
  return -1;
}

/** Spaces before a quoted cell are always layout, since they would hide its quotes. */
function afterPadding(text: string, start: number, { delimiter, spaced }: Dialect): number {
  let at = start;
  while (delimiter !== " " && at < text.length && text.charCodeAt(at) === SPACE) at++;
  if (spaced) return at;
  const end = text[at] === '"' ? closingQuote(text, at) + 1 : 0;
  return end > 0 && (text.startsWith(delimiter, end) || /^[\r\n]?$/.test(text.slice(end, end + 1))) ? at : start;
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at !== -1 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** A cell such as `"Dune" by Herbert` only begins with a quotation, and is kept whole. Anything less clear is null. */
function unquoted(inside: string, after: string, delimiter: string): string | null {
  if (after === "" || after.trim() === "") return inside.includes('"') ? inside.replaceAll('""', '"') : inside;
  return after.includes('"') || inside.includes(delimiter) || /[\r\n]/.test(inside) ? null : `"${inside}"${after}`;
}
