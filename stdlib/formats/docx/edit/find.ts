import { distance } from "fastest-levenshtein";
import { shown } from "../../../../src/support/arguments.js";
import { escapeRegExp } from "../../../../src/support/patterns.js";
import { DIRECTION_MARKS } from "../../fonts/scripts.js";
import { Lists } from "../lists.js";
import { valAt } from "../markup.js";
import type { Story, WordFile } from "../word-file.js";
import { type Passage, passagesIn, StruckPassage } from "./passage.js";

const LISTED_MATCHES = 5;
const NEAREST_MATCHES = 3;
const CONTEXT_CHARACTERS = 30;
/** Only this many paragraphs, and this much of the words, are compared letter by letter. */
const COMPARED = { passages: 20, characters: 200 } as const;
/** Word curls quotes and hardens spaces as one types, and a person quoting the text does neither. */
const ALIKE = ["'‘’‚ʼ", '"“”„', "-‐‑–—"];

export interface Located {
  story: Story;
  passage: Passage;
}

export interface TextMatch extends Located {
  start: number;
  end: number;
}

/** Which of several matches is meant. */
export interface MatchChoice {
  /** Other words of the same paragraph, or row. */
  in?: string | undefined;
  occurrence?: number | undefined;
  all?: boolean | undefined;
}

/** A text with one spelling for each kind of quote, dash and space. */
export function plainPunctuation(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[^\w ]/g, (sign) => ALIKE.find((signs) => signs.includes(sign))?.[0] ?? sign);
}

function patternFor(words: string): RegExp {
  const signs = Array.from(plainPunctuation(words), (sign) => {
    const alike = ALIKE.find((kind) => kind.includes(sign));
    if (alike) return `[${alike}]`;
    return sign === " " ? "\\s+" : escapeRegExp(sign);
  });
  return new RegExp(signs.join(`${DIRECTION_MARKS.source}*`), "g");
}

export function locatedIn(word: WordFile, stories: readonly Story[] = word.stories): Located[] {
  return stories.flatMap((story) => passagesIn(word, story.part.xml).map((passage) => ({ story, passage })));
}

/** The paragraphs that have tracked deletions, as they read before. */
export function struckIn(word: WordFile, stories: readonly Story[]): Located[] {
  return stories.flatMap((story) =>
    story.part.xml
      .descendants("w:p")
      .filter((each) => each.descendants("w:del", "w:moveFrom").length > 0 && !each.ancestor("mc:Fallback"))
      .map((paragraph) => ({ story, passage: new StruckPassage(word, [paragraph]) })),
  );
}

/** Matches that are whole words, or else any. Part of a number is never one: "30 days" is not in "130 days". */
function matchesOf(places: readonly Located[], words: string): TextMatch[] {
  const pattern = patternFor(words);
  const matches = places.flatMap((place) => {
    const { text } = place.passage;
    return [...text.matchAll(pattern)].flatMap(({ index: start, 0: found }) => {
      const cuts = [start, start + found.length].map(
        (at) => `${text.slice(Math.max(at - 2, 0), at)}\0${text.slice(at, at + 2)}`,
      );
      const isRaisedApart = (at: number): boolean =>
        valAt(place.passage.runAt(at - 1), "w:rPr", "w:vertAlign") !==
        valAt(place.passage.runAt(at), "w:rPr", "w:vertAlign");
      if (cuts.some((cut, side) => /\d\0[.,]?\d|\d[.,]\0\d/.test(cut) && !isRaisedApart(start + side * found.length)))
        return [];
      const isWhole = !cuts.some((cut) => /[\p{Lu}\p{Ll}\d]\0[\p{Lu}\p{Ll}\d]/u.test(cut));
      return { ...place, start, end: start + found.length, isWhole };
    });
  });
  return matches.some(({ isWhole }) => isWhole) ? matches.filter(({ isWhole }) => isWhole) : matches;
}

