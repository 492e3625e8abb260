import { LOST } from "../../formulas/move-references.js";
import { calculationWarnings } from "../../formulas/report.js";
import { savePackage } from "../../opc/save.js";
import { areaText, quoteSheet } from "../../workbook/address.js";
import { XmlScanner } from "../../xml/scanner.js";
import type { Calculator } from "./calculating.js";
import { refreshCharts } from "./chart-caches.js";
import { reportCovered } from "./drawings.js";
import { widenForFigures } from "./fit-columns.js";
import { refreshPivots } from "./pivots.js";
import { fewPlaces, reportShortRanges } from "./stretch.js";
import type { ChangedCells, WorkbookEditor } from "./workbook-editor.js";

const SHARED_CELL =
  /\st\s*=\s*["']s["'][^>]*>(?:[^<]*<(?:\w+:)?f\b[^>]*(?:\/>|>[^<]*<[^>]*>))?[^<]*<(?:\w+:)?v[^>]*>\s*(\d+)/g;

/** Empties the shared strings that no cell uses any more, so that deleted text is gone from the file. */
function forgetStrings(book: WorkbookEditor): void {
  const [part, unused] = [book.file.main.related("sharedStrings"), book.released];
  if (!part || unused.size === 0) return;
  for (const index of book.tabs.keys()) {
    for (const [text] of book.partOf(index)?.pieces("</row>") ?? []) {
      for (const [, number] of text.matchAll(SHARED_CELL)) unused.delete(Number(number));
    }
  }
  if (unused.size === 0) return;
  let index = 0;
  const pieces = Array.from(part.pieces("</si>"), ([text]) => {
    let [kept, end] = ["", 0];
    for (const tag = new XmlScanner(text); tag.next(); ) {
      if (!tag.opens("si") || !unused.has(index++)) continue;
      const { start, prefix } = tag;
      tag.readText();
      kept += `${text.slice(end, start)}<${prefix}si><${prefix}t/></${prefix}si>`;
      end = tag.end;
    }
    return kept + text.slice(end);
  });
  part.replace(pieces.join(""));
}

function reportLosses(book: WorkbookEditor): void {
  const isUnmended = ({ sheet, area }: ChangedCells): boolean =>
    [...sheet.cellsIn(area)].some(([, { formula }]) => formula?.text === "" || formula?.text.includes(LOST));
  const cells = book.changed
    .filter((each) => each.how === "broken" && book.indexOf(each.sheet) !== -1)
    .filter(isUnmended);
  const places = new Set([
    ...cells.map(({ sheet, area }) => `${quoteSheet(book.nameOf(sheet))}!${areaText(area)}`),
    ...book.broken,
  ]);
  if (places.size > 0)
    book.warnings.add(`#REF! now stands for something deleted in ${fewPlaces([...places])}. Mend them, or say so.`);
}

function reportWhatIfTables(book: WorkbookEditor): void {
  const hasOne = book.sheets.some((sheet) =>
    [...sheet.formulaCells("dataTable")].some(([, , { attributes }]) => attributes.t === "dataTable"),
  );
  if (hasOne) book.warnings.add("its what-if tables show the old figures until Excel calculates them. Say so.");
}

/** Brings all that the changes reach up to date, and gives the file to write at `path`, with what to tell the model. */
export async function finish(
  book: WorkbookEditor,
  calculator: Calculator,
  path: string,
): Promise<{ bytes: Uint8Array; warnings: string[] }> {
  await calculator.update();
  widenForFigures(book);
  refreshCharts(book);
  if (book.changed.length > 0) {
    refreshPivots(book);
    reportShortRanges(book);
    reportWhatIfTables(book);
    reportCovered(book);
  }
  reportLosses(book);
  const problems = calculator.problems();
  if (problems.failed.length + problems.unchecked.length > 0) book.root.ensure("x:calcPr").set({ fullCalcOnLoad: 1 });
  book.flush();
  forgetStrings(book);
  const warnings = [
    ...Array.from(book.warnings, (warning) => `${path}: ${warning}`),
    ...calculationWarnings(path, problems),
  ];
  return { bytes: await savePackage(book.file, path, { aside: true }), warnings };
}
