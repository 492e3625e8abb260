import { sum } from "../../../../src/support/lists.js";
import { emu, solidFill } from "../../drawing/paint.js";
import { textParagraph } from "../../drawing/write-text.js";
import { CJK } from "../../fonts/scripts.js";
import type { Grid, GridRow } from "../../report/tables/grid.js";
import { type Needs, shareWidth } from "../../report/tables/share-width.js";
import { lineRulerFor } from "../../text/widths.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { namespaceUri } from "../../xml/namespaces.js";
import { LEADING } from "../measure/lines.js";
import type { Frame } from "../read/geometry.js";
import type { Stage } from "./design.js";
import { CERTAIN, largestSize, linesWithin, type Panel, plainParagraph } from "./fitting.js";
import { type Drawn, graphicFrame, label } from "./markup.js";

const TYPE = { most: 18, wrapped: 14, least: 12, continued: 13, narrowest: 11 } as const;
/** In ems. Rows get more air, up to `airy`, when the frame has room. */
const PADDING = { across: 0.6, down: 0.3, airy: 0.65 } as const;
/** A word longer than this, such as a URL, is broken rather than given a column to match. */
const LONG_WORD_EMS = 14;
const WORD_END = new RegExp(`\\s+|(?=${CJK.source})`, "u");
/** A header is repeated on each slide, so it may take only this share of one. */
const TALLEST_HEADER = 0.4;
/** With room for fewer rows than this under other content, a table starts on the next slide. */
const LEAST_ROWS = 3;
/** PowerPoint's "No Style, No Grid". The cells say how they look. */
const PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}";
const TABLE_URI = namespaceUri("tbl") as string;

/** A grid, with each column's needs in ems, padding included. */
interface Sheet extends Grid {
  needs: Needs[];
  stage: Stage;
}

/** A sheet's type size and column widths in a frame. */
interface Setting {
  size: number;
  widths: number[];
  font: string;
}

function needsOf({ columns, rows }: Grid, font: string): Needs[] {
  // The extra hair keeps a word that just fits from being broken by rounding.
  const padded = (ems: number): number => ems / CERTAIN + 2 * PADDING.across + 0.05;
  return columns.map(({ numeric }, at) => {
    let [least, most] = [1, 1];
    for (const { role, cells } of rows) {
      const [text, widthOf] = [cells[at] ?? "", lineRulerFor({ size: 1, bold: role !== "body", font })];
      const words = numeric && role !== "header" ? [text] : text.split(WORD_END);
      for (const word of words) least = Math.max(least, Math.min(widthOf(word), LONG_WORD_EMS));
      for (const line of text.split("\n")) most = Math.max(most, least, widthOf(line));
    }
    return { least: padded(least), most: padded(most) };
  });
}

function leastWidth(needs: Needs[], size: number): number {
  return sum(needs.map(({ least }) => least)) * size;
}

function settingOf({ needs, stage }: Sheet, size: number, width: number): Setting {
  return { size, font: stage.font, widths: shareWidth(needs, width / size).map((ems) => ems * size) };
}

/** How each of a row's cells fills a row of at most this height. */
function setCells(
  { role, cells }: GridRow,
  { size, widths, font }: Setting,
  height: number,
): Array<ReturnType<typeof linesWithin>> {
  return cells.map((text, at) =>
    linesWithin([plainParagraph(text, font, size, role !== "body")], {
      width: (widths[at] ?? 0) - 2 * PADDING.across * size,
      height: height - 2 * PADDING.down * size,
    }),
  );
}

/** The heights of as many rows as fit. */
function rowHeights(rows: GridRow[], setting: Setting, room: number): number[] {
  const heights: number[] = [];
  for (const row of rows) {
    const cells = setCells(row, setting, room - sum(heights));
    if (!cells.every(({ whole }) => whole)) break;
    heights.push(Math.max(...cells.map(({ height }) => height)) + 2 * PADDING.down * setting.size);
  }
  return heights;
}

function cellElement(
  text: string,
  align: string,
  { role }: GridRow,
  next: GridRow | undefined,
  size: number,
): XmlElement {
  const look = { size, bold: role !== "body", colour: role === "header" ? "bg1" : "tx1", align } as const;
  const [across, down] = [emu(PADDING.across * size), emu(PADDING.down * size)];
  const rule = (side: string, strong: boolean): XmlElement =>
    element(`a:ln${side}`, { w: emu(strong ? 1.25 : 0.75) }, solidFill(strong ? "tx2" : "rule"));
  const none = (side: string): XmlElement => element(`a:ln${side}`, { w: 0 }, element("a:noFill"));
  const borders = [
    none("L"),
    none("R"),
    rule("T", role !== "body"),
    rule("B", role === "header" || next?.role === "total"),
  ];
  const ground = role === "body" ? element("a:noFill") : solidFill(role === "header" ? "tx2" : "bg2");
  return element("a:tc", {}, [
    element("a:txBody", {}, [element("a:bodyPr"), element("a:lstStyle"), textParagraph(text, look)]),
    element("a:tcPr", { marL: across, marR: across, marT: down, marB: down, anchor: "ctr" }, [borders, ground]),
  ]);
}

