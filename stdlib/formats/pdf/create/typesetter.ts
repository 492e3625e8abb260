import type { Font } from "fontkit";
import { LineBreaker } from "linebreak";
import { fontRuns } from "../../fonts/faces.js";
import type { FontStyle } from "../../fonts/files.js";
import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import type { Span } from "../../report/schema.js";
import type { Measured } from "../../report/widths.js";
import type { OwnFaces } from "./own-faces.js";
import { shapingFont } from "./shaping.js";

interface Voice {
  bold?: boolean | undefined;
  /** Digits of one width, so that they line up in a column. */
  tabular?: boolean;
}

/** Text in one font. Widths are in ems, so that the same words can be set at any size. */
interface Piece {
  text: string;
  font: Font;
  tabular: boolean;
  width: number;
}

/** What lies between two places where a line may break. */
interface Word extends Measured {
  pieces: Piece[];
}

interface Line {
  pieces: Piece[];
  width: number;
}

let graphemes: Intl.Segmenter | undefined;

function featuresOf(tabular: boolean): PDFKit.Mixins.TextOptions {
  return tabular ? { features: ["tnum"] } : {};
}

function widthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((total, { width }) => total + width, 0);
}

/** Measures, wraps and draws text, with each character in a font that has it. */
export class Typesetter {
  readonly doc: PDFKit.PDFDocument;
  readonly warnings = new Set<string>();
  private readonly own: OwnFaces | undefined;

  constructor(doc: PDFKit.PDFDocument, own?: OwnFaces) {
    this.doc = doc;
    this.own = own;
  }

  private use(font: Font, size: number): PDFKit.PDFDocument {
    return this.doc.font(font as unknown as Buffer, size);
  }

  private piece(text: string, font: Font, tabular: boolean): Piece {
    return { text, font, tabular, width: this.use(font, 1).widthOfString(text, featuresOf(tabular)) };
  }

  /** The text of some spans in its fonts, unmeasured. A line break is a run of its own. */
  private *runs(spans: readonly Span[], voice: Voice): Generator<{ text: string; font: Font }> {
    for (const { text, bold = voice.bold, italic } of spans) {
      const style: FontStyle = bold ? (italic ? "boldItalic" : "bold") : italic ? "italic" : "regular";
      for (const line of text.replace(/\r\n?|[\v\f\u2028\u2029]/g, "\n").split(/(\n)/)) {
        for (const { text, face } of fontRuns(line, style, this.own?.[bold ? "bold" : "regular"])) {
          yield { text: line === "\n" ? line : text, font: shapingFont(face) };
        }
      }
      if (RIGHT_TO_LEFT.test(text)) {
        this.warnings.add("pdf.create sets words from left to right, so write Arabic and Hebrew with docx.create.");
      }
    }
  }

  words(spans: readonly Span[], voice: Voice = {}): Word[] {
    const runs = [...this.runs(spans, voice)];
    const whole = runs.map(({ text }) => text).join("");
    const words: Word[] = [];
    const breaker = new LineBreaker(whole);
    let [at, index, runStart] = [0, 0, 0];
    for (let next = breaker.nextBreak(); next; next = breaker.nextBreak()) {
      const pieces: Piece[] = [];
      for (let run = runs[index]; run && at < next.position; run = runs[index]) {
        const text = run.text.slice(at - runStart, next.position - runStart);
        if (text !== "\n") pieces.push(this.piece(text, run.font, voice.tabular ?? false));
        at += text.length;
        if (at === runStart + run.text.length) [index, runStart] = [index + 1, at];
      }
      const last = pieces.at(-1);
      const spaces = last ? last.text.length - last.text.trimEnd().length : 0;
      const gap = last && spaces > 0 ? spaces * this.piece(" ", last.font, last.tabular).width : 0;
      words.push({ pieces, width: widthOf(pieces) - gap, gap, endsLine: whole[at - 1] === "\n" });
    }
    return words;
  }

  /** A word that is longer than a line, as words of one character. */
  private letters({ pieces, endsLine }: Word): Word[] {
    graphemes ??= new Intl.Segmenter();
    const segmenter = graphemes;
    const letters = pieces.flatMap(({ text, font, tabular }) =>
      // In short stretches, because the segmenter's time grows with the square of its input.
      (text.match(/.{1,200}\p{M}*/gsu) ?? []).flatMap((stretch) =>
        Array.from(segmenter.segment(stretch), ({ segment }) => this.piece(segment, font, tabular)),
      ),
    );
    return letters.map((letter, index) => ({
      pieces: [letter],
      width: letter.text === " " ? 0 : letter.width,
      gap: letter.text === " " ? letter.width : 0,
      endsLine: endsLine && index === letters.length - 1,
    }));
  }

  /** Lines of at most `limit` ems. There is always one. */
  wrap(words: readonly Word[], limit: number): Line[] {
    const room = limit + 1e-6;
    const lines: Line[] = [{ pieces: [], width: 0 }];
    let [gap, ended] = [0, false];
    for (const word of words.flatMap((each) => (each.width > room ? this.letters(each) : each))) {
      let line = lines.at(-1) as Line;
      if (ended || (line.pieces.length > 0 && line.width + gap + word.width > room)) {
        line = { pieces: [], width: 0 };
        lines.push(line);
        gap = 0;
      }
      line.pieces.push(...word.pieces);
      line.width += gap + word.width;
      [gap, ended] = [word.gap, word.endsLine];
    }
    return lines;
  }

  /** Text as one line, however long. */
  line(text: string, voice: Voice = {}): Line {
    return this.wrap(this.words([{ text: text.replace(/\s+/g, " ") }], voice), Infinity)[0] as Line;
  }

  draw({ pieces }: Line, x: number, baseline: number, size: number, colour: string): void {
    this.doc.fillColor(colour);
    let [left, text, width] = [x, "", 0];
    for (const [index, piece] of pieces.entries()) {
      text += piece.text;
      width += piece.width;
      if (pieces[index + 1]?.font === piece.font) continue;
      const options = { ...featuresOf(piece.tabular), lineBreak: false, baseline: "alphabetic" } as const;
      this.use(piece.font, size).text(index === pieces.length - 1 ? text.trimEnd() : text, left, baseline, options);
      [left, text, width] = [left + width * size, "", 0];
    }
  }
}
