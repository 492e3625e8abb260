import { checkArguments, pathArgument } from "../../../src/support/arguments.js";
import { type Outcome, written } from "../../calls/engine-call.js";
import type { Inputs } from "../../formats/inputs.js";
import { paintPdf } from "../../formats/pdf/create/canvas.js";
import { chart, picture } from "../../formats/pdf/create/figures.js";
import { type Flow, type Frame, paginate, type Strip } from "../../formats/pdf/create/flow.js";
import { ownFaces } from "../../formats/pdf/create/own-faces.js";
import { keptWithNext, ledBy, list, paragraph } from "../../formats/pdf/create/paragraphs.js";
import { table } from "../../formats/pdf/create/table.js";
import type { Typesetter } from "../../formats/pdf/create/typesetter.js";
import { chartOf, pictureOf } from "../../formats/report/figures.js";
import { type Block, bodyOf, pageSizeOf, type Spec, specArgument } from "../../formats/report/schema.js";
import { gridOf } from "../../formats/report/tables/grid.js";
import { COLOURS, LOOKS, TITLE_RULE } from "../../formats/report/theme.js";

/** The least bottom margin that has room for the footer. */
const FOOTER_POINTS = 36;
const CAPTION_GAP = 5;

/** What laying out a block needs. */
interface Sheet {
  type: Typesetter;
  frame: Frame;
  inputs: Inputs;
  /** The bookmarks that the next heading may go under, outermost first. */
  bookmarks: Array<{ level: number; item: PDFKit.PDFOutline }>;
}

function titleBlock({ title, subtitle }: Spec, { type, frame }: Sheet): Strip[] {
  const lines = [
    ...(title ? paragraph(type, [{ text: title }], LOOKS.title, frame) : []),
    ...(subtitle ? paragraph(type, [{ text: subtitle }], LOOKS.subtitle, frame) : []),
  ];
  const draw = (top: number): void =>
    void type.doc.rect(frame.left, top, frame.width, TITLE_RULE.height).fill(COLOURS.accent);
  return lines.length > 0 ? [...lines, { ...TITLE_RULE, draw }] : [];
}

function heading(text: string, level: 1 | 2 | 3, { type, frame, bookmarks }: Sheet): Strip[] {
  if (text === "") return [];
  const bookmark = (): void => {
    while ((bookmarks.at(-1)?.level ?? 0) >= level) bookmarks.pop();
    bookmarks.push({ level, item: (bookmarks.at(-1)?.item ?? type.doc.outline).addItem(text) });
  };
  return keptWithNext(ledBy(bookmark, paragraph(type, [{ text }], LOOKS[`heading${level}`], frame)));
}

function captioned(strips: Strip[], text: string | undefined, { type, frame }: Sheet): Strip[] {
  const last = strips.at(-1);
  if (!text || !last) return strips;
  const caption = paragraph(type, [{ text }], LOOKS.caption, frame);
  return [...strips.slice(0, -1), { ...last, after: CAPTION_GAP, keepWithNext: true }, ...caption];
}

async function flowOf(block: Block, sheet: Sheet): Promise<Flow> {
  const { type, frame, inputs } = sheet;
  if ("heading" in block) return heading(block.heading.trim(), block.level, sheet);
  if ("text" in block) return paragraph(type, block.text, LOOKS.text, frame);
  if ("bullets" in block) return list(type, block.bullets, block.numbered ?? false, frame);
  if ("pageBreak" in block) return block.pageBreak ? ["page break"] : [];
  if ("table" in block) return captioned(table(type, gridOf(block.table, type.warnings), frame), block.caption, sheet);
  const figure =
    "chart" in block
      ? chart(type, chartOf(block, frame, type.warnings), frame)
      : picture(type.doc, await pictureOf(block, inputs, frame, type.warnings), frame);
  return captioned([figure], block.caption, sheet);
}

/** The footer's text, or after the first page the title, and the page number. */
function drawFooters({ footer, title, pageNumbers }: Spec, { type, frame }: Sheet, baseline: number): void {
  const { size, colour } = LOOKS.footer;
  const { count } = type.doc.bufferedPageRange();
  const room = frame.width / size - (pageNumbers ? type.line(`${count} / ${count}`).width + 2 : 0);
  const lines = type.wrap(type.words([{ text: footer ?? title ?? "" }]), room).slice(0, 2);
  for (let page = 1; page <= count; page++) {
    type.doc.switchToPage(page - 1);
    if (footer !== undefined || (page > 1 && lines.length === 1)) {
      for (const [row, line] of lines.entries()) type.draw(line, frame.left, baseline + row * size * 1.2, size, colour);
    }
    const number = type.line(`${page} / ${count}`);
    if (pageNumbers) type.draw(number, frame.left + frame.width - number.width * size, baseline, size, colour);
  }
}

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { path, spec } = checkArguments('pdf.create("/out/a.pdf", { title: "Q3", content: [{ text: "…" }] })', args, {
    path: pathArgument,
    spec: specArgument,
  });
  const [width, height] = pageSizeOf(spec);
  const { margin, title, author, subject } = spec;
  const bottom = spec.pageNumbers || spec.footer ? Math.max(margin, FOOTER_POINTS) : margin;
  const frame = { left: margin, top: margin, width: width - 2 * margin, height: height - margin - bottom };
  const { bytes, warnings } = await paintPdf(ownFaces(spec.font, inputs), async (type) => {
    for (const [key, value] of Object.entries({ Title: title, Author: author, Subject: subject })) {
      if (value) Object.assign(type.doc.info, { [key]: value });
    }
    const sheet: Sheet = { type, frame, inputs, bookmarks: [] };
    const flows: Flow[] = [titleBlock(spec, sheet)];
    for (const block of bodyOf(spec)) flows.push(await flowOf(block, sheet));
    paginate(flows.flat(), frame, () => type.doc.addPage({ size: [width, height], margin: 0 }));
    if (bottom >= FOOTER_POINTS) drawFooters(spec, sheet, height - bottom / 2);
  });
  return written(path, bytes, warnings);
}
