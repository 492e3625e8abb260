import type { PdfFile } from "./document.js";
import { type Box, holdsCentre, type Matrix, transformed } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { shownMatrix } from "./objects.js";
import { type MatchedLine, matchedLines, SearchablePage, type Wording } from "./search.js";
import { isGarbled, kindOf, pictureShare, withNotes } from "./text.js";

/** One place where some words are. Words that run over two pages are two. */
export interface Occurrence {
  page: number;
  wording: Wording;
  lines: MatchedLine[];
  /** Whether a reader doesn't see them. */
  isHidden: boolean;
}

export interface Search {
  occurrences: Occurrence[];
  /** The pages whose words are pictures, or in fonts that don't say which characters they draw. */
  unsearched: number[];
  /** For each page with pictures, the share of it that they take. */
  pictured: Map<number, number>;
  /** For each page, the matrix from its own space to the page as it is shown. */
  shown: Map<number, Matrix>;
}

/** In points from the top left corner of the page as it is shown. */
export function shownBox(box: Box, shown: Matrix): { x: number; y: number; width: number; height: number } {
  const { left, right, bottom, top } = transformed(box, shown);
  const [x = 0, y = 0, width = 0, height = 0] = [left, bottom, right - left, top - bottom].map((each) =>
    Number(each.toFixed(2)),
  );
  return { x, y, width, height };
}

/** Looks through all the text of some pages, whether it shows or not, and that of their fields and stamps. */
export function search(pdf: PdfFile, pages: readonly number[], wordings: readonly Wording[]): Search {
  const result: Search = { occurrences: [], unsearched: [], pictured: new Map(), shown: new Map() };
  let before: { page: number; text: SearchablePage } | undefined;
  for (const page of new Set(pages)) {
    withNotes(pdf, page, (content) => {
      const { glyphs, painted, hidden, box } = content;
      const add = (at: number, wording: Wording, match: Glyph[]): void => {
        const isHidden = at === page && match.every((glyph) => hidden.has(glyph) || !holdsCentre(box, glyph.box));
        result.occurrences.push({ page: at, wording, lines: matchedLines(match), isHidden });
      };
      const [text, whole] = [new SearchablePage(glyphs), hidden.size > 0 ? new SearchablePage(painted) : undefined];
      for (const wording of wordings) {
        for (const [end, start] of before?.page === page - 1 ? before.text.runningOver(text, wording) : []) {
          add(page - 1, wording, end);
          add(page, wording, start);
        }
        for (const match of text.matches(wording)) add(page, wording, match);
        for (const match of whole?.matches(wording) ?? []) {
          if (match.some((glyph) => hidden.has(glyph))) add(page, wording, match);
        }
      }
      if (kindOf(content) === "scanned" || isGarbled(painted.reduce((all, glyph) => all + glyph.text, "")))
        result.unsearched.push(page);
      if (pictureShare(content) > 0) result.pictured.set(page, pictureShare(content));
      result.shown.set(page, shownMatrix(content.page));
      before = { page, text };
    });
  }
  return result;
}
