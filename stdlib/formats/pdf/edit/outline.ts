import type { OutlineEntry } from "../../../documents/api.js";
import type { PdfFile } from "../read/document.js";
import type { TextRow } from "../read/rows.js";

/** Also ends a loop in a damaged file. */
const MAX_BOOKMARKS = 10_000;
const MAX_DEPTH = 20;
/** Type this much larger than the body's is a heading's. */
const HEADING_RATIO = 1.12;
const HEADING_CHARACTERS = 120;
/** Shorter lines that differ only by a number, such as "Chapter 2", are headings. Longer ones are a running header. */
const NUMBERED_HEADING = 30;
const HEADING_LEVELS = 3;

export function bookmarksOf({ engine, handle }: PdfFile): OutlineEntry[] {
  const { c } = engine;
  const entries: OutlineEntry[] = [];
  const seen = new Set<number>();
  const walk = (parent: number, level: number): void => {
    let item = c.FPDFBookmark_GetFirstChild(handle, parent);
    for (; item && !seen.has(item) && seen.size < MAX_BOOKMARKS; item = c.FPDFBookmark_GetNextSibling(handle, item)) {
      seen.add(item);
      const text = engine.text((buffer, length) => c.FPDFBookmark_GetTitle(item, buffer, length)).trim();
      const page = 1 + c.FPDFDest_GetDestPageIndex(handle, c.FPDFBookmark_GetDest(handle, item));
      if (page > 0 && text) entries.push({ level, text, page });
      if (level < MAX_DEPTH) walk(item, level + 1);
    }
  };
  walk(0, 1);
  return entries;
}

/** Finds headings by their size, for a file with no bookmarks. It is shown one page at a time. */
export class HeadingFinder {
  private readonly charactersBySize = new Map<number, number>();
  private readonly lines: Array<{ text: string; page: number; size: number }> = [];

  add(page: number, rows: readonly TextRow[]): void {
    let above: TextRow[number] | undefined;
    for (const row of rows) {
      const [first] = row;
      if (!first) continue;
      const [size, text] = [Math.round(first.size * 2) / 2, row.map((cell) => cell.text).join(" ")];
      this.charactersBySize.set(size, (this.charactersBySize.get(size) ?? 0) + text.length);
      const last = this.lines.at(-1);
      const wraps = above && last?.size === size && Math.abs(first.baseline - above.baseline) < 1.5 * size;
      above = row.length <= 2 && first.direction % 90 === 0 ? first : undefined;
      if (above && wraps) last.text += ` ${text}`;
      else if (above) this.lines.push({ text, page, size });
    }
  }

  get headings(): OutlineEntry[] {
    const [[body] = [0]] = [...this.charactersBySize].sort((one, other) => other[1] - one[1]);
    const large = this.lines.filter(
      ({ text, size }) => size >= body * HEADING_RATIO && text.length <= HEADING_CHARACTERS && /\p{L}{2}/u.test(text),
    );
    // A running header is listed only where it starts.
    const lastSeen = new Map<string, number>();
    const fresh = large.filter(({ text, page }) => {
      const words = text.length > NUMBERED_HEADING ? text.replace(/\d+/g, "") : text;
      const running = page - (lastSeen.get(words) ?? -1) <= 1;
      lastSeen.set(words, page);
      return !running;
    });
    const sizes = [...new Set(fresh.map(({ size }) => size))].sort((one, other) => other - one);
    return fresh.map(({ text, page, size }) => ({
      level: Math.min(sizes.indexOf(size) + 1, HEADING_LEVELS),
      text,
      page,
    }));
  }
}
