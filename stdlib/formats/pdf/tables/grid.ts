import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import type { GlyphPlacement } from "../read/glyphs.js";
import { shareWhere } from "../read/reading-order.js";
import { seam } from "../read/rows.js";
import { around, type Stretch, type TableExtent } from "./area.js";
import { bodyCells } from "./body.js";
import { columnRoomsOf, splitAtColumns } from "./columns.js";
import { type GridCell, isBoldRow, type PlacedLine, placed, type TableFrame } from "./entries.js";
import { headerCells, headerLines } from "./header.js";
import { isAmount, isYearHeading, type Piece, type PieceLine, wordCount } from "./pieces.js";
import { type Rulings, rulesIn } from "./rules.js";

/** A cell that takes more than one place. Its text is in the first, at `row` and `column`, counted from 0. */
export interface CellSpan {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

/** A table on one page. */
export interface PageTable {
  rows: string[][];
  headerRows: number;
  spans: CellSpan[];
  /** Where each column's text lies. */
  columns: Stretch[];
  /** Its sides, and the baseline of its first line. */
  place: GlyphPlacement;
  /** The other lines of its page, above it and below it. */
  linesAround: { above: string[]; below: string[] };
  /** The line just above it, if that is set as a title. */
  title: string | undefined;
}

export interface FoundGrid extends Pick<PageTable, "rows" | "headerRows" | "spans"> {
  layout: TableFrame;
  lines: PlacedLine[];
  cells: GridCell[];
}

function textIn({ pieces }: GridCell): string {
  return pieces.map(({ text }) => text).reduce((all, text) => all + seam(all, text) + text);
}

/** A heading over several columns has a row of headings under it. A first row like those below it is no header. */
function countHeaderRows(cells: readonly GridCell[], rows: readonly string[][], known: number): number {
  const isData = (text: string, column: number): boolean =>
    column > 0 && isAmount({ text }) && !isYearHeading({ text });
  const [first = [], second = []] = rows;
  const kinds = (row: readonly string[]): string =>
    row.map((text, at) => (text && second[at] && first[at] ? isData(text, at) : "")).join();
  const isLikeNext = known <= 1 && first[0] && first.some(isData) && kinds(first) === kinds(second);
  if (isLikeNext && isBoldRow(cells, 0) === isBoldRow(cells, 1)) return 0;
  let count = Math.max(1, known);
  const reachesDown = (cell: GridCell): boolean => cell.row === count - 1 && cell.last > cell.first;
  while (
    count < rows.length - 1 &&
    cells.some(reachesDown) &&
    !rows[count]?.some(isData) &&
    rows[count]?.slice(1).some(Boolean)
  )
    count++;
  return count;
}

/** With each column's text measured on these lines alone, so that no heading above them counts as its own. */
function narrowed(layout: TableFrame, lines: readonly PlacedLine[]): TableFrame {
  const entries = lines.flatMap((line) => line.entries);
  const columns = layout.columns.map((column, at) => {
    const own = entries.flatMap(({ first, last, piece }) => (first === at && last === at ? piece : []));
    return own.length > 0 ? { ...column, text: around(own) } : column;
  });
  return { ...layout, columns };
}

/** Reads the text in an area as rows and columns. Nothing, if it has only one of either. */
export function foundGridOf(given: readonly PieceLine[], pageRules: Rulings, area: TableExtent): FoundGrid | undefined {
  const rules = rulesIn(pageRules, area);
  const rough = columnRoomsOf(given, rules.upright, area);
  if (rough.length < 2) return undefined;
  const split = given.map((line) => splitAtColumns(line, rough));
  const isSame = split.every((line, at) => line.pieces.length === given[at]?.pieces.length);
  const columns = isSame ? rough : columnRoomsOf(split, rules.upright, area);
  const layout = {
    area,
    columns,
    rules,
    isLattice: columns.some(({ isRuled }) => isRuled) && shareWhere(columns.slice(1), ({ isRuled }) => isRuled) >= 0.3,
  };
  const lines = split.map((line) => placed(line, layout));
  const headed = headerLines(lines, layout);
  const header = headerCells(lines.slice(0, headed), headed > 1 ? narrowed(layout, lines.slice(headed - 1)) : layout);
  const depth = header.reduce((most, { row, rows }) => Math.max(most, row + rows), 0);
  const body = bodyCells(lines.slice(headed), layout);
  for (const cell of body) cell.row += depth;
  const cells = [...header, ...body];
  const used = [...new Set(cells.map(({ row }) => row))].sort((one, other) => one - other);
  if (used.length < 2 || columns.length < 2) return undefined;
  // Arabic and Hebrew tables start at the right.
  const worded = cells.filter(({ pieces }) => wordCount(pieces[0] as Piece) > 0);
  if (shareWhere(worded, ({ pieces }) => RIGHT_TO_LEFT.test(pieces[0]?.text ?? "")) > 0.5) {
    for (const cell of cells)
      [cell.first, cell.last] = [columns.length - 1 - cell.last, columns.length - 1 - cell.first];
    layout.columns = columns.toReversed();
  }
  const places = new Map(used.map((row, at) => [row, at]));
  const rows = used.map(() => columns.map(() => ""));
  for (const cell of cells) {
    if (cell.rows > 1) cell.rows = used.filter((row) => row >= cell.row && row < cell.row + cell.rows).length;
    cell.row = places.get(cell.row) as number;
    const row = rows[cell.row] as string[];
    row[cell.first] = `${row[cell.first]} ${textIn(cell)}`.trim();
  }
  const spans = cells
    .map(({ row, rows, first, last }) => ({ row, column: first, rows, columns: last - first + 1 }))
    .filter((span) => span.rows * span.columns > 1);
  return { rows, headerRows: countHeaderRows(cells, rows, depth), spans, layout, lines, cells };
}
