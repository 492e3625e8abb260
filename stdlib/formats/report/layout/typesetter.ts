import { LineBreaker } from "linebreak";
import { sumBy } from "../../../../src/support/lists.js";
import { levelsOf, runsLeftward } from "../../fonts/direction.js";
import type { Span } from "../components.js";
import type { Measured } from "../widths.js";

export interface Voice {
  bold?: boolean | undefined;
  /** Digits of one width, so that they line up in a column. */
  tabular?: boolean;
  code?: boolean;
  /** The paragraph's direction, where its words are not to decide. */
  isLeftward?: boolean | undefined;
}

/** How a stretch of text is to be shaped. */
export interface Lettering extends Voice, Pick<Span, "italic"> {
  /** The letters on either side that its own join. */
  joins?: [before: string, after: string] | undefined;
}

/** Text in one font. Widths are in ems, so that the same words can be set at any size. */
export interface Shaped {
  text: string;
  width: number;
}

/** Measures text, and splits it where its font changes. */
export type Shaper = (text: string, lettering: Lettering) => Shaped[];

export interface LinePiece {
  shaped: Shaped;
  span: Span;
  /** Its direction, as `levelsOf` gives it. */
  level: number;
  /** Of its type, to the line's. */
  scale: number;
  width: number;
}

/** What lies between two places where a line may break. */
export interface Word extends Measured {
  pieces: LinePiece[];
  voice: Voice;
}

/** Its pieces are in reading order. */
export interface TextLine {
  pieces: LinePiece[];
  width: number;
}

const SCALES = { note: 0.66, code: 0.92 } as const;
/** Scripts that put no space between words, which only a dictionary can find. */
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{2,500}/gu;
const JOINING = /(?=\p{L})\p{scx=Arabic}/u;

const segmenters = new Map<string, Intl.Segmenter>();

function segmentsOf(text: string, granularity: "word" | "grapheme"): Intl.SegmentData[] {
  const segmenter = segmenters.get(granularity) ?? new Intl.Segmenter("th", { granularity });
  segmenters.set(granularity, segmenter);
  return [...segmenter.segment(text)];
}

/** Where each word ends. */
function breaksIn(text: string): number[] {
  const breaks = new Set<number>();
  const breaker = new LineBreaker(text);
  for (let next = breaker.nextBreak(); next; next = breaker.nextBreak()) breaks.add(next.position);
  for (const { 0: stretch, index: start } of text.matchAll(UNSPACED)) {
    for (const { index } of segmentsOf(stretch, "word").slice(1)) breaks.add(start + index);
  }
  return [...breaks].sort((one, other) => one - other);
}

function isSpace({ shaped }: LinePiece): boolean {
  return /^ +$/.test(shaped.text);
}

function wordOf(pieces: LinePiece[], endsLine: boolean, voice: Voice): Word {
  const end = pieces.findLastIndex((piece) => !isSpace(piece)) + 1;
  const widthOf = (some: LinePiece[]): number => sumBy(some, ({ width }) => width);
  return { pieces, width: widthOf(pieces.slice(0, end)), gap: widthOf(pieces.slice(end)), endsLine, voice };
}

/** Measures and wraps text. */
export class Typesetter {
  private readonly shaper: Shaper;
  private readonly statedLeftward: boolean | undefined;

  constructor(shaper: Shaper, statedLeftward?: boolean) {
    [this.shaper, this.statedLeftward] = [shaper, statedLeftward];
  }

  /** Whether text runs from right to left, if it has words to tell by. */
  directionOf(text: string): boolean | undefined {
    return runsLeftward(text, this.statedLeftward);
  }

  private pieces(text: string, span: Span, level: number, voice: Voice, joins?: Lettering["joins"]): LinePiece[] {
    const { bold = voice.bold, italic, code = voice.code ?? false, note } = span;
    const scale = note ? SCALES.note : span.code ? SCALES.code : 1;
    const lettering = { bold, italic, code, tabular: voice.tabular ?? false, isLeftward: level % 2 === 1, joins };
    return this.shaper(text, lettering).map((shaped) => ({ shaped, span, level, scale, width: shaped.width * scale }));
  }

