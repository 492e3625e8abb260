import type { OutlineEntry } from "../../../documents/api.js";
import { bookmarksOf, HeadingFinder } from "../edit/outline.js";
import type { PdfFile } from "../read/document.js";
import { type PageText, pageText } from "../read/text.js";
import { type Inspection, inspectPage } from "./findings.js";

/** What is kept of a page once it has been read. */
export type ReadPage = Omit<PageText, "rows"> & { page: number };

/** What one pass over a PDF's pages tells. */
export interface PageSurvey {
  pages: ReadPage[];
  /** Its bookmarks, or else the lines in large type. */
  outline: OutlineEntry[];
  inspections: Inspection[];
}

/** A page's positions are dropped once it has been read, so memory doesn't grow with them. */
export function surveyOf(pdf: PdfFile): PageSurvey {
  const bookmarks = bookmarksOf(pdf);
  const finder = new HeadingFinder();
  const inspections: Inspection[] = [];
  const pages = Array.from({ length: pdf.pageCount }, (_, index) => {
    const page = index + 1;
    const { rows, ...read } = pageText(pdf, page, (content) => inspections.push(inspectPage(content)));
    if (bookmarks.length === 0) finder.add(page, rows);
    return { page, ...read };
  });
  return { pages, outline: bookmarks.length > 0 ? bookmarks : finder.headings, inspections };
}
