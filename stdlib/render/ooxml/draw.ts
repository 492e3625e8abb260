import { LastFile } from "../../calls/last-file.js";
import { OPTIONAL_FONTS, optionalFontFile } from "../../formats/fonts/files.js";
import type { TreeFile } from "../../formats/image/open.js";
import { loadSharp } from "../../formats/image/raster.js";
import { selectPages } from "../../formats/pdf/read/pages.js";
import { areaText } from "../../formats/workbook/address.js";
import { findSheet } from "../../formats/workbook/workbook.js";
import { drawPages, type Rendered, type Request } from "../pages.js";
import type { DrawnPage, OoxmlFormat, SheetPage } from "./protocol.js";
import { askViewer, startViewer } from "./viewer.js";
import type { PagedWorkbook } from "./workbook.js";

interface Opened {
  workbook?: PagedWorkbook;
  /** Set once the viewer holds the file, or this excerpt of it. */
  shown?: { excerpt?: unknown } | undefined;
}

/** Word's own limit. */
const MAX_DOCUMENT_PAGES = 32_767;
const MAX_NAMED_CHARACTERS = 8;

/** Kept so that a file's next page needs no new layout. */
const last = new LastFile<Opened>();

function missingNote(characters: string[]): string[] {
  if (characters.length === 0) return [];
  const absent = OPTIONAL_FONTS.filter((font) => font.covers.test(characters.join("")));
  const packages = absent.flatMap((font) => (optionalFontFile(font, "regular") ? [] : font.package));
  const fix = packages.length > 0 ? ` The host can add one with: npm install ${packages.join(" ")}` : "";
  const named = characters.slice(0, MAX_NAMED_CHARACTERS).join(" ");
  return [`No font here has characters such as ${named}, so they are drawn as boxes. The file is not at fault.${fix}`];
}

async function drawWith(
  name: string,
  count: number,
  request: Request,
  draw: (index: number) => Promise<DrawnPage>,
): Promise<Rendered> {
  const sharp = await loadSharp();
  const [notes, characters] = [new Set<string>(), new Set<string>()];
  const rendered = await drawPages(name, count, request, async (page) => {
    const { data, width, height, missing, faults } = await draw(page - 1);
    for (const character of missing) characters.add(character);
    for (const fault of faults) notes.add(`Page ${page} is not drawn whole: ${fault}.`);
    return sharp(data, { raw: { width, height, channels: 4 } }).flatten({ background: "white" });
  });
  return { ...rendered, notes: [...notes, ...missingNote([...characters]), ...rendered.notes] };
}

/** Frozen rows and columns count as part of the range where they join it. */
function shownOn({ sheet, area, chart, frozen }: SheetPage, names: string[]): { sheet: string; range?: string } {
  const corner = { top: area.top === frozen.rows ? 0 : area.top, left: area.left === frozen.columns ? 0 : area.left };
  return { sheet: names[sheet] ?? "", ...(!chart && { range: areaText({ ...area, ...corner }) }) };
}

async function drawWorkbook(file: TreeFile, opened: Opened, request: Request): Promise<Rendered> {
  opened.workbook ??= await (await import("./workbook.js")).PagedWorkbook.open(file);
  const { workbook } = opened;
  const { names } = workbook.view;
  const visible = [...names.keys()].filter((index) => !workbook.view.sheet(index).hidden);
  const only = request.sheet === undefined ? undefined : findSheet(workbook.view, request.sheet);
  const chosen = only === undefined && visible.length > 0 ? visible : [only ?? 0];
  const pages = chosen.flatMap((index) => workbook.pagesOf(index));
  const name = only === undefined ? file.path : `the sheet ${names[only]} of ${file.path}`;
  const rendered = await drawWith(name, pages.length, request, async (index) => {
    const page = pages[index] as SheetPage;
    const excerpt = workbook.excerptOf(page);
    if (!opened.shown || opened.shown.excerpt !== excerpt) {
      opened.shown = undefined;
      await askViewer(file.path, "open", "xlsx", workbook.packageFor(page));
      opened.shown = { excerpt };
    }
    return askViewer(file.path, "draw", { ...page, tooWide: workbook.tooWideOn(page) }, request);
  });
  return {
    totalPages: pages.length,
    pages: rendered.pages.map((page) => ({ ...page, ...shownOn(pages[page.page - 1] as SheetPage, names) })),
    sheets: chosen.map((index) => ({
      name: names[index] ?? "",
      firstPage: pages.findIndex(({ sheet }) => sheet === index) + 1,
      pages: workbook.pagesOf(index).length,
    })),
    notes: [...workbook.notes, ...rendered.notes],
  };
}

/** The last page that will be drawn, if the file is long enough. */
function furthestPage({ pages, maxPages }: Request): number {
  try {
    return Math.max(...[...new Set(selectPages(pages, MAX_DOCUMENT_PAGES, ""))].slice(0, maxPages));
  } catch {
    // `drawPages` says which pages there are.
    return 1;
  }
}

/** Draws the pages of a Word file, the slides of a deck or the sheets of a workbook. */
export async function drawOoxml(file: TreeFile, request: Request, format: OoxmlFormat): Promise<Rendered> {
  startViewer();
  const opened = last.read(file, () => ({}));
  if (format === "xlsx") return drawWorkbook(file, opened, request);
  if (!opened.shown) await askViewer(file.path, "open", format, file.bytes);
  opened.shown = {};
  const { count, isEstimate } = await askViewer(file.path, "layOut", furthestPage(request));
  const rendered = await drawWith(file.path, count, request, (index) => askViewer(file.path, "draw", index, request));
  const note = `The file is long, so ${count} pages is an estimate until its last page is drawn, as is any total in a footer.`;
  return isEstimate ? { ...rendered, notes: [note, ...rendered.notes] } : rendered;
}
