import { type IParagraphOptions, type IRunOptions, type IStylesOptions, Paragraph, Tab, TextRun } from "docx";
import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import type { Span } from "../../report/schema.js";
import { LOOKS, type Look } from "../../report/theme.js";
import { xmlSafe } from "../../xml/escape.js";

/** On every machine that has Word, and other programs have a stand-in of the same widths. */
const FONT = "Arial";
/** Arial's own line height in ems, of which Word's line spacing is a multiple. */
const SINGLE_SPACING = 1.15;

export function twips(points: number): number {
  return Math.round(points * 20);
}

export function hex(colour: string): string {
  return colour.slice(1);
}

function styleOf({ size, leading, colour, bold = false, before, after }: Look, more: IParagraphOptions = {}): object {
  const line = Math.round((240 * leading) / SINGLE_SPACING);
  return {
    run: { size: size * 2, color: hex(colour), bold },
    paragraph: { spacing: { before: twips(before), after: twips(after), line, lineRule: "auto" }, ...more },
  };
}

/** Named styles, so that whoever edits the file can restyle it, and Word can list its headings. */
export const STYLES: IStylesOptions = {
  default: {
    document: { run: { font: { ascii: FONT, hAnsi: FONT, cs: FONT }, size: LOOKS.text.size * 2 } },
    title: styleOf(LOOKS.title, { keepNext: true }),
    heading1: styleOf(LOOKS.heading1, { keepNext: true, keepLines: true, outlineLevel: 0 }),
    heading2: styleOf(LOOKS.heading2, { keepNext: true, keepLines: true, outlineLevel: 1 }),
    heading3: styleOf(LOOKS.heading3, { keepNext: true, keepLines: true, outlineLevel: 2 }),
    listParagraph: styleOf(LOOKS.item),
  },
  paragraphStyles: [
    { id: "Normal", name: "Normal", quickFormat: true, ...styleOf(LOOKS.text, { widowControl: true }) },
    { id: "Subtitle", name: "Subtitle", basedOn: "Normal", ...styleOf(LOOKS.subtitle) },
    { id: "TableText", name: "Table Text", basedOn: "Normal", ...styleOf(LOOKS.cell) },
    { id: "Caption", name: "caption", basedOn: "Normal", ...styleOf({ ...LOOKS.caption, before: 5 }) },
    { id: "Footer", name: "footer", basedOn: "Normal", ...styleOf(LOOKS.footer) },
  ],
};

export function runsOf(spans: readonly Span[], options: IRunOptions = {}): TextRun[] {
  return spans.flatMap(({ text, bold, italic }) =>
    xmlSafe(text)
      .split(/\r\n?|\n/)
      .map(
        (line, index) =>
          new TextRun({
            ...options,
            ...(bold !== undefined && { bold }),
            ...(italic && { italics: true }),
            ...(RIGHT_TO_LEFT.test(line) && { rightToLeft: true }),
            break: index > 0 ? 1 : 0,
            children: line.split(/(\t)/).map((piece) => (piece === "\t" ? new Tab() : piece)),
          }),
      ),
  );
}

export function paragraphOf(spans: readonly Span[], options: IParagraphOptions, run?: IRunOptions): Paragraph {
  const bidirectional = RIGHT_TO_LEFT.test(/\p{L}/u.exec(spans[0]?.text ?? "")?.[0] ?? "");
  return new Paragraph({ ...options, ...(bidirectional && { bidirectional }), children: runsOf(spans, run) });
}
