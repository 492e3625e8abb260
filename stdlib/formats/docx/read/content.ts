import { shown } from "../../../../src/support/arguments.js";
import type { TextSection } from "../../../../src/support/findings.js";
import type { DocxComment } from "../../../documents/api.js";
import { ooxmlKind } from "../../opc/kind.js";
import type { XmlElement } from "../../xml/element.js";
import { Lists } from "../lists.js";
import { shownChildren } from "../markup.js";
import { changesIn } from "../revisions/list.js";
import { allMarks } from "../revisions/marks.js";
import { settleRevisions } from "../revisions/settle.js";
import { type Story, WordFile } from "../word-file.js";
import { chunkText } from "./chunks.js";
import { commentsIn } from "./comments.js";
import { InlineReader, type Reading, type Unread } from "./inline.js";
import { gridIn, type WordTable } from "./tables.js";

/** A paragraph or a table's row. */
interface Line {
  text: string;
  headingLevel?: number | undefined;
}

/** Of Word files inside each other. */
const MAX_NESTING = 3;

/** Everything that a Word file says, with its tracked changes accepted. */
export class DocxContent implements Reading {
  readonly word: WordFile;
  readonly sections: TextSection[] = [];
  /** Each paragraph that has text, without its list label. */
  readonly paragraphs: string[] = [];
  readonly headings: Array<{ level: number; text: string }> = [];
  readonly comments: DocxComment[];
  readonly links: Reading["links"] = [];
  readonly unread: Unread[] = [];
  /** The author of each tracked change. */
  readonly changedBy: string[];
  /** The body's lines. */
  readonly body: Line[] = [];
  /** The body's tables. One that is inside another comes after it. */
  readonly tables: WordTable[] = [];
  title: string | undefined;
  private readonly lists: Lists;
  private readonly nesting: number;
  /** Each note's mark, in the order in which the text refers to them. */
  private readonly marks = { footnotes: new Map<string, string>(), endnotes: new Map<string, string>() };
  private heading: string | undefined;

  constructor(bytes: Uint8Array, path: string, nesting = 0) {
    this.word = WordFile.open(bytes, path);
    this.nesting = nesting;
    this.comments = commentsIn(this.word);
    const marks = allMarks(this.word);
    this.changedBy = marks.length > 0 ? changesIn(this.word).map(({ author }) => author) : [];
    settleRevisions(marks, "accept");
    this.lists = new Lists(this.word);
    for (const story of this.word.stories) this.readStory(story);
  }

  get styles(): Reading["styles"] {
    return this.word.styles;
  }

  get text(): string {
    return this.sections.map(({ text }) => text).join("\n");
  }

  markOf({ name, attributes }: XmlElement): string {
    const [marks, prefix] = name === "w:footnoteReference" ? [this.marks.footnotes, ""] : [this.marks.endnotes, "e"];
    const id = attributes["w:id"] ?? "";
    if (!marks.has(id)) marks.set(id, `${prefix}${marks.size + 1}`);
    return marks.get(id) as string;
  }

  private readStory({ kind, part }: Story): void {
    const [reader, paragraphs, tables, unread] = [
      new InlineReader(part, this),
      this.paragraphs.length,
      this.tables.length,
      this.unread.length,
    ];
    if (kind === "body") {
      this.readBody(reader);
      return;
    }
    if (kind === "footnotes" || kind === "endnotes") {
      const notes = new Map(part.xml.children.map((note) => [note.attributes["w:id"], note]));
      for (const [id, mark] of this.marks[kind]) {
        const [note, where] = [notes.get(id), `${kind.slice(0, -1)} ${mark.replace("e", "")}`];
        if (note) this.sections.push({ where, text: `[${mark}] ${this.textOf(note, reader).trim()}` });
      }
    } else {
      const text = this.textOf(part.xml, reader);
      const repeated = this.sections.some((section) => section.where === kind && section.text === text);
      if (/[\p{L}\p{N}]/u.test(text) && !repeated) this.sections.push({ where: kind, text });
      else this.paragraphs.length = paragraphs;
      // A picture in a header or footer is a logo.
      this.unread.push(...this.unread.splice(unread).filter((each) => each !== "picture"));
    }
    this.tables.length = tables;
  }

