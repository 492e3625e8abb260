import { shown } from "../../../../src/support/arguments.js";
import { FONT_FAMILY } from "../../fonts/files.js";
import type { Inputs } from "../../inputs.js";
import { everyComponent, type HeadingComponent, wordsIn } from "../../report/components.js";
import { type Report, sectionsOf } from "../../report/compose.js";
import { logoOf, type Picture } from "../../report/figures.js";
import { isFontName } from "../../report/font-name.js";
import { NOTES_GAP } from "../../report/layout/flow.js";
import { layOut, type ReportPage } from "../../report/layout/pages.js";
import { leftIn } from "../../report/layout/sheet.js";
import type { Typesetter } from "../../report/layout/typesetter.js";
import { marginsOf, pageSizeOf } from "../../report/schema.js";
import { LOGO, LOOKS, MARGINAL_ROOM } from "../../report/theme.js";
import { paintPdf } from "./canvas.js";
import { ownFaces } from "./own-faces.js";
import type { PdfPainter } from "./painter.js";

/** Of a header or footer. */
const MARGINAL_LINES = 2;
/** In points: between a header's or footer's text and what is beside it. */
const MARGINAL_GAP = 16;
/** The share of the page's width that the rule above its footnotes takes. */
const NOTES_RULE = 0.25;

/** Draws a report's pages, one after another. */
class PageDrawer {
  private readonly report: Report;
  private readonly painter: PdfPainter;
  private readonly type: Typesetter;
  /** The bookmarks that the next heading may go under, outermost first. */
  private readonly bookmarks: Array<{ level: number; item: PDFKit.PDFOutline }> = [];

  constructor(report: Report, painter: PdfPainter, type: Typesetter) {
    [this.report, this.painter, this.type] = [report, painter, type];
  }

  private bookmark({ level, spans, anchor = "" }: HeadingComponent, top: number): void {
    const [{ doc }, bookmarks] = [this.painter, this.bookmarks];
    while ((bookmarks.at(-1)?.level ?? 0) >= level) bookmarks.pop();
    // pdfkit counts a bookmark's `left` from the right.
    const place = { fit: false, top, left: doc.page.width, expanded: false };
    bookmarks.push({ level, item: (bookmarks.at(-1)?.item ?? doc.outline).addItem(wordsIn(spans), place) });
    doc.addNamedDestination(anchor, "XYZ", 0, top, null);
  }

  /** `taken` is the width of what is at the line's other end. */
  private marginal(text: string, { frame }: ReportPage, baseline: number, taken: number, isOptional = false): void {
    const [{ size, leading }, { isLeftward, colours, warnings }] = [LOOKS.footer, this.report];
    const lines = this.type.wrap(this.type.words([{ text }]), (frame.width - (taken && taken + MARGINAL_GAP)) / size);
    if (isOptional && lines.length > 1) return;
    if (lines.length > MARGINAL_LINES)
      warnings.add(`a header or footer has room for ${MARGINAL_LINES} lines, so ${shown(text)} is cut short.`);
    for (const [row, line] of lines.slice(0, MARGINAL_LINES).entries()) {
      const x = leftIn(frame, line.width * size, isLeftward);
      this.painter.text(line, { x, baseline: baseline + row * size * leading, size, colour: colours.muted });
    }
  }

  header(page: ReportPage, logo: Picture | undefined): void {
    const [{ spec, isLeftward }, { frame }] = [this.report, page];
    const baseline = frame.top / 2 + LOOKS.footer.size;
    if (spec.header) this.marginal(spec.header, page, baseline, logo?.width ?? 0);
    if (logo) this.painter.picture(logo, leftIn(frame, logo.width, !isLeftward), baseline + 2 - logo.height);
  }

  /** The footer's text or, with no header and after the first page, the title; and the page number. */
  footer(page: ReportPage, number: number, count: number): void {
    const [{ spec, title, isLeftward, colours }, { frame, height }] = [this.report, page];
    const [{ size }, margin] = [LOOKS.footer, height - frame.top - frame.height];
    if (margin < MARGINAL_ROOM.bottom - 0.01) return;
    const [line, baseline] = [this.type.line(`${number} / ${count}`), height - margin / 2];
    const text = spec.footer ?? (number > 1 && !spec.header ? title : undefined);
    if (text) this.marginal(text, page, baseline, spec.pageNumbers ? line.width * size : 0, spec.footer === undefined);
    const x = leftIn(frame, line.width * size, !isLeftward);
    if (spec.pageNumbers) this.painter.text(line, { x, baseline, size, colour: colours.muted });
  }

  content({ body, notes, frame }: ReportPage): void {
    for (const { strip, top } of body) {
      if (strip.heading) this.bookmark(strip.heading, top);
      strip.draw(this.painter, top);
    }
    const [{ isLeftward, colours }, width] = [this.report, frame.width * NOTES_RULE];
    if (notes[0])
      this.painter.box(
        { left: leftIn(frame, width, isLeftward), top: notes[0].top - NOTES_GAP / 3, width, height: 0.5 },
        colours.muted,
      );
    for (const { strip, top } of notes) strip.draw(this.painter, top);
  }
}

export async function createPdf(report: Report, inputs: Inputs): Promise<Uint8Array> {
  const { spec, warnings } = report;
  const [[width, height], { top, bottom }] = [pageSizeOf(spec), marginsOf(spec)];
  const frame = { left: spec.margin, top, width: width - 2 * spec.margin, height: height - top - bottom };
  const themed = spec.theme?.font;
  if (isFontName(themed) && !spec.font && themed !== FONT_FAMILY) {
    warnings.add(
      `a PDF holds its fonts, so this one is in ${FONT_FAMILY}. For ${themed}, give theme.font the path of its .ttf.`,
    );
  }
  const heading = everyComponent(report.components).find((each) => each.kind === "heading");
  const info = {
    Title: spec.title ?? report.title ?? wordsIn(heading?.spans ?? []),
    Author: report.author,
    Subject: spec.subject,
  };
  const paint = async (painter: PdfPainter, type: Typesetter): Promise<void> => {
    for (const [key, value] of Object.entries(info)) if (value) Object.assign(painter.doc.info, { [key]: value });
    const sections = sectionsOf(report, frame, height > width);
    const { pages } = await layOut(report, sections, { width, height, frame }, { type, inputs, forWord: false });
    const [drawer, logo] = [new PageDrawer(report, painter, type), await logoOf(report, inputs, LOGO.header)];
    for (const [at, page] of pages.entries()) {
      painter.doc.addPage({ size: [page.width, page.height], margin: 0 });
      if (!page.isCover) drawer.header(page, logo);
      drawer.content(page);
      if (!page.isCover) drawer.footer(page, at + 1, pages.length);
    }
  };
  return paintPdf(ownFaces(spec.font ?? (isFontName(themed) ? undefined : themed), inputs), paint, report);
}
