import { listMarkers } from "../../drawing/lists.js";
import { firstAttribute, firstChild, fractionOf, paragraphText, pieceText } from "../../drawing/read-text.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { points } from "./geometry.js";

type Maybe = XmlElement | undefined;

/** A line break is "\n". Sizes are in points. */
export interface SlideRun {
  text: string;
  size: number;
  bold: boolean;
  font: string;
}

/** So many lines plus so many points. One of them is 0. */
export interface Spacing {
  lines: number;
  points: number;
}

export interface Paragraph {
  /** As a reader is given it, with its number and the marks of raised and struck text. */
  text: string;
  /** Never empty: a blank paragraph has a blank run, which gives its height. */
  runs: [SlideRun, ...SlideRun[]];
  level: number;
  /** Its `a:buChar`, `a:buAutoNum` or `a:buBlip`. */
  bullet?: Maybe;
  bulletFont?: string | undefined;
  /** Its text starts with its number, or with a box that is ticked or not. */
  numbered?: boolean;
  /** `l`, `ctr`, `r` or `just`. */
  align: string;
  /** Where its lines start, and its first line. */
  margin: number;
  firstMargin: number;
  pitch: Spacing;
  before: Spacing;
  after: Spacing;
  /** The `solidFill` of its first run, unless that is only the presentation's default, which a shape's style beats. */
  fill?: Maybe;
}

export interface TextBody {
  paragraphs: Paragraph[];
  insets: { left: number; top: number; right: number; bottom: number };
  /** `t`, `ctr` or `b`. */
  anchor: string;
  wraps: boolean;
  /** What PowerPoint does when the text is next edited. */
  fit: "none" | "shrink" | "grow";
  /** It is vertical, warped or in columns, and so is not a plain stack of lines. */
  irregular: boolean;
}

/** Where a text body takes what it doesn't say itself, nearest first. */
export interface Inheritance {
  /** The text bodies of its placeholder in the layout and the master. */
  bodies: Maybe[];
  /** List styles, of which the last is the presentation's default. */
  styles: Maybe[];
  /** The theme's `fontScheme`. */
  fonts: Maybe;
}

export const NO_SPACING: Spacing = { lines: 0, points: 0 };
const DEFAULT_SIZE = 18;
const DEFAULT_INSETS = { across: 7.2, down: 3.6 };
const FITS = { "a:noAutofit": "none", "a:normAutofit": "shrink", "a:spAutoFit": "grow" } as const;

function spacingOf(element: Maybe): Spacing {
  const lines = fractionOf(element?.child("a:spcPct")?.attributes.val);
  return { lines, points: Number(element?.child("a:spcPts")?.attributes.val) / 100 || 0 };
}

function fontOf(properties: Maybe[], fonts: Maybe): string {
  const name = firstChild(properties, /^a:latin$/)?.attributes.typeface ?? "+mn-lt";
  if (!name.startsWith("+")) return name;
  return fonts?.child(name.startsWith("+mj") ? "a:majorFont" : "a:minorFont", "a:latin")?.attributes.typeface ?? "";
}

function paragraphOf(element: XmlElement, styles: Maybe[], fonts: Maybe, autofit: Maybe): Paragraph {
  const own = element.child("a:pPr");
  const level = Number(own?.attributes.lvl) || 0;
  const inherited = styles.map((style) => style?.child(`a:lvl${level + 1}pPr`));
  const levels = [own, ...inherited];
  const defaults = inherited.map((each) => each?.child("a:defRPr"));
  const runOf = (text: string, stated: Maybe): SlideRun => {
    const properties = [stated, ...defaults];
    const size = Number(firstAttribute(properties, "sz")) / 100 || DEFAULT_SIZE;
    return {
      text: firstAttribute(properties, "cap") === "all" ? text.toUpperCase() : text,
      size: size * (fractionOf(autofit?.attributes.fontScale) || 1),
      bold: isTrue(firstAttribute(properties, "b")),
      font: fontOf(properties, fonts),
    };
  };
  const pieces = element.children
    .map((piece) => ({ text: pieceText(piece), stated: piece.child("a:rPr") }))
    .filter(({ text }) => text !== "");
  const [first = runOf("", element.child("a:endParaRPr")), ...rest] = pieces.map(({ text, stated }) =>
    runOf(text, stated),
  );
  const marker = firstChild(levels, /^a:bu(None|Char|AutoNum|Blip)$/);
  const bullet = marker?.name === "a:buNone" ? undefined : marker;
  const margin = points(firstAttribute(levels, "marL"));
  const indent = points(firstAttribute(levels, "indent"));
  const pitch = spacingOf(firstChild(levels, /^a:lnSpc$/));
  return {
    text: paragraphText(element, defaults),
    bulletFont: firstChild(levels, /^a:buFont(Tx)?$/)?.attributes.typeface,
    runs: [first, ...rest],
    level,
    bullet,
    align: firstAttribute(levels, "algn") ?? "l",
    margin,
    firstMargin: Math.max(0, bullet && indent < 0 ? margin : margin + indent),
    pitch: pitch.points
      ? pitch
      : { lines: (pitch.lines || 1) - fractionOf(autofit?.attributes.lnSpcReduction), points: 0 },
    before: spacingOf(firstChild(levels, /^a:spcBef$/)),
    after: spacingOf(firstChild(levels, /^a:spcAft$/)),
    fill: firstChild([pieces[0]?.stated, ...defaults.slice(0, -1)], /^a:solidFill$/),
  };
}

/** A `txBody`, with all that it inherits. A table's cell gives its `tcPr` too, which holds its margins. */
export function textBodyOf(body: Maybe, { bodies, styles, fonts }: Inheritance, cell?: Maybe): TextBody {
  const settings = cell ? [cell] : [body, ...bodies].map((each) => each?.child("a:bodyPr"));
  const inset = (side: string, usual: number): number =>
    points(firstAttribute(settings, cell ? `mar${side.toUpperCase()}` : `${side}Ins`), usual);
  const { across, down } = DEFAULT_INSETS;
  const autofit = firstChild(settings, /^a:(no|norm|sp)Auto[fF]it$/);
  const lists = [...[body, ...bodies].map((each) => each?.child("a:lstStyle")), ...styles];
  const paragraphs = body?.all("a:p").map((paragraph) => paragraphOf(paragraph, lists, fonts, autofit)) ?? [];
  const markers = listMarkers(paragraphs);
  return {
    paragraphs: paragraphs.map((each, at) =>
      markers[at] ? { ...each, text: `${markers[at]} ${each.text}`, numbered: true } : each,
    ),
    insets: { left: inset("l", across), top: inset("t", down), right: inset("r", across), bottom: inset("b", down) },
    anchor: firstAttribute(settings, "anchor") ?? "t",
    wraps: firstAttribute(settings, "wrap") !== "none",
    fit: FITS[autofit?.name as keyof typeof FITS] ?? "none",
    irregular:
      (firstAttribute(settings, "vert") ?? "horz") !== "horz" ||
      Number(firstAttribute(settings, "numCol")) > 1 ||
      (firstChild(settings, /^a:prstTxWarp$/)?.attributes.prst ?? "textNoShape") !== "textNoShape",
  };
}
