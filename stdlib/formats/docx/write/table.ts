import { type Grid, type Row, staysWithNext, UNBROKEN_LINES } from "../../report/tables/grid.js";
import { CELL_PADDING, COLOURS, LOOKS } from "../../report/theme.js";
import { fitColumns, type Measured } from "../../report/widths.js";
import { lineRulerFor } from "../../text/widths.js";
import { type Children, element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valueAt, valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { styleNamed, typeSize } from "./house-styles.js";
import { emphasis, hex, paragraphOf, sized, twips } from "./text.js";

interface TableSetting {
  /** In points. */
  width: number;
  captioned: boolean;
  /** The id of a table style of the document's, which then draws the rules in place of ours. */
  style?: string | undefined;
}

/** Word picks the fonts, so widths are estimates, in ems and on the generous side. */
const emsOf = lineRulerFor({ size: 1, bold: true });

function measured(text: string): Measured[] {
  return Array.from(text.matchAll(/(\S+)(\s*)/g), ([, word = "", space = ""]) => ({
    width: emsOf(word),
    gap: 0.3,
    endsLine: space.includes("\n"),
  }));
}

function measure(name: string, width: number): XmlElement {
  return element(name, { "w:w": width, "w:type": "dxa" });
}

/** Its size is in eighths of a point. */
function rule(side: string, isHeavy = false): XmlElement {
  return element(side, {
    "w:val": "single",
    "w:sz": isHeavy ? 6 : 4,
    "w:color": hex(isHeavy ? COLOURS.muted : COLOURS.rule),
  });
}

/** What a row's cells have beyond the table's own light rules. */
function ruling({ role }: Row, next: Row | undefined): Children {
  return [
    (role === "header" || next?.role === "total") && element("w:tcBorders", {}, rule("w:bottom", true)),
    role === "header" && element("w:shd", { "w:val": "clear", "w:fill": hex(COLOURS.band) }),
  ];
}

export function tableOf(word: WordFile, grid: Grid, { width, captioned, style }: TableSetting): XmlElement {
  const { columns, rows } = grid;
  const textStyle = styleNamed(word, "Table Text");
  const scale = typeSize(word, valueAt(textStyle)) / LOOKS.cell.size;
  const words = columns.map((_, at) => rows.map(({ cells }) => measured(cells[at] ?? "")));
  const { size, padding, widths } = fitColumns(grid, words, width / scale);
  const columnWidths = widths.map((ems) => twips((ems + 2 * padding) * size * scale));
  const [across, down] = [twips(padding * size * scale), twips(CELL_PADDING.down - 1)];
  const rowOf = (row: Row, index: number): XmlElement => {
    const { role, cells } = row;
    const keepNext = (index === rows.length - 1 ? captioned : staysWithNext(grid, index)) && element("w:keepNext");
    const run = [
      ...emphasis("w:b", role !== "body" || undefined),
      ...(size < LOOKS.cell.size ? sized(size * scale) : []),
    ];
    const isShort = cells.every((text, at) => text.length * 0.6 < UNBROKEN_LINES * (widths[at] ?? 0));
    return element("w:tr", {}, [
      element("w:trPr", {}, [isShort && element("w:cantSplit"), role === "header" && element("w:tblHeader")]),
      cells.map((text, at) =>
        element("w:tc", {}, [
          element("w:tcPr", {}, [
            measure("w:tcW", columnWidths[at] ?? 0),
            !style && ruling(row, rows[index + 1]),
            role === "header" && valued("w:vAlign", "bottom"),
          ]),
          paragraphOf(
            [{ text }],
            { paragraph: [textStyle], run },
            keepNext,
            columns[at]?.align !== "left" && valued("w:jc", columns[at]?.align ?? "left"),
          ),
        ]),
      ),
    ]);
  };
  const margins = [
    measure("w:top", down),
    measure("w:left", across),
    measure("w:bottom", down),
    measure("w:right", across),
  ];
  return element("w:tbl", {}, [
    element("w:tblPr", {}, [
      !!style && [valued("w:tblStyle", style), valued("w:tblLook", rows[0]?.role === "header" ? "0420" : "0400")],
      measure("w:tblW", twips(width)),
      !style && element("w:tblBorders", {}, [rows.at(-1)?.role !== "total" && rule("w:bottom"), rule("w:insideH")]),
      xml`<w:tblLayout w:type="fixed"/>`,
      element("w:tblCellMar", {}, margins),
    ]),
    element(
      "w:tblGrid",
      {},
      columnWidths.map((each) => element("w:gridCol", { "w:w": each })),
    ),
    rows.map(rowOf),
  ]);
}
