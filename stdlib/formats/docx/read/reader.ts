import { shown } from "../../../../src/support/arguments.js";
import type { TextSection } from "../../../../src/support/findings.js";
import type { OfficePackage } from "../../opc/office-package.js";
import { child, children, type XmlElement } from "../../xml/tree.js";
import { charactersOf, isRead, valueAt } from "./markup.js";
import { relatedParts, type Story, storiesOf } from "./open.js";
import { Styles } from "./styles.js";

/** A paragraph or a table's row. */
interface Line {
  text: string;
  headingLevel?: number | undefined;
}

/** Word's limit on a table's columns. */
const MAX_COLUMNS = 63;
/** What goes around the parts of an equation, which would otherwise run together. */
const EQUATION_MARKS: ReadonlyMap<string, readonly [string, string]> = new Map([
  ["num", ["(", ")"]],
  ["den", ["/(", ")"]],
  ["sup", ["^(", ")"]],
  ["sub", ["_(", ")"]],
]);
/** Wingdings' boxes and ticks, which forms use to give answers. */
const SYMBOLS: Readonly<Record<string, string>> = { A8: "☐", "6F": "☐", FE: "☑", FD: "☒", "78": "☒", FC: "✓", FB: "✗" };

/** Of content that is saved in two ways, the newer. */
function readChildren(element: XmlElement): XmlElement[] {
  return element.name === "AlternateContent" ? element.children.slice(0, 1) : element.children.filter(isRead);
}

/** The elements of that name below this one, through content controls and tracked insertions. */
function within(element: XmlElement, name: string): XmlElement[] {
  return readChildren(element).flatMap((each) => (each.name === name ? each : within(each, name)));
}

function symbolOf(element: XmlElement): string | undefined {
  const { font = "", char = "" } = element.attributes;
  if (element.name === "sym") return (font === "Wingdings" && SYMBOLS[char.slice(-2).toUpperCase()]) || "\ufffd";
  if (element.name !== "checkBox") return undefined;
  const state = child(element, "checked") ?? child(element, "default");
  return state && !/^(0|false)$/.test(state.attributes.val ?? "") ? "☒" : "☐";
}

/** Everything that a Word file says, with its tracked changes accepted. */
export class DocxContent {
  readonly sections: TextSection[] = [];
  /** Each paragraph that has text, without its list label. */
  readonly paragraphs: string[] = [];
  readonly headings: Array<{ level: number; text: string }> = [];
  readonly comments: Array<{ author: string; text: string }> = [];
  /** The body's lines. */
  readonly body: string[] = [];
  title: string | undefined;
  tables = 0;
  private readonly styles: Styles;
  /** Each note's mark, by its kind and id, in the order in which the text refers to them. */
  private readonly marks = { footnote: new Map<string, string>(), endnote: new Map<string, string>() };

  constructor(file: OfficePackage) {
    this.styles = new Styles(file);
    for (const story of storiesOf(file)) this.readStory(story, file.xml(story.part));
    const [paragraphs, tables] = [this.paragraphs.length, this.tables];
    for (const comment of relatedParts(file, "comments").flatMap((part) => children(file.xml(part), "comment"))) {
      this.comments.push({ author: comment.attributes.author ?? "", text: this.textOf(comment, "\n") });
    }
    [this.paragraphs.length, this.tables] = [paragraphs, tables];
  }

  get text(): string {
    return this.sections.map(({ text }) => text).join("\n");
  }

  private readStory({ kind }: Story, root: XmlElement): void {
    if (kind === "body") this.readBody(root);
    else if (kind === "footnotes" || kind === "endnotes") {
      const name = kind === "footnotes" ? "footnote" : "endnote";
      const notes = new Map(children(root, name).map((note) => [note.attributes.id, note]));
      for (const [id, mark] of this.marks[name]) {
        const note = notes.get(id);
        if (note)
          this.sections.push({
            where: `${name} ${mark.replace("e", "")}`,
            text: `[${mark}] ${this.textOf(note, "\n").trim()}`,
          });
      }
    } else {
      const before = this.paragraphs.length;
      const [where, text] = [kind === "diagramData" ? "diagram" : kind, this.textOf(root, "\n")];
      const repeated = this.sections.some((section) => section.where === where && section.text === text);
      if (/[\p{L}\p{N}]/u.test(text) && !repeated) this.sections.push({ where, text });
      else this.paragraphs.length = before;
    }
  }

  /** A Word file has no pages until it is laid out, so the place to cite is the heading above. */
  private readBody(root: XmlElement): void {
    let section: TextSection | undefined;
    for (const { text, headingLevel } of this.linesOf(root)) {
      if (headingLevel === 0) this.title ??= text;
      if (headingLevel) this.headings.push({ level: headingLevel, text });
      this.body.push(text);
      if (section && !headingLevel) section.text += `\n${text}`;
      else {
        section = { where: headingLevel ? `section ${shown(text)}` : "body", text };
        this.sections.push(section);
      }
    }
  }

  private textOf(element: XmlElement, separator: string): string {
    return this.linesOf(element)
      .map(({ text }) => text)
      .join(separator);
  }

  private linesOf(element: XmlElement): Line[] {
    return readChildren(element).flatMap((each) => {
      if (each.name === "p") return this.paragraph(each);
      return each.name === "tbl" ? this.table(each) : this.linesOf(each);
    });
  }

  /** A row is one line, with a tab for each column that it passes. */
  private table(table: XmlElement): Line[] {
    this.tables++;
    const tabs = (count: string | undefined, otherwise: number): string =>
      "\t".repeat(Math.min(Math.max(Number(count) || otherwise, 0), MAX_COLUMNS));
    return within(table, "tr").flatMap((row) => {
      const cells = within(row, "tc").map(
        (cell) =>
          this.textOf(cell, " ")
            .replace(/[\t\n]+/g, " ")
            .trim() + tabs(valueAt(cell, "tcPr", "gridSpan"), 1),
      );
      const text = (tabs(valueAt(row, "trPr", "gridBefore"), 0) + cells.join("")).trimEnd();
      return text ? { text } : [];
    });
  }

  /** The paragraph, then what its text boxes hold. */
  private paragraph(paragraph: XmlElement): Line[] {
    const boxes: XmlElement[] = [];
    const text = this.inline(paragraph, boxes).trimEnd();
    const removed = child(paragraph, "pPr", "rPr", "del") ?? child(paragraph, "pPr", "rPr", "moveFrom");
    const label = removed && !text ? "" : this.styles.label(paragraph);
    if (text) this.paragraphs.push(text);
    const own = text ? [{ text: label + text, headingLevel: this.styles.headingLevel(paragraph) }] : [];
    return [...own, ...boxes.flatMap((box) => this.linesOf(box))];
  }

  private inline(element: XmlElement, boxes: XmlElement[]): string {
    const { name, attributes } = element;
    if (name === "txbxContent") {
      boxes.push(element);
      return "";
    }
    if (name === "footnoteReference" || name === "endnoteReference") {
      const [marks, prefix] = name === "footnoteReference" ? [this.marks.footnote, ""] : [this.marks.endnote, "e"];
      const id = attributes.id ?? "";
      if (!marks.has(id)) marks.set(id, `${prefix}${marks.size + 1}`);
      return `[${marks.get(id)}]`;
    }
    const own = charactersOf(element) ?? symbolOf(element);
    if (own !== undefined) return own;
    const text = readChildren(element).reduce((whole, each) => whole + this.inline(each, boxes), "");
    const [before, after] = (text && EQUATION_MARKS.get(name)) || ["", ""];
    return before + text + after;
  }
}
