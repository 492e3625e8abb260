// Which rows of a large file are no records, by one pass over it and the analysis that `read` makes.
import { analyseTable, type TableAnalysis } from "../../formats/table/analyse.js";
import { labelOf } from "../../formats/table/labels.js";
import type { RecordOptions } from "../../formats/table/records.js";
import { exampleOf } from "../../formats/table/wording.js";
import type { Value } from "../../formats/workbook/values.js";
import { emptySheet } from "../../formats/workbook/workbook.js";
import type { FileCopy } from "../job.js";
import { type ReducedRow, ReducedTable } from "./reduced-table.js";
import { refuseOtherTables, type Sample } from "./sample.js";
import { amountIn, type SeenColumn } from "./seen-columns.js";
import { rowsIn } from "./text-file.js";

export interface AsideRow extends ReducedRow {
  kind: string;
}

export interface Verdict {
  aside: AsideRow[];
  /** Examples of rows that may be totals, and are kept. */
  doubtful: string[];
  /** A record may have the same cells as a row that is set aside, so only their places tell them apart. */
  hasTwins: boolean;
}

export interface JudgedFile {
  source: FileCopy;
  sample: Sample;
  seen: SeenColumn[];
  options: RecordOptions;
  /** It is small enough to be judged by all its rows. */
  fitsWhole: boolean;
}

/** `read` knows a statistic by the records that it comes from, which a reduced table lacks. */
function statistics({ seen }: JudgedFile, reduced: ReducedTable, rows: ReducedRow[], aside: AsideRow[]): AsideRow[] {
  const amounts = seen.filter(({ isAmount }) => isAmount);
  const textAt = (cells: Value[], { index }: SeenColumn): string => String(cells[index] ?? "");
  const gone = new Set(aside.map(({ line }) => line));
  const named = rows.flatMap((row) => {
    const words = seen.filter((column) => !column.isAmount && textAt(row.cells, column) !== "");
    const isNamed = words.length === 1 && labelOf(textAt(row.cells, words[0] as SeenColumn)) === "statistic";
    return isNamed && row.line && !gone.has(row.line) ? { ...row, kind: "totals" } : [];
  });
  const { count, sums } = reduced.totals();
  const others = [...aside, ...named];
  const isMean = (cells: Value[]): boolean =>
    amounts.some((column, at) => {
      const sum = others.reduce((rest, row) => rest - amountIn(textAt(row.cells, column), column), Number(sums[at]));
      const amount = amountIn(textAt(cells, column), column);
      const step = column.isDuration ? 60 : 10 ** -(String(amount).split(".")[1]?.length ?? 0);
      return amount !== 0 && Math.abs(amount - sum / (count - others.length)) <= step / 2;
    });
  const lacks = (cells: Value[]): number =>
    seen.filter((column) => !column.isAmount && column.isFilled && textAt(cells, column) === "").length;
  return named.filter(({ cells }, at) => lacks(cells) > 1 || (at === named.length - 1 && isMean(cells)));
}

function hasTwins(rows: ReducedRow[], aside: AsideRow[], seen: SeenColumn[]): boolean {
  const isPlain = ({ cells, kind }: AsideRow): boolean =>
    kind === "totals" && seen.every(({ index, isUsual }) => !isUsual || cells[index]) && !cells.some(isLabel);
  const isLabel = (cell: Value): boolean => labelOf(String(cell)) !== undefined;
  const [keys, gone] = [new Set(aside.map(({ cells }) => cells.join())), new Set(aside.map(({ line }) => line))];
  return aside.some(isPlain) || rows.some(({ cells, line }) => !gone.has(line) && keys.has(cells.join()));
}

export function rowsSetAside({ setAside, whole }: TableAnalysis, rows: ReducedRow[]): AsideRow[] {
  return setAside.map(([index, kind]) => ({ ...(rows[Number(whole.rows[index])] as ReducedRow), kind }));
}

export async function verdictOn(file: JudgedFile): Promise<Verdict> {
  const { source, sample, seen, options, fitsWhole } = file;
  const { book, top, preface, analysis } = sample;
  const hasLines = analysis.rowsOfKind.notes.some((index) => Number(analysis.whole.rows[index]) < sample.firstRows);
  const reduced = fitsWhole ? undefined : new ReducedTable(source.path, seen, hasLines);
  const all: ReducedRow[] = sample.rows.slice(0, top).map((cells) => ({ cells }));
  let line = 0;
  for await (const batch of rowsIn(source, sample.dialect)) {
    for (const cells of batch) {
      if (++line <= preface + top) continue;
      if (reduced) reduced.add(cells, line);
      else all.push({ cells, line });
    }
  }
  const rows = all.concat(reduced?.rows() ?? []);
  const judged = analyseTable(book, { ...emptySheet("Sheet1"), rows: rows.map(({ cells }) => cells) }, options);
  refuseOtherTables(source.path, judged, top, (row) => rows[row]?.line);
  const found = rowsSetAside(judged, rows).filter((row) => row.line);
  const isKept = !reduced || options.keep?.includes("totals");
  const aside = isKept ? found : [...found, ...statistics(file, reduced, rows, found)];
  const doubts = judged.findings.filter(({ kind }) => kind === "possible-totals");
  const isTold = (example: string): boolean => !aside.some(({ cells }) => exampleOf(cells) === example);
  return {
    aside,
    doubtful: doubts.map(({ example }) => example).filter(isTold),
    hasTwins: hasTwins(rows, aside, seen),
  };
}
