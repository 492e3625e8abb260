import type { Canvas } from "@napi-rs/canvas";
import type { DocxDocument } from "@silurus/ooxml/docx";
import type { XlsxWorkbook } from "@silurus/ooxml/xlsx";
import { fittedScale } from "../../formats/image/fitted-scale.js";
import { EMU_PER_POINT, POINTS_PER_PIXEL } from "../../formats/units.js";
import { keyOf } from "../../formats/workbook/address.js";
import type { OoxmlFormat, PageCount, SheetPage, Zoom } from "./protocol.js";

export interface OpenFile {
  layOut(pages: number): Promise<PageCount>;
  /** Sizes the canvas and draws on it. Gives the reasons why any of the page is not there. */
  draw(canvas: Canvas, page: number | SheetPage, zoom: Zoom): Promise<string[]>;
  close(): void;
}

type Options = Awaited<ReturnType<typeof loadOptions>>;

/** A Word file of up to this many pages is laid out whole. */
const SHORT_DOCUMENT = 15;
/** In pixels. Only rows of very long wrapped text make a page this tall. */
const MAX_SHEET_SIDE = 12_000;

async function loadOptions() {
  const [{ math }, { chartEx }, { threeD }, { regionMap }, { tiff }] = await Promise.all([
    import("@silurus/ooxml/math"),
    import("@silurus/ooxml/chart-ex"),
    import("@silurus/ooxml/three-d"),
    import("@silurus/ooxml/region-map"),
    import("@silurus/ooxml/tiff"),
  ]);
  // The process's memory limit is what bounds a file.
  const resourceLimits = { maxArchiveEntries: null, maxTotalInflatedBytes: null };
  const xlsxWorksheetLimits = { maxRows: 2 ** 20, maxCells: 2 ** 20, maxJsonBytes: 2 ** 28 };
  return { math, chartEx, threeD, regionMap, tiff, resourceLimits, xlsxWorksheetLimits };
}

function pixelsAcross(width: number, height: number, zoom: Zoom): number {
  return Math.max(1, Math.round(width * fittedScale({ width, height }, zoom)));
}

/** From how far into the text the pages so far have come. */
async function estimatePages(file: DocxDocument): Promise<number> {
  const known = file.pageCount;
  const runs = await file.collectPageRuns(known - 1);
  const reached = Math.max(0, ...runs.map(({ source }) => (source?.story === "body" ? (source.path[0] ?? 0) : 0)));
  return Math.max(known + 1, Math.round((known * file.document.body.length) / Math.max(reached + 1, known)));
}

/** Laying out takes up to a second a page, so a long file is laid out only as far as it is looked at. */
async function openDocx(bytes: ArrayBuffer, options: Options): Promise<OpenFile> {
  const { DocxDocument } = await import("@silurus/ooxml/docx");
  let onGrowth = (): void => {};
  const progressively = { progressiveLayout: true, onLayoutPartial: () => onGrowth() };
  const file = await DocxDocument.load(bytes, { ...options, ...progressively, showTrackedChanges: true });
  const [failure] = file.partFailures;
  if (failure) {
    file.destroy();
    throw new Error(failure.message);
  }
  return {
    async layOut(pages) {
      while (!file.layoutComplete) {
        const grown = new Promise<void>((resolve) => (onGrowth = resolve));
        const count = file.pageCount >= pages ? await estimatePages(file) : 0;
        if (count > SHORT_DOCUMENT) return { count, isEstimate: true };
        await Promise.race([grown, file.waitUntilLayoutComplete()]);
      }
      return { count: file.pageCount };
    },
    async draw(canvas, page: number, zoom) {
      const { widthPt, heightPt } = file.pageSize(page);
      await file.renderPage(canvas, page, { width: pixelsAcross(widthPt, heightPt, zoom), dpr: 1 });
      return [];
    },
    close: () => file.destroy(),
  };
}

async function openPptx(bytes: ArrayBuffer, options: Options): Promise<OpenFile> {
  const { PptxPresentation } = await import("@silurus/ooxml/pptx");
  const file = await PptxPresentation.load(bytes, options);
  return {
    layOut: async () => ({ count: file.slideCount }),
    async draw(canvas, slide: number, zoom) {
      const width = pixelsAcross(file.slideWidth / EMU_PER_POINT, file.slideHeight / EMU_PER_POINT, zoom);
      await file.renderSlide(canvas, slide, { width, dpr: 1, skipMediaControls: true });
      return file.partFailures.flatMap((failure) => (failure.slideIndex === slide ? failure.message : []));
    },
    close: () => file.destroy(),
  };
}

/** The library cuts off the start of a figure that is too wide, which then reads as another. */
async function hideCutFigures(file: XlsxWorkbook, { sheet, tooWide }: SheetPage): Promise<void> {
  if (!tooWide?.size) return;
  for (const { cells } of (await file.getWorksheet(sheet)).rows) {
    for (const cell of cells)
      if (tooWide.has(keyOf({ row: cell.row - 1, column: cell.col - 1 })))
        cell.value = { type: "error", error: "#####" };
  }
}

/** The library fits rows to their text and doesn't say how tall they came out, so their headings are measured. */
async function drawSheet(file: XlsxWorkbook, canvas: Canvas, page: SheetPage, zoom: Zoom): Promise<string[]> {
  await hideCutFigures(file, page);
  const { top, left, bottom, right } = page.area;
  const viewport = { row: top + 1, col: left + 1, rows: bottom - top + 1, cols: right - left + 1 };
  const panes = { freezeRows: page.frozen.rows, freezeCols: page.frozen.columns };
  const paint = (width: number, height: number, dpr = 1): Promise<void> =>
    file.renderViewport(canvas, page.sheet, viewport, { width, height, dpr, ...panes });
  const headingsAlong = async (width: number, height: number): Promise<number> => {
    await paint(width, height);
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const shaded = new Uint32Array(data.buffer).filter((pixel) => pixel !== 0xffffffff).length;
    return shaded || MAX_SHEET_SIDE;
  };
  const width = page.chart?.width ?? (await headingsAlong(MAX_SHEET_SIDE, 1));
  const height = page.chart?.height ?? (await headingsAlong(1, MAX_SHEET_SIDE));
  await paint(width, height, pixelsAcross(width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL, zoom) / width);
  const faults = file.partFailures.filter((failure) => failure.kind !== "sheet" || failure.sheetIndex === page.sheet);
  const cut = height < MAX_SHEET_SIDE ? [] : ["its rows are too tall for one picture, so the last are cut off"];
  return [...faults.map(({ message }) => message), ...cut];
}

async function openXlsx(bytes: ArrayBuffer, options: Options): Promise<OpenFile> {
  const file = await (await import("@silurus/ooxml/xlsx")).XlsxWorkbook.load(bytes, options);
  return {
    layOut: async () => ({ count: file.sheetCount }),
    draw: (canvas, page: SheetPage, zoom) => drawSheet(file, canvas, page, zoom),
    close: () => file.destroy(),
  };
}

export async function openInViewer(format: OoxmlFormat, bytes: Uint8Array): Promise<OpenFile> {
  const open = { docx: openDocx, pptx: openPptx, xlsx: openXlsx }[format];
  return open(new Uint8Array(bytes).buffer, await loadOptions());
}