function drawRows({ columns, rows }: Grid, setting: Setting, frame: Frame, airy: boolean): Drawn {
  const { size, widths } = setting;
  const tight = rowHeights(rows, setting, Infinity);
  const air = airy ? Math.min((frame.height - sum(tight)) / rows.length, 2 * (PADDING.airy - PADDING.down) * size) : 0;
  const aligns = columns.map(({ align }) => ({ left: "l", center: "ctr", right: "r" })[align]);
  const markup = rows.map((row, index) => {
    const cells = row.cells.map((text, at) => cellElement(text, aligns[at] ?? "l", row, rows[index + 1], size));
    return element("a:tr", { h: emu((tight[index] ?? 0) + air) }, cells);
  });
  const graphic = xml`<a:graphic><a:graphicData uri="${TABLE_URI}"><a:tbl>
    <a:tblPr firstRow="${+(rows[0]?.role === "header")}"><a:tableStyleId>${PLAIN_TABLE}</a:tableStyleId></a:tblPr>
    <a:tblGrid>${widths.map((width) => element("a:gridCol", { w: emu(width) }))}</a:tblGrid>${markup}</a:tbl></a:graphicData></a:graphic>`;
  return () => graphicFrame(label("table"), { ...frame, height: sum(tight) + air * rows.length }, graphic);
}

/** A row that is taller than the room for it, as the part that fits and the rest. */
function cutRow(row: GridRow, setting: Setting, room: number): [GridRow, GridRow] {
  const ends = setCells(row, setting, room).map(({ lines }) => lines.at(-1)?.end ?? 0);
  return [
    { ...row, cells: row.cells.map((text, at) => text.slice(0, ends[at]).trimEnd()) },
    { ...row, cells: row.cells.map((text, at) => text.slice(ends[at])) },
  ];
}

/** The rows for this slide and those for the next, each under the header. */
function divide({ rows, stage }: Sheet, setting: Setting, room: number): [GridRow[], GridRow[]] {
  const header = rows.slice(0, rows[0]?.role === "header" ? 1 : 0);
  if (rowHeights(header, setting, stage.room.height * TALLEST_HEADER).length < header.length) {
    throw new RangeError("a table's first row is its header, and is too long to repeat on each slide. Shorten it.");
  }
  const heights = rowHeights(rows, setting, room);
  if (heights.length === rows.length) return [rows, []];
  if (heights.length > header.length) {
    // One row alone on the last slide, which may be the total, takes another with it.
    const at = heights.length - +(rows.length - heights.length === 1 && heights.length > header.length + 1);
    return [rows.slice(0, at), [...header, ...rows.slice(at)]];
  }
  const left = Math.max(room - sum(heights), setting.size * (LEADING + 1));
  const [head, tail] = cutRow(rows[header.length] as GridRow, setting, left);
  return [
    [...header, head],
    [...header, tail, ...rows.slice(header.length + 1)],
  ];
}

function sheetPanel(sheet: Sheet, continued = false): Panel {
  const sizeIn = ({ width, height }: Frame): number | undefined => {
    const fits = (size: number): boolean =>
      leastWidth(sheet.needs, size) <= width &&
      rowHeights(sheet.rows, settingOf(sheet, size, width), height).length === sheet.rows.length;
    // Smaller type reads better than cells that wrap.
    const unwrapped = Math.floor(width / sum(sheet.needs.map(({ most }) => most)));
    return largestSize(Math.min(TYPE.most, Math.max(unwrapped, TYPE.wrapped)), TYPE.least, fits);
  };
  return {
    kind: "table",
    fits: (frame) => !continued && sizeIn(frame) !== undefined,
    draw(frame) {
      const whole = continued ? undefined : sizeIn(frame);
      const size = whole ?? Math.min(TYPE.continued, Math.floor(frame.width / leastWidth(sheet.needs, 1)));
      const setting = settingOf(sheet, size, frame.width);
      const isCramped =
        frame.height < sheet.stage.room.height && rowHeights(sheet.rows, setting, frame.height).length < LEAST_ROWS;
      if (!whole && isCramped) return { shapes: [], rest: sheetPanel(sheet, continued) };
      const [here, left] = whole ? [sheet.rows, []] : divide(sheet, setting, frame.height);
      const rest = left.length > 0 ? sheetPanel({ ...sheet, rows: left }, true) : undefined;
      return { shapes: [drawRows({ ...sheet, rows: here }, setting, frame, !continued && !rest)], rest };
    },
  };
}

function pick<Value>(values: Value[], group: number[]): Value[] {
  return group.map((at) => values[at] as Value);
}

/** The columns in groups that fit across a slide, each with the first column and at most `most` others. */
function columnGroups(needs: Needs[], most: number, width: number): number[][] {
  const groups = [[0]];
  for (let at = 1; at < needs.length; at++) {
    const group = groups.at(-1) as number[];
    if (group.length <= most && leastWidth(pick(needs, [...group, at]), TYPE.narrowest) <= width) group.push(at);
    else groups.push([0, at]);
  }
  return groups;
}

/** A table. One too wide for a slide becomes several of about the same width. */
export function tablePanels(grid: Grid, stage: Stage): Panel[] {
  const needs = needsOf(grid, stage.font);
  const fewest = columnGroups(needs, Infinity, stage.room.width);
  const even = columnGroups(needs, Math.ceil((needs.length - 1) / fewest.length), stage.room.width);
  return (even.length > fewest.length ? fewest : even).map((group) => {
    const rows = grid.rows.map((row) => ({ ...row, cells: pick(row.cells, group) }));
    return sheetPanel({ columns: pick(grid.columns, group), rows, needs: pick(needs, group), stage });
  });
}
