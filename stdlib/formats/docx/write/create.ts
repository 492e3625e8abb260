import type { Inputs } from "../../inputs.js";
import { Package } from "../../opc/package.js";
import { bodyOf, pageSizeOf, type Spec } from "../../report/schema.js";
import { COLOURS, TITLE_RULE } from "../../report/theme.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { namespaceUri } from "../../xml/namespaces.js";
import { Draft } from "../edit/draft.js";
import { marginalsOf, roomIn, sectionsIn } from "../sections.js";
import { WordFile } from "../word-file.js";
import { BlockWriter } from "./blocks.js";
import { addHouseStyles, styleNamed } from "./house-styles.js";
import { fieldOf, hex, paragraphOf, propertiesOf, runOf, twips } from "./text.js";

/** Someone's own file to start from. */
export interface Template {
  word: WordFile;
  /** The fields that the caller gave. Only those of the spec's page and footer override the template's. */
  stated: readonly string[];
}

function blank(path: string): WordFile {
  // Declared beforehand, or saving would write the whole body once more to find them.
  const declared = Object.fromEntries(["w", "r", "wp", "a", "pic"].map((prefix) => [prefix, namespaceUri(prefix)]));
  const word = new WordFile(Package.create("docx", path, Object.assign(element("w:document"), { declared })));
  addHouseStyles(word);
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
  const { root } = word.file;
  for (const { id, type } of root.relationships) if (type === "thumbnail") root.unlink(id);
  return section;
}

function setUpPage(section: XmlElement, spec: Spec, states: (field: keyof Spec) => boolean): void {
  if (states("pageSize") || states("landscape")) {
    const own = ["w:w", "w:h"]
      .map((side) => Number(section.child("w:pgSz")?.attributes[side]) / 20)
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
  const margin = twips(spec.margin);
  section.put(xml`<w:pgMar w:top="${margin}" w:right="${margin}" w:bottom="${margin}" w:left="${margin}"
    w:header="${margin >> 1}" w:footer="${margin >> 1}" w:gutter="0"/>`);
}

function setFooter(word: WordFile, section: XmlElement, { footer, pageNumbers }: Spec): void {
  // A footer's style may have stops of its own, at which the number would halt.
  const style = styleNamed(word, "footer");
  const stops = word.styles.get(style.attributes["w:val"])?.child("w:pPr", "w:tabs")?.children ?? [];
  const right = twips(roomIn(section).width);
  const tabs = element("w:tabs", {}, [
    stops.map((stop) => stop.attributes["w:pos"] !== `${right}` && stop.clone().set({ "w:val": "clear" })),
    element("w:tab", { "w:val": "right", "w:pos": right }),
  ]);
  const line = element("w:p", {}, [
    propertiesOf("w:pPr", style, tabs),
    !!footer && runOf(footer),
    pageNumbers && [runOf("\t"), fieldOf("PAGE", ""), runOf(" / "), fieldOf("NUMPAGES", "")],
  ]);
  for (const old of section.all("w:footerReference")) if (old.attributes["w:type"] === "default") old.remove();
  const { id } = word.main.add("footer", element("w:ftr", {}, line));
  section.add(element("w:footerReference", { "w:type": "default", "r:id": id }));
}

function titleBlock(writer: BlockWriter, { title, subtitle }: Spec, isRuled: boolean): XmlElement[] {
  const rule = xml`<w:pBdr><w:bottom w:val="single" w:sz="${TITLE_RULE.height * 8}" w:space="${TITLE_RULE.before}"
    w:color="${hex(COLOURS.accent)}"/></w:pBdr>`;
  const ruled = isRuled ? [rule, element("w:spacing", { "w:after": twips(TITLE_RULE.after) })] : [];
  return [
    ...(title ? [paragraphOf([{ text: title }], writer.styled("Title"), ...(subtitle ? [] : ruled))] : []),
    ...(subtitle ? [paragraphOf([{ text: subtitle }], writer.styled("Subtitle"), ...ruled)] : []),
  ];
}

function setProperties({ file }: WordFile, { title = "", author = "", subject = "" }: Spec): void {
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const properties = xml`<cp:coreProperties><dc:title>${title}</dc:title><dc:subject>${subject}</dc:subject>
    <dc:creator>${author}</dc:creator><cp:lastModifiedBy>${author}</cp:lastModifiedBy>
    <dcterms:created xsi:type="dcterms:W3CDTF">${now}</dcterms:created>
    <dcterms:modified xsi:type="dcterms:W3CDTF">${now}</dcterms:modified></cp:coreProperties>`;
  const existing = file.root.related("core-properties");
  if (existing) existing.replace(properties);
  else file.root.add("core-properties", properties);
}

/** A new Word file: a template, or our blank one, with the spec's content as its body. */
export async function createDocx(
  path: string,
  spec: Spec,
  inputs: Inputs,
  template?: Template,
): Promise<{ bytes: Uint8Array; warnings: Set<string> }> {
  const word = template?.word ?? blank(path);
  const draft = new Draft(word);
  const states = (field: keyof Spec): boolean => !template || template.stated.includes(field);
  const section = emptied(word);
  setUpPage(section, spec, states);
  const wantsNumbers = states("pageNumbers") && spec.pageNumbers && !section.child("w:footerReference");
  if (states("footer") || wantsNumbers) setFooter(word, section, spec);
  const warnings = new Set<string>();
  const writer = new BlockWriter({ word, part: word.main, room: roomIn(section), inputs, warnings, isOurs: !template });
  const title = titleBlock(writer, spec, !template);
  const blocks = [...title, ...(await writer.write(bodyOf(spec), title.length > 0))];
  word.body.setChildren([...(blocks.length > 0 ? blocks : [element("w:p")]), section]);
  setProperties(word, spec);
  return { bytes: draft.save(path), warnings };
}
