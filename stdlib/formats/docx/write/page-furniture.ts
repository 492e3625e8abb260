// What a report has beside its content: a title or cover, a header and a footer.
import type { Inputs } from "../../inputs.js";
import type { Part } from "../../opc/package.js";
import type { Report } from "../../report/compose.js";
import type { Picture, Size } from "../../report/figures.js";
import { COVER_DROP, LOGO, LOOKS, TITLE_RULE } from "../../report/theme.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valued } from "../markup.js";
import { roomIn } from "../sections.js";
import type { WordFile } from "../word-file.js";
import type { Destination } from "./destination.js";
import { figureRun, pictureGraphic } from "./figure.js";
import { styleNamed } from "./house-styles.js";
import { SpanWriter } from "./spans.js";
import { borderOf, fieldOf, hex, PLAIN, paragraphOf, runOf, sized, spacer, twips } from "./text.js";

type ReportDestination = Destination & { report: Report };

/** The library for pictures is large, and most documents have no logo. */
async function logoIn(report: Report, inputs: Inputs, box: Size): Promise<Picture | undefined> {
  return report.spec.theme?.logo ? (await import("../../report/figures.js")).logoOf(report, inputs, box) : undefined;
}

function logoRun(word: WordFile, part: Part, logo: Picture): XmlElement {
  return figureRun(pictureGraphic(part, logo), logo, word.newId(), "Logo");
}

export function titleBlock({ word, part, report, isOurs }: ReportDestination): XmlElement[] {
  const { title, subtitle, colours, cover, isLeftward } = report;
  const writer = new SpanWriter(word, part, report);
  const rule = element("w:pBdr", {}, borderOf("w:bottom", colours.accent, TITLE_RULE.height, TITLE_RULE.before));
  const ruled = isOurs ? [rule, element("w:spacing", { "w:after": twips(TITLE_RULE.after) })] : [];
  const lineOf = (text: string, style: "Title" | "Subtitle", more: XmlElement[]): XmlElement =>
    writer.paragraph(
      [{ text }],
      { paragraph: [styleNamed(word, style)], run: [] },
      cover && (isLeftward ? "right" : "left"),
      ...more,
    );
  return [
    ...(title ? [lineOf(title, "Title", subtitle ? [] : ruled)] : []),
    ...(subtitle ? [lineOf(subtitle, "Subtitle", ruled)] : []),
  ];
}

export async function coverOf(to: ReportDestination): Promise<XmlElement[]> {
  const { word, part, report, inputs, room, isOurs } = to;
  const [drop, side] = [room.height * COVER_DROP, report.isLeftward ? "right" : "left"] as const;
  const logo = await logoIn(report, inputs, { ...LOGO.cover, height: Math.min(LOGO.cover.height, drop / 2) });
  const under = element("w:spacing", { "w:after": twips(drop - (logo?.height ?? 0)) });
  const top = logo
    ? paragraphOf([], PLAIN, under, valued("w:jc", side)).append(logoRun(word, part, logo))
    : spacer(drop);
  const run = isOurs ? [valued("w:color", hex(report.colours.muted)), ...sized(LOOKS.subtitle.size)] : [];
  const writer = new SpanWriter(word, part, report);
  return [
    top,
    ...titleBlock(to),
    ...(report.cover ?? []).map((text) => writer.paragraph([{ text }], { paragraph: [], run }, side)),
  ];
}

/** Gives a section a header or footer of one line, with a stop at its far end. */
function addMarginal(
  word: WordFile,
  section: XmlElement,
  report: Report,
  kind: "header" | "footer",
): [line: XmlElement, part: Part] {
  // The style may have stops of its own, at which what goes at the end would halt.
  const style = styleNamed(word, kind);
  const stops = word.styles.get(style.attributes["w:val"])?.child("w:pPr", "w:tabs")?.children ?? [];
  const end = twips(roomIn(section).width);
  const tabs = element("w:tabs", {}, [
    stops.map((stop) => stop.attributes["w:pos"] !== `${end}` && stop.clone().set({ "w:val": "clear" })),
    element("w:tab", { "w:val": "right", "w:pos": end }),
  ]);
  const line = paragraphOf(
    [{ text: report.spec[kind] ?? "" }],
    { paragraph: [style, tabs], run: [] },
    report.isLeftward && element("w:bidi"),
  );
  for (const old of section.all(`w:${kind}Reference`)) if (old.attributes["w:type"] === "default") old.remove();
  const { id, part } = word.main.add(kind, element(kind === "header" ? "w:hdr" : "w:ftr", {}, line));
  section.add(element(`w:${kind}Reference`, { "w:type": "default", "r:id": id }));
  return [line, part];
}

export async function setHeader(word: WordFile, section: XmlElement, report: Report, inputs: Inputs): Promise<void> {
  const [line, part] = addMarginal(word, section, report, "header");
  const logo = await logoIn(report, inputs, LOGO.header);
  if (logo) line.append(runOf("\t"), logoRun(word, part, logo));
}

export function setFooter(word: WordFile, section: XmlElement, report: Report): void {
  const [line] = addMarginal(word, section, report, "footer");
  if (report.spec.pageNumbers)
    line.append(runOf("\t"), ...fieldOf("PAGE", ""), runOf(" / "), ...fieldOf("NUMPAGES", ""));
}