  words(spans: readonly Span[], voice: Voice = {}): Word[] {
    const texts = spans.map(({ text }) =>
      text
        .normalize("NFC")
        .replace(/\r\n?|[\v\f\u2028\u2029]/g, "\n")
        .replaceAll("\t", " ")
        .replaceAll("\u00ad", ""),
    );
    // A note's mark is to the line what a closing bracket is to the text: it never starts one, and is no part of a number.
    const whole = texts.map((text, at) => (spans[at]?.note ? "!".repeat(text.length) : text)).join("");
    const levels = levelsOf(whole, voice.isLeftward ?? this.directionOf(whole) ?? false);
    let [at, index, start] = [0, 0, 0];
    return breaksIn(whole).map((position) => {
      const pieces: LinePiece[] = [];
      while (at < position) {
        while (at >= start + (texts[index] as string).length) start += (texts[index++] as string).length;
        const [span, text, level] = [spans[index] as Span, texts[index] as string, levels[at] as number];
        const [limit, isBlank] = [Math.min(position, start + text.length), whole[at] === " "];
        let end = at + 1;
        while (end < limit && levels[end] === level && whole[end] !== "\n" && (whole[end] === " ") === isBlank) end++;
        const [before = "", after = ""] = [whole[at - 1], whole[end]].map((each = "") =>
          level % 2 && JOINING.test(each) ? each : "",
        );
        const joins: Lettering["joins"] = !isBlank && (before || after) ? [before, after] : undefined;
        if (whole[at] === "\n") end = at + 1;
        else
          pieces.push(
            ...this.pieces(
              text.slice(at - start, end - start),
              span,
              span.note ? level + (level % 2) : level,
              voice,
              joins,
            ),
          );
        at = end;
      }
      return wordOf(pieces, whole[at - 1] === "\n", voice);
    });
  }

  /** A word that is longer than a line, as words of one character. */
  private letters({ pieces, endsLine, voice }: Word): Word[] {
    const letters = pieces.flatMap(({ shaped, span, level }) => {
      // In short stretches, because the segmenter's time grows with the square of its input.
      const stretches = shaped.text.match(/.{1,200}\p{M}*/gsu) ?? [];
      const texts = stretches.flatMap((stretch) => segmentsOf(stretch, "grapheme").map(({ segment }) => segment));
      const joinsAt = (at: number): Lettering["joins"] =>
        level % 2 ? [texts[at - 1] ?? "", texts[at + 1] ?? ""] : undefined;
      return texts.map((text, at) => this.pieces(text, span, level, voice, joinsAt(at)));
    });
    return letters.map((letter, index) => wordOf(letter, endsLine && index === letters.length - 1, voice));
  }

  /** Lines of at most `limit` ems. There is always one. */
  wrap(words: readonly Word[], limit: number): TextLine[] {
    const room = limit + 1e-6;
    const lines: TextLine[] = [{ pieces: [], width: 0 }];
    let [gap, ended] = [0, false];
    for (const word of words.flatMap((each) => (each.width > room ? this.letters(each) : each))) {
      let line = lines.at(-1) as TextLine;
      if (ended || (line.pieces.length > 0 && line.width + gap + word.width > room)) {
        line = { pieces: [], width: 0 };
        lines.push(line);
        gap = 0;
      }
      line.pieces.push(...word.pieces);
      line.width += gap + word.width;
      [gap, ended] = [word.gap, word.endsLine];
    }
    for (const { pieces } of lines) pieces.length = pieces.findLastIndex((piece) => !isSpace(piece)) + 1;
    return lines;
  }

  /** Text as one line, however long. */
  line(text: string, voice: Voice = {}): TextLine {
    return this.wrap(this.words([{ text: text.replace(/\s+/g, " ") }], voice), Infinity)[0] as TextLine;
  }
}
