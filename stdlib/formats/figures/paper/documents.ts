import type { FileToRead, TextSection } from "../../../../src/support/findings.js";
import type { Part } from "../../opc/package.js";
import { isYear, shownIn } from "../figure.js";
import { listsIn, sectionLines } from "./lines.js";
import type { Pages, PlacedChart, Printed } from "./paper.js";

/** Most authors mark no header, so a first row without amounts is taken as one. */
function headerRowsOf(rows: string[][], marked = 0): number {
  const isAmount = (cell: string): boolean => !isYear(cell.trim()) && !!shownIn(cell, "point");
  return marked || Number(!rows[0]?.some(isAmount));
}

async function chartIn(part: Part, where: string, heading: string): Promise<PlacedChart> {
  const { type, titles, series } = (await import("../../drawing/chart/read.js")).readChart(part);
  const points = series[0]?.points ?? [];
  const isPercent = points.some(({ shown }) => shown.endsWith("%"));
  const plotted = (value: number | null): number | null => (value !== null && isPercent ? value * 100 : value);
  return {
    ...{ where, heading, type, title: titles.join(" "), suffix: isPercent ? "%" : "" },
    labels: points.map(({ label }) => label.join(" ")),
    series: series.map(({ name, points: own }) => ({ name, values: own.map(({ value }) => plotted(value)) })),
  };
}

export function chartsAmong(parts: readonly Part[], where: string): Promise<PlacedChart[]> {
  const charts = parts.filter(({ name }) => /\/charts\/chart[^/]*\.xml$/.test(name));
  return Promise.all(charts.map((part) => chartIn(part, where, "")));
}

/** A reader's text has each row of a table as a line with tabs, and the tables are read by themselves. */
function withoutRows(lines: TextSection[], tables: readonly Printed[]): TextSection[] {
  const bare = (text: string): string => text.replace(/\s/g, "");
  const rows = new Set(tables.flatMap((table) => table.rows.map((cells) => bare(cells.join("")))));
  return lines.map((line) => (rows.has(bare(line.text)) ? { ...line, text: "|" } : line));
}

export async function wordPages({ path, bytes }: FileToRead): Promise<Pages> {
  const content = new (await import("../../docx/read/content.js")).DocxContent(bytes, path);
  const tables = content.tables.map(({ rows, headerRows, heading = "" }, index) => {
    return { where: `table ${index + 1}`, heading, rows, headerRows: headerRowsOf(rows, headerRows) };
  });
  const charts = await chartsAmong(content.word.main.file.parts, "a chart");
  const isChartData = (text: string): boolean => charts.some(({ labels }) => text.includes(`${labels[0]} = `));
  const lines = withoutRows(content.sections.flatMap(sectionLines), tables).filter(({ text }) => !isChartData(text));
  const hasScans = content.body.length === 0;
  return { prose: lines, tables: [...tables, ...listsIn(lines)], charts, hasScans };
}

export async function deckPages({ path, bytes }: FileToRead): Promise<Pages> {
  const [{ Deck }, { cellTexts, headingOf, notesShapes, shownText }, { graphicDataOf }, { graphicPart }] =
    await Promise.all([
      import("../../pptx/read/deck.js"),
      import("../../pptx/read/content.js"),
      import("../../pptx/read/shapes.js"),
      import("../../drawing/graphic.js"),
    ]);
  const deck = Deck.open(bytes, path);
  const pages: Pages = { prose: [], tables: [], charts: [] };
  for (const slide of deck.slides()) {
    const [where, title] = [`slide ${slide.number}`, headingOf(deck, slide)];
    const heading = title ? shownText(title) : "";
    const shapes = [...slide.shapes, ...notesShapes(deck, slide)];
    const lines: TextSection[] = [];
    for (const { kind, part, element, table, body, hidden, role } of shapes) {
      if (hidden || role === "sldNum") continue;
      const chart = kind === "chart" ? graphicPart(part, graphicDataOf(element)) : undefined;
      if (chart) pages.charts.push(await chartIn(chart, where, heading));
      const rows = table && cellTexts(table);
      if (rows) pages.tables.push({ where, heading, rows, headerRows: headerRowsOf(rows) });
      for (const { text } of body.paragraphs) if (text.trim()) lines.push({ where, text });
    }
    pages.prose.push(...withCaptions(lines).map((line) => ({ ...line, heading })));
    pages.tables.push(...listsIn(lines));
  }
  return pages;
}

/** A headline figure stands by itself, with what it is in the line after. */
function withCaptions(lines: readonly TextSection[]): TextSection[] {
  const isFigure = (line: TextSection | undefined): boolean => !!line && !!shownIn(line.text, "point");
  return lines.flatMap((line, at) => {
    const next = lines[at + 1];
    if (isFigure(line) && next && !isFigure(next)) return { ...line, text: `${line.text} ${next.text}` };
    return isFigure(lines[at - 1]) && !isFigure(line) ? [] : line;
  });
}

export async function pdfPages({ path, bytes }: FileToRead): Promise<Pages> {
  const [{ withPdf }, { pageText }, { paragraphsOnOneLine }, { joinedTables }] = await Promise.all([
    import("../../pdf/read/document.js"),
    import("../../pdf/read/text.js"),
    import("../../pdf/read/rows.js"),
    import("../../pdf/tables/extract.js"),
  ]);
  const read = await withPdf(bytes, path, (pdf) =>
    Array.from({ length: pdf.pageCount }, (_, at) => {
      const { text, tables, kind } = pageText(pdf, at + 1);
      return { page: at + 1, text, tables, kind };
    }),
  );
  const tables = joinedTables(read).map(({ pages: [page = 1], rows, headerRows }) => {
    const first = read[page - 1]?.tables.find((each) => each.rows[0] === rows[0]);
    const heading = first?.linesAround.above.slice(-2).join(" ") ?? "";
    return { where: `page ${page}`, heading, rows, headerRows: headerRowsOf(rows, headerRows) };
  });
  const pages = read.map(({ page, text }) => withoutRows(sectionLines({ where: `page ${page}`, text }), tables));
  // A sentence runs on over the lines that it was wrapped to.
  const prose = pages.map((lines, at) => {
    const text = paragraphsOnOneLine(lines.map((line) => line.text).join("\n")).replace(
      /(?<=[\p{L},])\n(?=[\p{Ll}\p{Sc}])/gu,
      " ",
    );
    return { where: `page ${at + 1}`, text };
  });
  const hasScans = read.some(({ kind }) => kind === "scanned");
  return { prose, tables: [...tables, ...listsIn(pages.flat())], charts: [], hasScans };
}
