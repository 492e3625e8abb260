import type { TreeFile } from "../../formats/image/open.js";
import { Package, type Part } from "../../formats/opc/package.js";
import { keyOf, WHOLE_SHEET } from "../../formats/workbook/address.js";
import { lacksValue } from "../../formats/workbook/workbook.js";
import { Calculator } from "../../formats/xlsx/edit/calculating.js";
import { chartsIn, refreshCharts } from "../../formats/xlsx/edit/chart-caches.js";
import { WorkbookEditor } from "../../formats/xlsx/edit/workbook-editor.js";
import { FigureRoom } from "../../formats/xlsx/figure-room.js";
import { XlsxWorkbook } from "../../formats/xlsx/xlsx-workbook.js";
import { compress, writeZip, type ZipEntry } from "../../formats/zip/zip.js";
import { type Excerpt, excerptXml, MAX_RANKED_CELLS, rankedColumns } from "./excerpt.js";
import type { SheetPage } from "./protocol.js";
import { pageOfChart, pagesOfSheet } from "./sheet-pages.js";

/** The viewer is given about this many cells of a sheet at once. */
const EXCERPT_CELLS = 5000;

/** A workbook as Excel would show it on opening it, cut into pages. */
export class PagedWorkbook {
  readonly view: XlsxWorkbook;
  readonly notes: string[] = [];
  private readonly book: WorkbookEditor;
  private readonly pages: SheetPage[][] = [];
  /** For the pages of large sheets. Neighbouring pages share one. */
  private readonly excerpts = new Map<SheetPage, Excerpt>();
  private readonly entries = new Map<Part, ZipEntry>();

  private constructor(file: Package) {
    this.view = new XlsxWorkbook(file);
    this.book = new WorkbookEditor(file);
  }

  /** Libraries such as openpyxl save formulas without their values, and charts without theirs. */
  static async open({ path, bytes }: TreeFile): Promise<PagedWorkbook> {
    const paged = new PagedWorkbook(Package.open(bytes, path));
    const { book, view } = paged;
    const sheets = view.names.map((_, index) => view.sheet(index));
    if (sheets.some((sheet) => [...sheet.formulas.values()].some((formula) => lacksValue(sheet, formula)))) {
      const calculator = new Calculator(book);
      await calculator.run(view, []);
      const [first] = calculator.problems().failed;
      if (first) paged.notes.push(`Formulas that can't be calculated here are blank, such as ${first.where}.`);
    }
    const isBare = ({ xml }: Part): boolean =>
      xml.descendants("c:numRef").some((ref) => !ref.child("c:numCache", "c:pt"));
    if (chartsIn(book).some(isBare)) {
      for (const sheet of book.sheets) book.mark(sheet, WHOLE_SHEET);
      refreshCharts(book);
    }
    // To Excel the first fill is none, whatever it says.
    const fill = book.file.main.related("styles")?.xml.child("x:fills", "x:fill", "x:patternFill");
    if (fill?.attributes.patternType === "solid") fill.set({ patternType: "none" });
    book.flush();
    return paged;
  }

  pagesOf(sheet: number): SheetPage[] {
    this.pages[sheet] ??= this.book.hasCells(sheet) ? this.cut(sheet) : [pageOfChart(sheet, this.book.partOf(sheet))];
    return this.pages[sheet];
  }

  /** The figures on a page that Excel would show as `#####`, by `keyOf`. */
  tooWideOn({ sheet: index, area, frozen }: SheetPage): Set<number> {
    const sheet = this.view.sheet(index);
    const room = new FigureRoom(sheet);
    const found = new Set<number>();
    for (let row = 0; row <= area.bottom; row++) {
      if (row === frozen.rows) row = area.top;
      sheet.rows[row]?.forEach((value, column) => {
        if (room.isTooNarrow(value, { row, column })) found.add(keyOf({ row, column }));
      });
    }
    return found;
  }

  /** Pages for which this is the same can be drawn from the same `packageFor`. */
  excerptOf(page: SheetPage): Excerpt | undefined {
    return this.excerpts.get(page);
  }

  packageFor(page: SheetPage): Uint8Array {
    const excerpt = this.excerptOf(page);
    const entries = this.book.file.parts.map((part) => {
      if (!excerpt || part !== this.book.partOf(page.sheet)) return this.entryOf(part);
      const [editor, sheet] = [this.book.sheet(page.sheet), this.view.sheet(page.sheet)];
      const ranked = rankedColumns(editor, sheet);
      const fits = ranked.length * sheet.rows.length <= MAX_RANKED_CELLS;
      const note = `On ${sheet.name}, colour scales and the like are worked out from the nearby rows only.`;
      if (!fits && !this.notes.includes(note)) this.notes.push(note);
      return compress(part.name, excerptXml(editor, sheet, excerpt, fits ? ranked : [], this.view.date1904));
    });
    return writeZip(entries);
  }

  private entryOf(part: Part): ZipEntry {
    if (!this.entries.has(part)) this.entries.set(part, part.toEntry());
    return this.entries.get(part) as ZipEntry;
  }

  private cut(index: number): SheetPage[] {
    const sheet = this.view.sheet(index);
    const pages = pagesOfSheet(index, sheet, this.book.sheet(index));
    const cellsIn = (top: number, bottom: number): number => {
      let cells = 0;
      for (let row = top; row <= bottom; row++)
        cells += Math.max(sheet.rows[row]?.length ?? 0, sheet.styles[row]?.length ?? 0);
      return cells;
    };
    if (cellsIn(0, Math.max(sheet.rows.length, sheet.styles.length)) <= 2 * EXCERPT_CELLS) return pages;
    let [excerpt, cells]: [[number, number], number] = [[0, -1], 0];
    for (const page of pages) {
      const { top, bottom } = page.area;
      if (bottom > excerpt[1]) {
        if (cells >= EXCERPT_CELLS) [excerpt, cells] = [[top, bottom], 0];
        cells += cellsIn(top, bottom);
        excerpt[1] = bottom;
      }
      this.excerpts.set(page, excerpt);
    }
    return pages;
  }
}