function nearestTo(places: readonly Located[], words: string): string[] {
  const wanted = plainPunctuation(words).toLowerCase().trim().slice(0, COMPARED.characters);
  const triples = Array.from({ length: Math.max(wanted.length - 2, 1) }, (_, at) => wanted.slice(at, at + 3));
  const likeliest = places
    .map(({ passage: { text } }) => ({ text, lower: text.toLowerCase() }))
    .map(({ text, lower }) => ({ text, shared: triples.filter((triple) => lower.includes(triple)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((one, other) => other.shared - one.shared)
    .slice(0, COMPARED.passages);
  const length = wanted.split(" ").length;
  const best = likeliest.flatMap(({ text }) => {
    const tokens = text.match(/\S+\s*/g) ?? [];
    const windows = tokens.map((_, at) =>
      tokens
        .slice(at, at + length)
        .join("")
        .trim(),
    );
    const scored = windows.map((near) => ({ near, slips: distance(wanted, plainPunctuation(near).toLowerCase()) }));
    return scored.sort((one, other) => one.slips - other.slips).slice(0, 1);
  });
  const near = best.filter(({ slips }) => slips <= wanted.length * 0.7).sort((one, other) => one.slips - other.slips);
  return [...new Set(near.map((each) => each.near))].slice(0, NEAREST_MATCHES);
}

function notFound(places: readonly Located[], words: string, where: string): Error {
  const nearest = nearestTo(places, words).map((text) => JSON.stringify(text));
  const body = places[0]?.passage.word.body;
  const hasFixed = body?.descendants("c:chart", "cx:chart", "dgm:relIds", "m:oMath", "w:altChunk", "w:ddList").length;
  const hints = [
    nearest.length > 0 ? `Nearest: ${nearest.join(", ")}.` : "docx.extractText gives the wording.",
    /[\n\t]/.test(words) && "A match lies within one paragraph or cell.",
    /~~|\^|\[e?\d+\]|^\s*(?:•|\(?\w{1,4}[.)]\s)/.test(words) &&
      "Leave out list numbers, note numbers and the marks ^ and ~~.",
    hasFixed && "The words of a chart, SmartArt, equation, embedded file or form field's list can't be edited.",
  ];
  return new Error(`${shown(words)} is not in ${where}. ${hints.filter(Boolean).join(" ")}`);
}

function listed(matches: readonly TextMatch[]): string {
  const lines = matches.slice(0, LISTED_MATCHES).map(({ story, passage: { text }, start, end }, at) => {
    const context = text.slice(Math.max(start - CONTEXT_CHARACTERS, 0), end + CONTEXT_CHARACTERS).toWellFormed();
    return `${at + 1}: ${JSON.stringify(context)}${story.kind === "body" ? "" : ` (${story.kind})`}`;
  });
  return lines.join("; ") + (matches.length > LISTED_MATCHES ? "; …" : "");
}

/** Finds text by its words. Missing or ambiguous words are an error that shows what is there. */
export class Finder {
  private readonly places: readonly Located[];
  private readonly where: string;

  /** `where` names the places, for messages. */
  constructor(places: readonly Located[], where = "the document") {
    this.places = places;
    this.where = where;
  }

  has(words: string): boolean {
    return matchesOf(this.places, words).length > 0;
  }

  words(words: string, choice: MatchChoice = {}): TextMatch[] {
    return this.chosen(this.matches(words, choice), words, choice, ", or all: true");
  }

  one(words: string, choice: MatchChoice): TextMatch {
    return this.chosen(this.matches(words, choice), words, choice, "")[0] as TextMatch;
  }

  /** The paragraph that has these words. One that says just them, as a heading does, comes before one that cites it. */
  paragraph(words: string, choice: MatchChoice = {}): TextMatch {
    const matches = this.matches(words, choice, true);
    const distinct = matches.filter(({ passage }, at) => passage !== matches[at - 1]?.passage);
    const isContents = ({ passage: { word, last } }: TextMatch): boolean =>
      /^toc \d/i.test(valAt(word.styles.ofParagraph(last)[0], "w:name") ?? "");
    const preferred = [
      distinct.filter(({ passage: { text }, start, end }) => !/\p{L}/u.test(text.slice(0, start) + text.slice(end))),
      distinct,
    ].flatMap((each) => [
      each.filter((match) => match.story.kind === "body" && !isContents(match)),
      each.filter((match) => !isContents(match)),
    ]);
    const best = choice.occurrence ? undefined : preferred.find((each) => each.length > 0);
    return this.chosen(best?.length === 1 ? best : distinct, words, choice, "")[0] as TextMatch;
  }

  private matches(words: string, choice: MatchChoice, mayHaveLabel = false): TextMatch[] {
    let { places, where } = this;
    if (choice.in !== undefined) {
      const holderOf = ({ passage }: Located): unknown => passage.last.ancestor("w:tr") ?? passage;
      const holders = new Set(this.matches(choice.in, {}, true).map(holderOf));
      places = places.filter((place) => holders.has(holderOf(place)));
      where = `the paragraph that has ${shown(choice.in)}`;
    }
    let matches = matchesOf(places, words);
    if (matches.length === 0 && mayHaveLabel)
      matches = this.labelled(words).filter(({ passage }) => places.some((place) => place.passage === passage));
    if (matches.length === 0) throw notFound(places, words, where);
    return matches;
  }

  /** The paragraphs that start with these words once their list numbers are put before them. */
  private labelled(words: string): TextMatch[] {
    const lists = this.places[0] && new Lists(this.places[0].passage.word);
    const wanted = plainPunctuation(words).trim();
    return this.places.flatMap((place) => {
      const [label, { text }] = [lists?.label(place.passage.last).trimStart() ?? "", place.passage];
      const isIt = label && wanted.length >= label.trim().length && plainPunctuation(label + text).startsWith(wanted);
      return isIt ? { ...place, start: 0, end: text.length } : [];
    });
  }

  private chosen(matches: TextMatch[], words: string, { occurrence, all }: MatchChoice, orAll: string): TextMatch[] {
    if (occurrence ? occurrence <= matches.length : all || matches.length === 1) {
      return occurrence ? matches.slice(occurrence - 1, occurrence) : matches;
    }
    const cure = occurrence
      ? `So there is no occurrence ${occurrence}.`
      : `Quote more, or add occurrence: n, or in: "other words of its paragraph"${orAll}.`;
    throw new Error(`${shown(words)} is in ${this.where} ${matches.length} time(s): ${listed(matches)}. ${cure}`);
  }
}
