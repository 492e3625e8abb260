import { type IBorderOptions, Table, TableBorders, TableCell, TableRow } from "docx";
import { type Grid, type Row, staysWithNext, UNBROKEN_LINES } from "../../report/tables/grid.js";
import { CELL_PADDING, COLOURS, LOOKS } from "../../report/theme.js";
import { fitColumns, type Measured } from "../../report/widths.js";
import { lineRulerFor } from "../../text/widths.js";
import { hex, paragraphOf, twips } from "./typography.js";

/** Word picks the fonts, so widths are estimates, in ems and on the generous side. */
const emsOf = lineRulerFor({ size: 1, bold: true });

function measured(text: string): Measured[] {
  return Array.from(text.matchAll(/(\S+)(\s*)/g), ([, word = "", space = ""]) => ({
    width: emsOf(word),
    gap: 0.3,
    endsLine: space.includes("\n"),
  }));
}

/** `size` is in eighths of a point. */
function rule(heavy: boolean): IBorderOptions {
  return { style: "single", size: heavy ? 6 : 4, color: hex(heavy ? COLOURS.muted : COLOURS.rule) };
}

export function tableOf(grid: Grid, width: number, captioned: boolean): Table {
  const { columns, rows } = grid;
  const words = columns.map((_, at) => rows.map(({ cells }) => measured(cells[at] ?? "")));
  const { size, padding, widths } = fitColumns(grid, words, width);
  const columnWidths = widths.map((ems) => twips((ems + 2 * padding) * size));
  const [across, down] = [twips(padding * size), twips(CELL_PADDING.down - 1)];
  const rowOf = ({ role, cells }: Row, index: number): TableRow => {
    const keepNext = index === rows.length - 1 ? captioned : staysWithNext(grid, index);
    const run = {
      ...(role !== "body" && { bold: true }),
      ...(size < LOOKS.cell.size && { size: Math.floor(size * 2) }),
    };
    const children = cells.map(
      (text, at) =>
        new TableCell({
          children: [paragraphOf([{ text }], { style: "TableText", alignment: columns[at]?.align, keepNext }, run)],
          width: { size: columnWidths[at] ?? 0, type: "dxa" },
          ...(role !== "total" && {
            borders: { bottom: rule(role === "header" || rows[index + 1]?.role === "total") },
          }),
          ...(role === "header" && { shading: { type: "clear", fill: hex(COLOURS.band) }, verticalAlign: "bottom" }),
        }),
    );
    const short = cells.every((text, at) => text.length * 0.6 < UNBROKEN_LINES * (widths[at] ?? 0));
    return new TableRow({ children, cantSplit: short, ...(role === "header" && { tableHeader: true }) });
  };
  return new Table({
    rows: rows.map(rowOf),
    width: { size: twips(width), type: "dxa" },
    columnWidths,
    layout: "fixed",
    borders: TableBorders.NONE,
    margins: { left: across, right: across, top: down, bottom: down },
  });
}
