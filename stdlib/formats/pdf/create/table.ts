import { type Grid, type Row, staysWithNext, UNBROKEN_LINES } from "../../report/tables/grid.js";
import { sum } from "../../report/tables/share-width.js";
import { CELL_PADDING, COLOURS, FIGURE_SPACE, LOOKS } from "../../report/theme.js";
import { fitColumns } from "../../report/widths.js";
import { type Frame, heightOf, type Strip } from "./flow.js";
import { baselineOf } from "./paragraphs.js";
import type { Typesetter } from "./typesetter.js";

const SHARE_OF_SLACK = { left: 0, center: 0.5, right: 1 } as const;

export function table(type: Typesetter, { columns, rows }: Grid, frame: Frame): Strip[] {
  if (columns.length === 0) return [];
  const words = columns.map(({ numeric }, at) =>
    rows.map(({ role, cells }) =>
      type.words([{ text: cells[at]?.trim() ?? "" }], { bold: role !== "body", tabular: numeric && role !== "header" }),
    ),
  );
  const { size, padding, widths } = fitColumns({ columns, rows }, words, frame.width);
  const lefts = widths.map((_, at) => frame.left + (sum(widths.slice(0, at)) + (2 * at + 1) * padding) * size);
  const look = { ...LOOKS.cell, size };
  const [leading, down] = [size * look.leading, (CELL_PADDING.down * size) / LOOKS.cell.size];
  const rule = (y: number, thickness: number, colour: string): void => {
    type.doc.rect(frame.left, y - thickness, frame.width, thickness).fill(colour);
  };

  /** One strip, or for a tall row one for each line. A cell's lines are drawn together, so that they read in order. */
  function stripsOf({ role }: Row, index: number): Strip[] {
    const cells = words.map((column, at) => type.wrap(column[index] ?? [], widths[at] ?? 0));
    const count = Math.max(...cells.map((lines) => lines.length));
    const step = count > UNBROKEN_LINES || count * leading > frame.height / 3 ? 1 : count;
    const heavy = role !== "body" || rows[index + 1]?.role === "total";
    return Array.from({ length: count / step }, (_, part) => {
      const [above, below] = [part === 0 ? down : 0, (part + 1) * step === count ? down : 0];
      const height = above + step * leading + below;
      const draw = (top: number): void => {
        if (role === "header") type.doc.rect(frame.left, top, frame.width, height).fill(COLOURS.band);
        for (const [at, lines] of cells.entries()) {
          const sunk = role === "header" && step === count ? count - lines.length : 0;
          for (const [row, line] of lines.slice(part * step, (part + 1) * step).entries()) {
            const slack = ((widths[at] ?? 0) - line.width) * size * SHARE_OF_SLACK[columns[at]?.align ?? "left"];
            const baseline = top + above + (row + sunk) * leading + baselineOf(look);
            type.draw(line, (lefts[at] ?? 0) + slack, baseline, size, role === "body" ? look.colour : COLOURS.heading);
          }
        }
        if (below > 0 && role !== "total") rule(top + height, heavy ? 0.75 : 0.5, heavy ? COLOURS.muted : COLOURS.rule);
      };
      return { height, draw, keepWithNext: below > 0 && staysWithNext({ columns, rows }, index) };
    });
  }

  const laid = rows.map(stripsOf);
  const header = rows[0]?.role === "header" ? (laid[0] ?? []) : [];
  const repeat = heightOf(header) < frame.height / 3 ? header : [];
  const strips = laid.flatMap((row) => (row === header ? row : row.map((strip) => ({ ...strip, repeat }))));
  return strips.map((strip, index) => ({
    ...strip,
    before: index === 0 ? FIGURE_SPACE.before : 0,
    after: index === strips.length - 1 ? FIGURE_SPACE.after : 0,
  }));
}
