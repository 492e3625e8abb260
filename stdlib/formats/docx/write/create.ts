import { themeElement } from "../../drawing/theme.js";
import type { Inputs } from "../../inputs.js";
import { Package } from "../../opc/package.js";
import { type Report, sectionsOf } from "../../report/compose.js";
import type { Size } from "../../report/figures.js";
import { isFontName } from "../../report/font-name.js";
import { marginsOf, pageSizeOf, type Spec } from "../../report/schema.js";
import { TWIPS_PER_POINT } from "../../units.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { namespaceUri } from "../../xml/namespaces.js";
import { DocxDraft } from "../edit/draft.js";
import { marginalsOf, roomIn, sectionsIn } from "../sections.js";
import { WordFile } from "../word-file.js";
import { BlockWriter } from "./blocks.js";
import { addHouseStyles, WORD_FONTS } from "./house-styles.js";
import { coverOf, setFooter, setHeader, titleBlock } from "./page-furniture.js";
import { spacer, twips } from "./text.js";

/** The share of a margin that lies between a header or footer and the page's edge. */
const EDGE_SHARE = 0.42;

/** Someone's own file to start from. */
export interface WordTemplate {
  word: WordFile;
  /** The fields that the caller gave. Only those of the spec's page, header and footer override the template's. */
  stated: readonly string[];
}

/** A Word file names its font, so of a font's file only the name is used. */
async function fontOf({ theme }: Spec, inputs: Inputs): Promise<string> {
  const font = theme?.font ?? WORD_FONTS.text;
  if (isFontName(font)) return font;
  const { ownFaces } = await import("../../pdf/create/own-faces.js");
  return ownFaces(font, inputs)?.regular.font.familyName || WORD_FONTS.text;
}

function blank(path: string, { spec, colours, language, cover }: Report, font: string): WordFile {
  // Declared beforehand, or saving would write the whole body once more to find them.
  const declared = Object.fromEntries(["w", "r", "wp", "a", "pic"].map((prefix) => [prefix, namespaceUri(prefix)]));
  const word = new WordFile(Package.create("docx", path, Object.assign(element("w:document"), { declared })));
  addHouseStyles(word, { colours, font, language, hasCover: !!cover, width: pageSizeOf(spec)[0] - 2 * spec.margin });
  word.main.add("theme", themeElement(font, spec.theme?.color));
  // Without this, Word lays the file out as its 2007 version did.
  word.ensurePart("settings").append(xml`<w:compat>
    <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>`);
  return word;
}

/** Empties the body, and gives its last section, with the headers and footers that showed there. */
function emptied(word: WordFile): XmlElement {
  const sections = sectionsIn(word.body);
  const section = sections.at(-1) ?? element("w:sectPr");
  for (const reference of marginalsOf(sections).at(-1)?.values() ?? []) section.add(reference);
  word.body.setChildren([section.removeAll("w:sectPrChange")]);
  word.file.dropThumbnail();
  return section;
}

function setUpPage(section: XmlElement, spec: Spec, states: (field: keyof Spec) => boolean): void {
  if (states("pageSize") || states("landscape")) {
    const own = ["w:w", "w:h"]
      .map((side) => Number(section.child("w:pgSz")?.attributes[side]) / TWIPS_PER_POINT)
      .sort((a, b) => a - b);
    const pageSize = states("pageSize") || !own.every(Boolean) ? spec.pageSize : (own as [number, number]);
    const [width, height] = pageSizeOf({ ...spec, pageSize });
    section.put(
      element("w:pgSz", {
        "w:w": twips(width),
        "w:h": twips(height),
        "w:orient": width > height ? "landscape" : "portrait",
      }),
    );
  }
  if (!states("margin")) return;
  const margins = marginsOf(spec);
  const [margin, top, bottom] = [twips(spec.margin), twips(margins.top), twips(margins.bottom)];
  section.put(xml`<w:pgMar w:top="${top}" w:right="${margin}" w:bottom="${bottom}" w:left="${margin}"
    w:header="${Math.round(top * EDGE_SHARE)}" w:footer="${Math.round(bottom * EDGE_SHARE)}" w:gutter="0"/>`);
}

function pageOf(section: XmlElement): Size {
  const { "w:w": width, "w:h": height } = section.child("w:pgSz")?.attributes ?? {};
  return { width: Number(width), height: Number(height) };
}