  /** A Word file has no pages until it is laid out, so the place to cite is the heading above. */
  private readBody(reader: InlineReader): void {
    let section: TextSection | undefined;
    for (const line of this.linesOf(reader.part.xml, reader)) {
      const { text, headingLevel } = line;
      if (headingLevel === 0) this.title ??= text;
      if (headingLevel) this.headings.push({ level: headingLevel, text });
      this.body.push(line);
      if (section && !headingLevel) section.text += `\n${text}`;
      else {
        section = { where: headingLevel ? `section ${shown(text)}` : "body", text };
        this.sections.push(section);
      }
    }
  }

  private textOf(parent: XmlElement, reader: InlineReader): string {
    return this.linesOf(parent, reader)
      .map(({ text }) => text)
      .join("\n");
  }

  private linesOf(parent: XmlElement, reader: InlineReader): Line[] {
    return shownChildren(parent).flatMap((each) => {
      if (each.name === "w:p") return this.paragraph(each, reader);
      if (each.name === "w:altChunk") return this.chunk(each, reader);
      return each.name === "w:tbl" ? this.table(each, reader) : this.linesOf(each, reader);
    });
  }

  /** A row is one line, with a tab for each column that it passes. */
  private table(source: XmlElement, reader: InlineReader): Line[] {
    const [at, { heading }] = [this.tables.length, this];
    const table = gridIn(source, (cell) => this.textOf(cell, reader).trim());
    this.tables.splice(at, 0, { ...table, ...(heading && { heading }) });
    return table.rows.flatMap((cells) => {
      const text = cells
        .map((cell) => cell.replace(/[\t\n]+/g, " "))
        .join("\t")
        .trimEnd();
      return text ? { text } : [];
    });
  }

  /** The paragraph, then what its text boxes, charts and diagrams hold. */
  private paragraph(paragraph: XmlElement, reader: InlineReader): Line[] {
    const { text, floating } = reader.read(paragraph);
    const isHidden = !text && this.styles.isSet(paragraph.ensure("w:pPr"), "w:vanish");
    const [label, headingLevel] = [isHidden ? "" : this.lists.label(paragraph), this.styles.headingLevel(paragraph)];
    if (text) this.paragraphs.push(text);
    if (text && headingLevel) this.heading = label + text;
    const lines = floating.flatMap((each) =>
      typeof each === "string" ? this.plainLines(each) : this.linesOf(each, reader),
    );
    return text ? [{ text: label + text, headingLevel }, ...lines] : lines;
  }

  private plainLines(text: string): Line[] {
    const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
    for (const line of lines) this.paragraphs.push(line);
    return lines.map((line) => ({ text: line }));
  }

  /** Another file, which Word pastes in at this place when it opens the document. */
  private chunk({ attributes }: XmlElement, reader: InlineReader): Line[] {
    const part = reader.part.relationship(attributes["r:id"])?.part;
    if (part && ooxmlKind(part.bytes()) === "docx" && this.nesting < MAX_NESTING) {
      const inner = new DocxContent(part.bytes(), `${part.name} in ${part.file.path}`, this.nesting + 1);
      for (const key of ["paragraphs", "tables", "links", "unread", "changedBy"] as const) {
        for (const each of inner[key]) (this[key] as unknown[]).push(each);
      }
      return [...inner.body, ...inner.sections.filter(({ where }) => /^(foot|end)note/.test(where))];
    }
    const text = part && chunkText(part);
    if (text === undefined) this.unread.push("chunk");
    return this.plainLines(text ?? "");
  }
}

/** The tables of a Word file's body, in order, as grids of text. */
export function docxTables(bytes: Uint8Array, path: string): WordTable[] {
  return new DocxContent(bytes, path).tables;
}
