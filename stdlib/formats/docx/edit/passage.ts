import { inFont, symbolSign } from "../../text/symbol-fonts.js";
import type { XmlElement } from "../../xml/element.js";
import { blockBeside, charactersOf, contentIn, everyShown, runsOn, shownChildren, within } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { renewIds } from "./copies.js";

/** One element of a run that stands for characters. */
interface Piece {
  node: XmlElement;
  text: string;
}

/** The pieces of paragraphs that have not changed since the file was opened. */
const unchangedPieces = new WeakMap<XmlElement, Piece[]>();

function textOf(word: WordFile, node: XmlElement, run: XmlElement): string | undefined {
  const { name, text, attributes } = node;
  if (name === "w:softHyphen") return "";
  if (name === "w:sym") return symbolSign(attributes["w:font"] ?? "", Number.parseInt(attributes["w:char"] ?? "", 16));
  const drawn = name === "w:t" ? inFont(text, word.styles.fontOf(run)) : undefined;
  return drawn?.length === text.length ? drawn : charactersOf(node);
}

function piecesIn(word: WordFile, parent: XmlElement, runs = within(parent, "w:r", "m:oMath")): Piece[] {
  return runs.flatMap((run) => {
    if (run.name !== "w:r" || word.styles.isSet(run, "w:vanish")) return [];
    return shownChildren(run).flatMap((node) => {
      const text = textOf(word, node, run);
      if (text !== undefined) return { node, text };
      return node.name === "w:ruby" ? piecesIn(word, node) : [];
    });
  });
}

/** Moves these, which are the first or last of a run's content, into a new run of the same format beside it. */
export function splitRun(
  word: WordFile,
  run: XmlElement,
  side: "before" | "after",
  nodes: readonly XmlElement[],
): void {
  if (nodes.length === 0) return;
  const format = run.all("w:rPr").map((properties) => renewIds(word, properties.clone()));
  run[side](run.clone({ empty: true }).append(...format, ...nodes));
}

/** Leaves a piece alone in its run, and with only its characters from `from` up to `to`. Gives the run. */
function isolate(word: WordFile, { node, text }: Piece, from: number, to: number): XmlElement {
  const run = node.parent as XmlElement;
  if (/^w:(t|delText)$/.test(node.name) && (from > 0 || to < text.length)) {
    const stored = node.set({ "xml:space": "preserve" }).text;
    const part = (characters: string): XmlElement[] =>
      characters ? [Object.assign(node.clone(), { text: characters })] : [];
    node.before(...part(stored.slice(0, from)));
    node.after(...part(stored.slice(to)));
    node.text = stored.slice(from, to);
  }
  const content = contentIn(run);
  splitRun(word, run, "before", content.slice(0, content.indexOf(node)));
  splitRun(word, run, "after", content.slice(content.indexOf(node) + 1));
  return run;
}

/** A paragraph as it reads with its changes accepted. That is several `w:p` where the marks between are deleted. */
export class Passage {
  readonly word: WordFile;
  readonly paragraphs: readonly XmlElement[];

  constructor(word: WordFile, paragraphs: readonly XmlElement[]) {
    this.word = word;
    this.paragraphs = paragraphs;
  }

  get first(): XmlElement {
    return this.paragraphs[0] as XmlElement;
  }

  /** It holds the format of them all. */
  get last(): XmlElement {
    return this.paragraphs.at(-1) as XmlElement;
  }

  /** Its own words, without those of its text boxes and equations. */
  get text(): string {
    return this.pieces().reduce((whole, { text }) => whole + text, "");
  }

  /** The run that has the character at an offset. */
  runAt(offset: number): XmlElement | undefined {
    let end = 0;
    return offset < 0
      ? undefined
      : this.pieces().find(({ text }) => {
          end += text.length;
          return end > offset;
        })?.node.parent;
  }

  /** Each run that has text, with how much. */
  runs(): Array<{ run: XmlElement; length: number }> {
    return this.pieces().map(({ node, text }) => ({ run: node.parent as XmlElement, length: text.length }));
  }

  /** Splits runs so that some hold just the characters from `start` up to `end`, and gives those. */
  isolate(start: number, end: number): XmlElement[] {
    let offset = 0;
    return this.pieces().flatMap((piece) => {
      const from = offset;
      offset += piece.text.length;
      return offset > start && from < end ? isolate(this.word, piece, Math.max(start - from, 0), end - from) : [];
    });
  }

  /** Splits a run so that one ends, or starts, at an offset. Gives that one. */
  cut(offset: number, side: "before" | "after"): XmlElement | undefined {
    let end = 0;
    for (const piece of this.pieces()) {
      const [start, { length }] = [end, piece.text];
      end += length;
      if (side === "after" && start < offset && offset <= end) return isolate(this.word, piece, 0, offset - start);
      if (side === "before" && offset < end) return isolate(this.word, piece, offset - start, length);
    }
    return undefined;
  }

  protected pieces(): Piece[] {
    return this.paragraphs.flatMap((paragraph) => {
      if (paragraph.changed) return piecesIn(this.word, paragraph);
      if (!unchangedPieces.has(paragraph)) unchangedPieces.set(paragraph, piecesIn(this.word, paragraph));
      return unchangedPieces.get(paragraph) as Piece[];
    });
  }
}

/** A paragraph as it read before its tracked changes, with the words that they delete. Only for placing comments. */
export class StruckPassage extends Passage {
  protected override pieces(): Piece[] {
    const isOld = (run: XmlElement): boolean =>
      !!run.ancestor("w:del", "w:moveFrom") || !run.ancestor("w:ins", "w:moveTo");
    const runs = this.first.descendants("w:r").filter((run) => run.ancestor("w:p") === this.first && isOld(run));
    return piecesIn(this.word, this.first, runs);
  }
}

/** The passages below an element, those of its tables and text boxes too. */
export function passagesIn(word: WordFile, root: XmlElement): Passage[] {
  const joined = new Set<XmlElement>();
  return everyShown(root, "w:p").flatMap((paragraph) => {
    if (joined.has(paragraph) || (runsOn(paragraph) && within(paragraph, "w:r", "m:oMath").length === 0)) return [];
    const paragraphs = [paragraph];
    for (let last = paragraph; runsOn(last); paragraphs.push(last)) {
      const next = blockBeside(last, 1);
      if (next?.name !== "w:p") break;
      joined.add(next);
      last = next;
    }
    return new Passage(word, paragraphs);
  });
}
