import type { Inputs } from "../../inputs.js";
import type { Report, ReportSection } from "../compose.js";
import { logoOf, type Size } from "../figures.js";
import { COVER_DROP, LOGO, LOOKS, type Look, TITLE_RULE } from "../theme.js";
import { flowOf } from "./body.js";
import { type LaidPage, paginate, type Strip } from "./flow.js";
import { paragraph } from "./paragraphs.js";
import { type LayoutSheet, leftIn, type PageFrame } from "./sheet.js";
import type { Typesetter } from "./typesetter.js";

/** A page's size, and the part of it inside the margins. */
export interface PaperSetup extends Size {
  frame: PageFrame;
}

export interface ReportPage extends LaidPage, PaperSetup {
  isCover: boolean;
}

/** The same page on its side, with the same margins. */
function onItsSide({ width, height, frame }: PaperSetup): PaperSetup {
  const longer = height - width;
  return {
    width: height,
    height: width,
    frame: { ...frame, width: frame.width + longer, height: frame.height - longer },
  };
}

function titleBlock(sheet: LayoutSheet, titleLook: Look, subtitleLook: Look): Strip[] {
  const { title, subtitle, colours } = sheet.report;
  const lines = [
    ...(title ? paragraph([{ text: title }], titleLook, sheet) : []),
    ...(subtitle ? paragraph([{ text: subtitle }], subtitleLook, sheet) : []),
  ];
  const draw: Strip["draw"] = (painter, top) =>
    painter.box({ ...sheet.frame, top, height: TITLE_RULE.height }, colours.accent);
  return lines.length > 0 ? [...lines, { ...TITLE_RULE, draw }] : [];
}

async function coverOf(lines: readonly string[], given: LayoutSheet): Promise<Strip[]> {
  const { report, frame, inputs } = given;
  const sheet = { ...given, isLeftward: report.isLeftward };
  const logo = await logoOf(report, inputs, {
    ...LOGO.cover,
    height: Math.min(LOGO.cover.height, (frame.height * COVER_DROP) / 2),
  });
  const draw: Strip["draw"] = (painter, top) =>
    logo && painter.picture(logo, leftIn(frame, logo.width, report.isLeftward), top, { type: "Figure", alt: "Logo" });
  return [
    { height: frame.height * COVER_DROP, draw },
    ...titleBlock(sheet, LOOKS.coverTitle, LOOKS.coverSubtitle),
    ...lines.flatMap((text) => paragraph([{ text }], LOOKS.subtitle, sheet)),
  ];
}

/** Lays out every page, and gives the number of each heading's page by its anchor. The cover is page 1. */
export async function layOut(
  report: Report,
  sections: readonly ReportSection[],
  paper: PaperSetup,
  tools: { type: Typesetter; inputs: Inputs; forWord: boolean },
): Promise<{ pages: ReportPage[]; pageNumbers: Map<string | undefined, number> }> {
  const pages: ReportPage[] = [];
  const pageNumbers = new Map<string | undefined, number>();
  const sheetOn = ({ frame }: PaperSetup): LayoutSheet => ({
    ...tools,
    report,
    frame,
    page: frame,
    depth: 0,
    pageNumbers,
  });
  if (report.cover) {
    for (const page of paginate(await coverOf(report.cover, sheetOn(paper)), paper.frame))
      pages.push({ ...page, ...paper, isCover: true });
  }
  for (const [at, { isTurned, components }] of sections.entries()) {
    if (report.cover && components.length === 0) continue;
    const own = isTurned ? onItsSide(paper) : paper;
    const opening = at === 0 && !report.cover ? titleBlock(sheetOn(own), LOOKS.title, LOOKS.subtitle) : [];
    const flow = [...opening, ...(await flowOf(components, sheetOn(own)))];
    for (const page of paginate(flow, own.frame)) pages.push({ ...page, ...own, isCover: false });
  }
  for (const [at, { body }] of pages.entries()) {
    for (const { strip } of body) if (strip.heading) pageNumbers.set(strip.heading.anchor, at + 1);
  }
  return { pages, pageNumbers };
}