/** A copy of a section's set-up for a stretch of pages that starts on a new one. */
function setUpLike(base: XmlElement, isTurned: boolean): XmlElement {
  const [section, { width, height }] = [base.clone().removeAll("w:type"), pageOf(base)];
  if (isTurned) section.put(element("w:pgSz", { "w:w": height, "w:h": width, "w:orient": "landscape" }));
  return section;
}

/** Joins sections. Each one's set-up goes in its last paragraph, and the last one's ends the body. */
function joined(sections: ReadonlyArray<[content: XmlElement[], setUp: XmlElement]>): XmlElement[] {
  return sections.flatMap(([content, setUp], at) => {
    if (at > 0) setUp.removeAll("w:titlePg").child("w:pgNumType")?.remove();
    if (at === sections.length - 1) return [...(content.length > 0 ? content : [element("w:p")]), setUp];
    const ended = content.at(-1)?.name === "w:p" ? content : [...content, spacer(1)];
    ended.at(-1)?.ensure("w:pPr").add(setUp);
    return ended;
  });
}

function setProperties({ file }: WordFile, { spec, language, ...report }: Report): void {
  const { title = report.title ?? "", author = report.author ?? "", subject = "" } = spec;
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const properties = xml`<cp:coreProperties><dc:title>${title}</dc:title><dc:subject>${subject}</dc:subject>
    <dc:language>${language}</dc:language><dc:creator>${author}</dc:creator><cp:lastModifiedBy>${author}</cp:lastModifiedBy>
    <dcterms:created xsi:type="dcterms:W3CDTF">${now}</dcterms:created>
    <dcterms:modified xsi:type="dcterms:W3CDTF">${now}</dcterms:modified></cp:coreProperties>`;
  const existing = file.root.related("core-properties");
  if (existing) existing.replace(properties);
  else file.root.add("core-properties", properties);
}

/** A new Word file: a template, or our blank one, with the spec's content as its body. */
export async function createDocx(
  path: string,
  report: Report,
  inputs: Inputs,
  template?: WordTemplate,
): Promise<Uint8Array> {
  const { spec, warnings } = report;
  const font = await fontOf(spec, inputs);
  const word = template?.word ?? blank(path, report, font);
  const draft = new DocxDraft(word);
  const states = (field: keyof Spec): boolean => !template || template.stated.includes(field);
  const base = emptied(word);
  setUpPage(base, spec, states);
  const hasFooter = states("footer") || (states("pageNumbers") && spec.pageNumbers && !base.child("w:footerReference"));
  const [room, page] = [roomIn(base), pageOf(base)];
  const parts = sectionsOf(report, room, page.height > page.width);
  const hasToc = report.components.some(({ kind }) => kind === "toc");
  const paper = {
    width: page.width / TWIPS_PER_POINT,
    height: page.height / TWIPS_PER_POINT,
    frame: { left: 0, top: 0, ...room },
  };
  const pageNumbers = hasToc
    ? await (await import("./estimate.js")).headingPages(report, parts, paper, font, inputs)
    : undefined;
  const destination = { word, part: word.main, room, inputs, warnings, report, isOurs: !template, pageNumbers };
  const writer = new BlockWriter(destination);
  const setUps = new Map<boolean, XmlElement>();
  for (const isTurned of new Set(parts.map((each) => each.isTurned))) {
    const setUp = setUpLike(base, isTurned);
    if (spec.header || spec.theme?.logo) await setHeader(word, setUp, report, inputs);
    if (hasFooter) setFooter(word, setUp, report);
    setUps.set(isTurned, setUp);
  }
  const sections: Array<[XmlElement[], XmlElement]> = [];
  if (report.cover) {
    const setUp = setUpLike(base, false);
    setUp.ensure("w:titlePg");
    sections.push([await coverOf(destination), setUp]);
  }
  for (const { isTurned, components } of parts.filter((each) => !report.cover || each.components.length > 0)) {
    const setUp = (setUps.get(isTurned) as XmlElement).clone();
    const title = sections.length === 0 ? titleBlock(destination) : [];
    sections.push([[...title, ...(await writer.components(components, title.length > 0, roomIn(setUp)))], setUp]);
  }
  word.body.setChildren(joined(sections));
  setProperties(word, report);
  return draft.save(path);
}
