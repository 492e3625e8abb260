import type { TableAnalysis } from "../../table/analyse.js";
import type { Sheet, Workbook } from "../../workbook/workbook.js";

interface Analysed {
  bytes: Uint8Array;
  book: Workbook;
  sheet: Sheet;
  analysis: TableAnalysis;
}

/** As long as a run may take by default, so that on a busy machine too it outlasts the making of the deliverable. */
const KEPT_MS = 30_000;

let last: (Analysed & { timer: NodeJS.Timeout }) | undefined;

function known(bytes: Uint8Array): Analysed | undefined {
  return last && Buffer.compare(last.bytes, bytes) === 0 ? last : undefined;
}

/** The table that a script read last, so that the checks on what it wrote need not parse and analyse it again. */
export const lastAnalysis = {
  /** With nothing, it only lets go of what it holds. */
  keep(analysed?: Analysed): void {
    clearTimeout(last?.timer);
    last = analysed && { ...analysed, timer: setTimeout(() => lastAnalysis.keep(), KEPT_MS).unref() };
  },
  bookOf: (bytes: Uint8Array): Workbook | undefined => known(bytes)?.book,
  of: (bytes: Uint8Array, sheet: Sheet): TableAnalysis | undefined =>
    last?.sheet === sheet ? known(bytes)?.analysis : undefined,
};
