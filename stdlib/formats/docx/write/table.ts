import { cellSpans, type TableComponent } from "../../report/components.js";
import { type GridRow, staysWithNext, UNBROKEN_LINES } from "../../report/tables/grid.js";
import { type Colours, LOOKS, WORD_TABLE } from "../../report/theme.js";
import { estimatedWords, fitGrid } from "../../report/widths.js";
import { type Children, element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valAt, valued } from "../markup.js";
import { styleNamed, typeSize } from "./house-styles.js";
import type { SpanWriter } from "./spans.js";
import { borderOf, emphasis, hex, sized, twips } from "./text.js";

interface TableSetting {
  /** In points. */
  width: number;
  indent: number;
  colours: Colours;
  /** The id of a table style of the document's, which then draws the rules in place of ours. */
  style?: string | undefined;
}

function measure(name: string, width: number): XmlElement {
  return element(name, { "w:w": width, "w:type": "dxa" });
}

/** What a row's cells have beyond the table's own light rules. */
function ruling({ role }: GridRow, next: GridRow | undefined, colours: Colours): Children {
  return [
    (role === "header" || next?.role === "total") &&
      element("w:tcBorders", {}, borderOf("w:bottom", colours.muted, 0.75)),
    role === "header" && element("w:shd", { "w:val": "clear", "w:fill": hex(colours.band) }),
  ];
}

export function tableElement(
  writer: SpanWriter,
  table: TableComponent,
  { width, indent, colours, style }: TableSetting,
): XmlElement {
  const [{ word }, { grid, caption }] = [writer, table];
  const isLeftward = writer.isLeftward(grid.rows[0]?.cells.join(" ") ?? "");
  const rule = (side: string): XmlElement => borderOf(side, colours.rule, 0.5);
  const { columns, rows } = grid;
  const textStyle = styleNamed(word, "Table Text");
  // LibreOffice would give a cell of figures its table's direction, and put their signs after them.
  const paragraph = isLeftward ? [textStyle, valued("w:bidi", 0)] : [textStyle];
  const scale = typeSize(word, valAt(textStyle)) / LOOKS.cell.size;
  const { size, padding, widths } = fitGrid(grid, estimatedWords(grid), width / scale);
  const columnWidths = widths.map((ems) => twips((ems + 2 * padding) * size * scale));
  const [across, down] = [twips(padding * size * scale), twips(WORD_TABLE.down)];
  const rowOf = (row: GridRow, index: number): XmlElement => {
    const { role, cells } = row;
    const keepNext = (index === rows.length - 1 ? !!caption : staysWithNext(grid, index)) && element("w:keepNext");
    const run = [
      ...emphasis("w:b", role !== "body" || undefined),
      ...(size < LOOKS.cell.size ? sized(size * scale) : []),
    ];
    const isShort = cells.every((text, at) => text.length * 0.6 < UNBROKEN_LINES * (widths[at] ?? 0));
    return element("w:tr", {}, [
      element("w:trPr", {}, [isShort && element("w:cantSplit"), role === "header" && element("w:tblHeader")]),
      columns.map(({ align }, at) =>
        element("w:tc", {}, [
          element("w:tcPr", {}, [
            measure("w:tcW", columnWidths[at] ?? 0),
            !style && ruling(row, rows[index + 1], colours),
            role === "header" && valued("w:vAlign", "bottom"),
          ]),
          writer.paragraph(
            cellSpans(table, index, at),
            { paragraph, run },
            isLeftward && align === "left" ? "right" : align,
            keepNext,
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
      isLeftward && element("w:bidiVisual"),
      measure("w:tblW", twips(width)),
      indent > 0 && measure("w:tblInd", twips(indent)),
      !style && element("w:tblBorders", {}, [rows.at(-1)?.role !== "total" && rule("w:bottom"), rule("w:insideH")]),
      element("w:tblLayout", { "w:type": "fixed" }),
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
