import { child, children, descendants, type XmlElement } from "../../xml/tree.js";
import { isOn, points } from "./geometry.js";

type Maybe = XmlElement | undefined;

/** A line break is "\n". Sizes are in points. */
export interface Run {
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
  text: string;
  /** Never empty: a blank paragraph has a blank run, which gives its height. */
  runs: [Run, ...Run[]];
  level: number;
  bullet: boolean;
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
const FITS = { noAutofit: "none", normAutofit: "shrink", spAutoFit: "grow" } as const;

function firstAttribute(elements: Maybe[], name: string): string | undefined {
  return elements.find((element) => element?.attributes[name] !== undefined)?.attributes[name];
}

function firstChild(elements: Maybe[], names: RegExp): Maybe {
  for (const element of elements) {
    const found = element?.children.find(({ name }) => names.test(name));
    if (found) return found;
  }
  return undefined;
}

/** Thousandths of a percent or, in a strict file, "90%". */
function share(value: string | undefined): number {
  return Number.parseFloat(value ?? "") / (value?.endsWith("%") ? 100 : 100_000) || 0;
}

function spacingOf(element: Maybe): Spacing {
  const lines = share(child(element, "spcPct")?.attributes.val);
  return { lines, points: Number(child(element, "spcPts")?.attributes.val) / 100 || 0 };
}

/** The text of one child of a paragraph: a run, a field, a break or an equation. */
export function charactersOf(piece: XmlElement): string {
  if (piece.name === "br") return "\n";
  return descendants(child(piece, "Choice") ?? piece, "t").reduce((all, { text }) => all + text, "");
}

/** The text of each paragraph anywhere inside an element. */
export function paragraphTexts(element: Maybe): string[] {
  return descendants(element, "p").map((paragraph) => paragraph.children.map(charactersOf).join(""));
}

function fontOf(properties: Maybe[], fonts: Maybe): string {
  const name = firstChild(properties, /^latin$/)?.attributes.typeface ?? "+mn-lt";
  if (!name.startsWith("+")) return name;
  return child(fonts, name.startsWith("+mj") ? "majorFont" : "minorFont", "latin")?.attributes.typeface ?? "";
}

function paragraphOf(element: XmlElement, styles: Maybe[], fonts: Maybe, autofit: Maybe): Paragraph {
  const own = child(element, "pPr");
  const level = Number(own?.attributes.lvl) || 0;
  const inherited = styles.map((style) => child(style, `lvl${level + 1}pPr`));
  const levels = [own, ...inherited];
  const defaults = inherited.map((each) => child(each, "defRPr"));
  const runOf = (text: string, stated: Maybe): Run => {
    const properties = [stated, ...defaults];
    const size = Number(firstAttribute(properties, "sz")) / 100 || DEFAULT_SIZE;
    return {
      text: firstAttribute(properties, "cap") === "all" ? text.toUpperCase() : text,
      size: size * (share(autofit?.attributes.fontScale) || 1),
      bold: isOn(firstAttribute(properties, "b")),
      font: fontOf(properties, fonts),
    };
  };
  const pieces = element.children
    .map((piece) => ({ text: charactersOf(piece), stated: child(piece, "rPr") }))
    .filter(({ text }) => text !== "");
  const [first = runOf("", child(element, "endParaRPr")), ...rest] = pieces.map(({ text, stated }) =>
    runOf(text, stated),
  );
  const bullet = (firstChild(levels, /^bu(None|Char|AutoNum|Blip)$/)?.name ?? "buNone") !== "buNone";
  const margin = points(firstAttribute(levels, "marL"));
  const indent = points(firstAttribute(levels, "indent"));
  const pitch = spacingOf(firstChild(levels, /^lnSpc$/));
  return {
    text: pieces.map(({ text }) => text).join(""),
    runs: [first, ...rest],
    level,
    bullet,
    align: firstAttribute(levels, "algn") ?? "l",
    margin,
    firstMargin: Math.max(0, bullet && indent < 0 ? margin : margin + indent),
    pitch: pitch.points ? pitch : { lines: (pitch.lines || 1) - share(autofit?.attributes.lnSpcReduction), points: 0 },
    before: spacingOf(firstChild(levels, /^spcBef$/)),
    after: spacingOf(firstChild(levels, /^spcAft$/)),
    fill: firstChild([pieces[0]?.stated, ...defaults.slice(0, -1)], /^solidFill$/),
  };
}

/** A `txBody`, with all that it inherits. A table's cell gives its `tcPr` too, which holds its margins. */
export function textBodyOf(body: Maybe, { bodies, styles, fonts }: Inheritance, cell?: Maybe): TextBody {
  const settings = cell ? [cell] : [body, ...bodies].map((each) => child(each, "bodyPr"));
  const inset = (side: string, usual: number): number =>
    points(firstAttribute(settings, cell ? `mar${side.toUpperCase()}` : `${side}Ins`), usual);
  const { across, down } = DEFAULT_INSETS;
  const autofit = firstChild(settings, /^(no|norm|sp)Auto[fF]it$/);
  const lists = [...[body, ...bodies].map((each) => child(each, "lstStyle")), ...styles];
  return {
    paragraphs: children(body, "p").map((paragraph) => paragraphOf(paragraph, lists, fonts, autofit)),
    insets: { left: inset("l", across), top: inset("t", down), right: inset("r", across), bottom: inset("b", down) },
    anchor: firstAttribute(settings, "anchor") ?? "t",
    wraps: firstAttribute(settings, "wrap") !== "none",
    fit: FITS[autofit?.name as keyof typeof FITS] ?? "none",
    irregular:
      (firstAttribute(settings, "vert") ?? "horz") !== "horz" ||
      Number(firstAttribute(settings, "numCol")) > 1 ||
      (firstChild(settings, /^prstTxWarp$/)?.attributes.prst ?? "textNoShape") !== "textNoShape",
  };
}
