import { runsLeftward } from "../../fonts/direction.js";
import type { Part } from "../../opc/package.js";
import { type Footnote, type Span, wordsIn } from "../../report/components.js";
import type { Report } from "../../report/compose.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { prepend, valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { runStyleNamed, styleNamed } from "./house-styles.js";
import { putSetting } from "./settings.js";
import {
  fieldOf,
  type MoreProperties,
  type ParagraphFormat,
  propertiesOf,
  runOf,
  runsBySpan,
  spacer,
  spanFormat,
} from "./text.js";

/** The notes that hold the rules above a page's footnotes, and their ids. */
const SEPARATORS = { separator: -1, continuationSeparator: 0 };
/** In points: the room that those take. */
const SEPARATOR_HEIGHT = 14;

function footnotesOf(word: WordFile, isLeftward: boolean): Part {
  const existing = word.main.related("footnotes");
  if (existing) return existing;
  const rules = Object.entries(SEPARATORS);
  const notes = rules.map(([type, id]) =>
    element(
      "w:footnote",
      { "w:type": type, "w:id": id },
      spacer(SEPARATOR_HEIGHT, isLeftward && element("w:bidi")).append(element("w:r", {}, element(`w:${type}`))),
    ),
  );
  putSetting(
    word,
    element(
      "w:footnotePr",
      {},
      rules.map(([, id]) => element("w:footnote", { "w:id": id })),
    ),
  );
  return word.main.add("footnotes", element("w:footnotes", {}, notes)).part;
}

/** The two ends of a bookmark. */
export function bookmarkEnds(word: WordFile, name: string): [start: XmlElement, end: XmlElement] {
  const id = word.newId();
  return [element("w:bookmarkStart", { "w:id": id, "w:name": name }), element("w:bookmarkEnd", { "w:id": id })];
}

/** Writes paragraphs into one part, with their links, code and footnotes. */
export class SpanWriter {
  readonly word: WordFile;
  private readonly part: Part;
  private readonly report: Report | undefined;
  /** Each note's first mark, and its bookmark's name once a later mark has needed one. */
  private readonly marks = new Map<Footnote, { run: XmlElement; name?: string }>();
  private lastNoteId: number | undefined;

  constructor(word: WordFile, part: Part, report?: Report) {
    [this.word, this.part, this.report] = [word, part, report];
  }

  /** Whether text runs from right to left. One with no words runs as the report does. */
  isLeftward(text: string): boolean {
    return runsLeftward(text, this.report?.statedLeftward) ?? this.report?.isLeftward ?? false;
  }

  /** `side` is where on the page its lines are to lie, if not where they start. */
  paragraph(
    spans: readonly Span[],
    format: ParagraphFormat,
    side?: "left" | "center" | "right",
    ...more: MoreProperties
  ): XmlElement {
    const isLeftward =
      more.some((each) => each && each.name === "w:bidi") ||
      (runsLeftward(wordsIn(spans), this.report?.statedLeftward) ?? false);
    // To Word, "left" is the side where a paragraph's lines start.
    const justified = side === "center" ? side : side && side !== (isLeftward ? "right" : "left") && "right";
    const direction = isLeftward ? [element("w:bidi"), element("w:rPr", {}, element("w:rtl"))] : [];
    const properties = [...direction, justified && valued("w:jc", justified), ...more];
    const paragraph = element("w:p", {}, propertiesOf("w:pPr", ...format.paragraph, ...properties));
    const runs = runsBySpan(spans, isLeftward, (span) => this.formatOf(span, format));
    let holder = paragraph;
    for (const [at, span] of spans.entries()) {
      if (span.link !== spans[at - 1]?.link) holder = span.link ? paragraph.add(this.link(span.link)) : paragraph;
      holder.append(...(span.note ? this.mark(span.note, span.text) : (runs[at] ?? [])));
    }
    return paragraph;
  }

  private formatOf(span: Span, format: ParagraphFormat): XmlElement[] {
    const style = span.link ? "Hyperlink" : span.code && "HTML Code";
    // What the text around has would hide the style's own.
    const own = spanFormat(span, format).filter(({ name }) => !style || name !== (span.link ? "w:color" : "w:rFonts"));
    return style ? [...own, runStyleNamed(this.word, style)] : own;
  }

  private link(target: string): XmlElement {
    if (target.startsWith("#")) return element("w:hyperlink", { "w:anchor": target.slice(1) });
    return element("w:hyperlink", { "r:id": this.part.link("hyperlink", target).id });
  }

  /** A note's first mark adds the note. A later one is a field that repeats its number. */
  private mark(note: Footnote, number: string): XmlElement[] {
    const { word } = this;
    if (this.part !== word.main) throw new Error("Word allows a footnote only in a document's body.");
    const style = runStyleNamed(word, "footnote reference");
    const first = this.marks.get(note);
    if (first && !first.name) {
      first.name = `_Ref${word.newId()}`;
      const [start, end] = bookmarkEnds(word, first.name);
      first.run.before(start);
      first.run.after(end);
    }
    if (first) return fieldOf(`NOTEREF ${first.name} \\f \\h`, number, [style]);
    const part = footnotesOf(word, this.isLeftward(""));
    this.lastNoteId ??= part.xml.children.reduce(
      (most, { attributes }) => Math.max(most, Number(attributes["w:id"]) || 0),
      0,
    );
    const [id, writer] = [++this.lastNoteId, new SpanWriter(word, part, this.report)];
    const markOf = (content: XmlElement): XmlElement => element("w:r", {}, [propertiesOf("w:rPr", style), content]);
    const format = { paragraph: [styleNamed(word, "footnote text")], run: [] };
    const paragraphs = (note.paragraphs.length > 0 ? note.paragraphs : [[]]).map((spans) =>
      writer.paragraph(spans, format),
    );
    prepend(paragraphs[0] as XmlElement, [markOf(element("w:footnoteRef")), runOf(" ")]);
    part.xml.append(element("w:footnote", { "w:id": id }, paragraphs));
    const run = markOf(element("w:footnoteReference", { "w:id": id }));
    this.marks.set(note, { run });
    return [run];
  }
}
