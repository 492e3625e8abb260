import {
  Document,
  Footer,
  type ILevelsOptions,
  ImageRun,
  type IParagraphOptions,
  Packer,
  PageNumber,
  Paragraph,
  Tab,
  type Table,
  TextRun,
} from "docx";
import { checkArguments, pathArgument } from "../../../src/support/arguments.js";
import { type Outcome, written } from "../../calls/engine-call.js";
import { chartPng } from "../../formats/charts/png.js";
import { tableOf } from "../../formats/docx/create/table.js";
import { hex, paragraphOf, runsOf, STYLES, twips } from "../../formats/docx/create/typography.js";
import type { Inputs } from "../../formats/inputs.js";
import { chartOf, type Picture, pictureOf, type Size } from "../../formats/report/figures.js";
import { type Block, bodyOf, pageSizeOf, type Span, type Spec, specArgument } from "../../formats/report/schema.js";
import { gridOf } from "../../formats/report/tables/grid.js";
import { COLOURS, FIGURE_SPACE, LIST_INDENT, LOOKS, POINTS_PER_PIXEL, TITLE_RULE } from "../../formats/report/theme.js";
import { xmlSafe } from "../../formats/xml/escape.js";

/** What writing a block needs. */
interface Sheet {
  room: Size;
  inputs: Inputs;
  warnings: Set<string>;
  /** Each numbered list is an instance of its own, so that it starts at 1. */
  lists: number;
}

function listLevel(format: "bullet" | "decimal", text: string, indent: number): ILevelsOptions[] {
  const paragraph = { indent: { left: twips(indent), hanging: twips(indent) } };
  return [{ level: 0, format, text, style: { paragraph, run: { color: hex(COLOURS.accent) } } }];
}

const NUMBERING = {
  config: [
    { reference: "bullets", levels: listLevel("bullet", "•", LIST_INDENT - 4) },
    { reference: "numbers", levels: listLevel("decimal", "%1.", LIST_INDENT + 4) },
  ],
};

/** A table has no space or page break of its own, so an empty paragraph of an exact height carries them. */
function spacer(points: number, options: IParagraphOptions = {}): Paragraph {
  return new Paragraph({ ...options, spacing: { before: 0, after: 0, line: twips(points), lineRule: "exact" } });
}

function titleBlock({ title, subtitle }: Spec): Paragraph[] {
  const bottom = {
    style: "single",
    size: TITLE_RULE.height * 8,
    color: hex(COLOURS.accent),
    space: TITLE_RULE.before,
  } as const;
  const ruled = { border: { bottom }, spacing: { after: twips(TITLE_RULE.after) } };
  return [
    ...(title ? [paragraphOf([{ text: title }], { heading: "Title", ...(!subtitle && ruled) })] : []),
    ...(subtitle ? [paragraphOf([{ text: subtitle }], { style: "Subtitle", ...ruled })] : []),
  ];
}

function listOf(items: Span[][], numbered: boolean, sheet: Sheet, lead: IParagraphOptions): Paragraph[] {
  const numbering = { reference: numbered ? "numbers" : "bullets", level: 0, instance: numbered ? ++sheet.lists : 0 };
  return items.map((spans, index) =>
    paragraphOf(spans, {
      numbering,
      ...(index === 0 && lead),
      ...(index === items.length - 1 && { spacing: { after: twips(LOOKS.text.after) } }),
    }),
  );
}

async function figureOf(
  block: Extract<Block, { chart: unknown } | { image: unknown }>,
  sheet: Sheet,
): Promise<Picture> {
  if ("image" in block) return pictureOf(block, sheet.inputs, sheet.room, sheet.warnings);
  const drawing = chartOf(block, sheet.room, sheet.warnings);
  const [width, height] = [drawing.width * POINTS_PER_PIXEL, drawing.height * POINTS_PER_PIXEL];
  return { type: "png", bytes: Buffer.from(await chartPng(drawing)), width, height };
}

