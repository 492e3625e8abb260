import { sum } from "../../../../src/support/lists.js";
import { cellSpans, type TableComponent } from "../components.js";
import { type GridRow, staysWithNext, UNBROKEN_LINES } from "../tables/grid.js";
import { CELL_PADDING, FIGURE_SPACE, LOOKS, WORD_TABLE } from "../theme.js";
import { estimatedWords, fitGrid } from "../widths.js";
import { type Strip, stripsHeight } from "./flow.js";
import { baselineOf, isLeftwardIn, leadingFor, notesIn } from "./paragraphs.js";
import type { LayoutSheet } from "./sheet.js";

const SHARE_OF_SLACK = { left: 0, center: 0.5, right: 1 } as const;
/** In points: a light rule, and a heavy one. */
const RULES = { light: 0.5, heavy: 0.75 } as const;

/** A table whose first row runs from right to left has its first column at the right, and its cells' text too. */
export function tableStrips(component: TableComponent, sheet: LayoutSheet): Strip[] {
  const [{ grid }, { type, frame, forWord }, { colours }] = [component, sheet, sheet.report];
  const { columns, rows } = grid;
  const isLeftward = isLeftwardIn(sheet, rows[0]?.cells.join(" ") ?? "");
  const words = columns.map(({ numeric }, at) =>
    rows.map(({ role }, row) =>
      type.words(cellSpans(component, row, at), { bold: role !== "body", tabular: numeric && role !== "header" }),
    ),
  );
  const { size, padding, widths } = fitGrid(grid, forWord ? estimatedWords(grid) : words, frame.width);
  const lefts = widths.map((width, at) => {
    const start = (sum(widths.slice(0, at)) + (2 * at + 1) * padding) * size;
    return frame.left + (isLeftward ? frame.width - start - width * size : start);
  });
  const shares = columns.map(({ align }) => SHARE_OF_SLACK[isLeftward && align === "left" ? "right" : align]);
  const down = forWord ? WORD_TABLE.down + RULES.light / 2 : (CELL_PADDING.down * size) / LOOKS.cell.size;
  const tag = { type: "Table", parent: sheet.parent };

  /** One strip, or for a tall row one for each line. A cell's lines are drawn together, so that they read in order. */
  function stripsOf({ role, cells: texts }: GridRow, index: number, isRepeat = false): Strip[] {
    const cells = words.map((column, at) => type.wrap(column[index] ?? [], widths[at] ?? 0));
    const look = { size, leading: leadingFor(texts.join(""), LOOKS.cell) };
    const leading = size * look.leading;
    const count = Math.max(...cells.map((lines) => lines.length));
    const step = count > UNBROKEN_LINES || count * leading > frame.height / 3 ? 1 : count;
    const isHeavy = role !== "body" || rows[index + 1]?.role === "total";
    const row = { type: "TR", parent: tag };
    const tags = isRepeat ? [] : cells.map(() => ({ type: role === "header" ? "TH" : "TD", parent: row }));
    return Array.from({ length: count / step }, (_, part) => {
      const [above, below] = [part === 0 ? down : 0, (part + 1) * step === count ? down : 0];
      const height = above + step * leading + below;
      const shown = cells.map((lines) => lines.slice(part * step, (part + 1) * step));
      const draw: Strip["draw"] = (painter, top) => {
        if (role === "header") painter.box({ ...frame, top, height }, colours.band);
        for (const [at, lines] of shown.entries()) {
          const sunk = role === "header" && step === count ? count - lines.length : 0;
          for (const [nth, line] of lines.entries()) {
            const x = (lefts[at] ?? 0) + ((widths[at] ?? 0) - line.width) * size * (shares[at] ?? 0);
            const baseline = top + above + (nth + sunk) * leading + baselineOf(look);
            painter.text(line, {
              x,
              baseline,
              size,
              colour: role === "body" ? colours.body : colours.heading,
              tag: tags[at],
            });
          }
        }
        if (below === 0 || role === "total") return;
        const thickness = isHeavy ? RULES.heavy : RULES.light;
        painter.box(
          { ...frame, top: top + height - thickness, height: thickness },
          isHeavy ? colours.muted : colours.rule,
        );
      };
      const notes = isRepeat ? [] : shown.flatMap((lines, at) => notesIn(lines, { ...sheet, parent: tags[at] ?? tag }));
      return { height, draw, notes, keepWithNext: below > 0 && staysWithNext(grid, index) };
    });
  }

  const header = rows[0]?.role === "header" ? stripsOf(rows[0], 0, true) : [];
  const repeat = stripsHeight(header) < frame.height / 3 ? header : [];
  const strips = rows.flatMap((row, index) =>
    stripsOf(row, index).map((strip) => (row.role === "header" ? strip : { ...strip, repeat })),
  );
  const spaced = strips.map((strip, index) => ({
    ...strip,
    before: index === 0 && !forWord ? FIGURE_SPACE.before : 0,
    after: index === strips.length - 1 && !forWord ? FIGURE_SPACE.after : 0,
  }));
  if (!forWord) return spaced;
  const spacer = (height: number): Strip => ({ height, draw: () => {} });
  return [
    { ...spacer(WORD_TABLE.before), keepWithNext: true },
    ...spaced,
    ...(component.caption ? [] : [spacer(WORD_TABLE.after)]),
  ];
}
