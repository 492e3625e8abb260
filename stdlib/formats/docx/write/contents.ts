import { type TocComponent, wordsIn } from "../../report/components.js";
import { FIGURE_SPACE } from "../../report/theme.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { contentIn, prepend, valued } from "../markup.js";
import { type HouseStyle, leaderStop, styleNamed } from "./house-styles.js";
import { putSetting } from "./settings.js";
import type { SpanWriter } from "./spans.js";
import { fieldCharacter, fieldOf, fieldStart, runOf, twips } from "./text.js";

/** Word's own table of contents. It holds the page numbers that we expect, and Word works them out again on opening. */
export function contentsOf(
  writer: SpanWriter,
  { title, entries, depth }: TocComponent,
  pageNumbers: ReadonlyMap<string | undefined, number>,
  width: number,
): XmlElement {
  const { word } = writer;
  const direction = writer.isLeftward("") && element("w:bidi");
  const lineOf = (text: string, style: HouseStyle, more?: XmlElement): XmlElement =>
    writer.paragraph(
      [{ text }],
      { paragraph: [styleNamed(word, style)], run: [] },
      direction ? "right" : "left",
      direction,
      more,
    );
  const lines = entries.map(({ spans, level, anchor = "" }) => {
    const line = lineOf(wordsIn(spans), `toc ${level as 1 | 2 | 3}`, leaderStop(width));
    const page = fieldOf(`PAGEREF ${anchor} \\h`, `${pageNumbers.get(anchor)}`);
    return line.append(element("w:hyperlink", { "w:anchor": anchor }, [contentIn(line), runOf("\t"), page]));
  });
  prepend(lines[0] as XmlElement, fieldStart(`TOC \\o "1-${depth}" \\h \\z \\u`));
  // In a paragraph of its own, the field's end could be alone on a page.
  const last = (lines.at(-1) as XmlElement).append(fieldCharacter("end"));
  last.ensure("w:pPr", "w:spacing").set({ "w:after": twips(FIGURE_SPACE.after) });
  putSetting(word, valued("w:updateFields", "true"));
  return xml`<w:sdt><w:sdtPr><w:id w:val="${word.newId()}"/><w:docPartObj><w:docPartGallery w:val="Table of Contents"/>
    <w:docPartUnique/></w:docPartObj></w:sdtPr>
    <w:sdtContent>${[!!title && lineOf(title, "TOC Heading"), lines]}</w:sdtContent></w:sdt>`;
}