/** `lead` goes on the block's first paragraph. */
async function elementsOf(block: Block, sheet: Sheet, lead: IParagraphOptions): Promise<Array<Paragraph | Table>> {
  if ("pageBreak" in block) return [];
  if ("heading" in block)
    return [paragraphOf([{ text: block.heading }], { ...lead, heading: `Heading${block.level}` })];
  if ("text" in block) return [paragraphOf(block.text, { ...lead, style: "Normal" })];
  if ("bullets" in block) return listOf(block.bullets, block.numbered ?? false, sheet, lead);
  const caption = block.caption ? paragraphOf([{ text: block.caption }], { style: "Caption" }) : undefined;
  if ("table" in block) {
    const grid = gridOf(block.table, sheet.warnings);
    if (grid.columns.length === 0) return [];
    const table = tableOf(grid, sheet.room.width, !!caption);
    return [spacer(2, { ...lead, keepNext: true }), table, caption ?? spacer(FIGURE_SPACE.after - 4)];
  }
  const { type, bytes, width, height } = await figureOf(block, sheet);
  const transformation = { width: width / POINTS_PER_PIXEL, height: height / POINTS_PER_PIXEL };
  const description = xmlSafe(block.caption ?? ("chart" in block ? (block.chart.title ?? "") : ""));
  const figure = new Paragraph({
    ...lead,
    keepNext: !!caption,
    spacing: {
      before: twips(FIGURE_SPACE.before),
      after: caption ? 0 : twips(FIGURE_SPACE.after),
      line: 240,
      lineRule: "auto",
    },
    children: [new ImageRun({ type, data: bytes, transformation, altText: { name: "Figure", description } })],
  });
  return caption ? [figure, caption] : [figure];
}

function footerOf({ footer, pageNumbers }: Spec, width: number): Footer {
  const number = new TextRun({ children: [new Tab(), PageNumber.CURRENT, " / ", PageNumber.TOTAL_PAGES] });
  const children = [...runsOf(footer ? [{ text: footer }] : []), ...(pageNumbers ? [number] : [])];
  const tabStops = [{ type: "right", position: twips(width) }] as const;
  return new Footer({ children: [new Paragraph({ style: "Footer", tabStops, children })] });
}

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { path, spec } = checkArguments('docx.create("/out/a.docx", { title: "Q3", content: [{ text: "…" }] })', args, {
    path: pathArgument,
    spec: specArgument,
  });
  const [width, height] = pageSizeOf(spec);
  const room = { width: width - 2 * spec.margin, height: height - 2 * spec.margin };
  const sheet: Sheet = { room, inputs, warnings: new Set(), lists: 0 };
  const groups: Array<Array<Paragraph | Table>> = [titleBlock(spec)].filter((group) => group.length > 0);
  let broken = false;
  for (const block of bodyOf(spec)) {
    const elements = await elementsOf(block, sheet, broken && groups.length > 0 ? { pageBreakBefore: true } : {});
    broken = elements.length === 0 && (broken || ("pageBreak" in block && block.pageBreak));
    if (elements.length > 0) groups.push(elements);
  }
  const margin = twips(spec.margin);
  // The library swaps the sides of a landscape page.
  const [short, long] = [twips(Math.min(width, height)), twips(Math.max(width, height))];
  const page = {
    size: { width: short, height: long, orientation: width > height ? "landscape" : "portrait" },
    margin: { top: margin, right: margin, bottom: margin, left: margin, header: margin >> 1, footer: margin >> 1 },
  } as const;
  const [title, creator, subject] = [spec.title, spec.author, spec.subject].map((text) => xmlSafe(text ?? ""));
  const document = new Document({
    title,
    creator,
    lastModifiedBy: creator,
    subject,
    styles: STYLES,
    numbering: NUMBERING,
    sections: [{ properties: { page }, footers: { default: footerOf(spec, room.width) }, children: groups.flat() }],
  });
  return written(path, await Packer.toBuffer(document), sheet.warnings);
}
