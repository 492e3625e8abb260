import { directedStretches, hasLeftward, levelsOf, runsLeftward } from "../../fonts/direction.js";
import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { type Span, wordsIn } from "../../report/components.js";
import { TWIPS_PER_POINT } from "../../units.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { xmlSafe } from "../../xml/escape.js";
import { valued } from "../markup.js";

/** How a paragraph is set: the children of its `w:pPr`, and of its runs' `w:rPr`. */
export interface ParagraphFormat {
  paragraph: readonly XmlElement[];
  run: readonly XmlElement[];
}

export const PLAIN: ParagraphFormat = { paragraph: [], run: [] };

export function twips(points: number): number {
  return Math.round(points * TWIPS_PER_POINT);
}

export function hex(colour: string): string {
  return colour.slice(1);
}

/** A `w:pPr` or `w:rPr` with copies of these. Of two with one name, the later counts. */
export function propertiesOf(
  name: string,
  ...properties: ReadonlyArray<XmlElement | false | undefined>
): XmlElement | undefined {
  const latest = new Map(properties.flatMap((each) => (each ? [[each.name, each] as const] : [])));
  const made = element(name);
  // One from a later version of Word has no place that we know of, and those go last.
  for (const each of latest.values()) if (each.name.startsWith("w:")) made.add(each.clone());
  for (const each of latest.values()) if (!each.name.startsWith("w:")) made.append(each.clone());
  return latest.size > 0 ? made : undefined;
}

/** Word has each of these twice: once more for scripts such as Arabic. */
export function emphasis(name: "w:b" | "w:i", on: boolean | undefined): XmlElement[] {
  return on === undefined ? [] : [name, `${name}Cs`].map((each) => (on ? element(each) : valued(each, 0)));
}

export function sized(points: number): XmlElement[] {
  return ["w:sz", "w:szCs"].map((name) => valued(name, Math.floor(points * 2)));
}

export function textElement(text: string, name = "w:t"): XmlElement {
  return element(name, { "xml:space": "preserve" }, text);
}

export function runOf(text: string, format: readonly XmlElement[] = []): XmlElement {
  const content = xmlSafe(text)
    .split(/(\t|\r\n?|\n)/)
    .map((piece, at) =>
      at % 2 === 0 ? piece !== "" && textElement(piece) : element(piece === "\t" ? "w:tab" : "w:br"),
    );
  const isRightToLeft = RIGHT_TO_LEFT.test(text);
  const kept = isRightToLeft || !/\p{L}/u.test(text) ? format : format.filter(({ name }) => name !== "w:rtl");
  return element("w:r", {}, [propertiesOf("w:rPr", ...kept, isRightToLeft && element("w:rtl")), content]);
}

/** Properties of a paragraph beyond its format's. */
export type MoreProperties = ReadonlyArray<XmlElement | false | undefined>;

/** The runs of each span. Word needs those that go from right to left apart from the others. */
export function runsBySpan(
  spans: readonly Span[],
  isLeftward: boolean,
  formatOf: (span: Span) => XmlElement[],
): XmlElement[][] {
  const whole = spans.map(({ text }) => text).join("");
  if (!isLeftward && !hasLeftward(whole))
    return spans.map((span) => (span.text === "" ? [] : [runOf(span.text, formatOf(span))]));
  const levels = levelsOf(whole, isLeftward);
  let end = 0;
  return spans.map((span) => {
    const format = formatOf(span).filter(({ name }) => name !== "w:rtl");
    end += span.text.length;
    return directedStretches(span.text, levels.subarray(end - span.text.length, end)).map(({ text, level }) =>
      runOf(text, level % 2 ? [...format, element("w:rtl")] : format),
    );
  });
}

export function spanFormat({ bold, italic, struck }: Span, format: ParagraphFormat): XmlElement[] {
  return [
    ...format.run,
    ...emphasis("w:b", bold),
    ...emphasis("w:i", italic),
    ...(struck ? [element("w:strike")] : []),
  ];
}

/** A paragraph of spans that have no links or notes. */
export function paragraphOf(spans: readonly Span[], format: ParagraphFormat, ...more: MoreProperties): XmlElement {
  const isLeftward = runsLeftward(wordsIn(spans)) ?? false;
  return element("w:p", {}, [
    propertiesOf("w:pPr", ...format.paragraph, isLeftward && element("w:bidi"), ...more),
    runsBySpan(spans, isLeftward, (span) => spanFormat(span, format)),
  ]);
}

export function fieldCharacter(type: "begin" | "separate" | "end"): XmlElement {
  return element("w:r", {}, element("w:fldChar", { "w:fldCharType": type }));
}

/** The runs of a field that come before its result. */
export function fieldStart(instruction: string): XmlElement[] {
  const code = element("w:r", {}, textElement(` ${instruction} `, "w:instrText"));
  return [fieldCharacter("begin"), code, fieldCharacter("separate")];
}

/** A field that Word works out, with what shows until it has. */
export function fieldOf(instruction: string, result: string, format: readonly XmlElement[] = []): XmlElement[] {
  const runs = [...fieldStart(instruction), runOf(result, format), fieldCharacter("end")];
  for (const run of runs) if (format.length > 0) run.put(propertiesOf("w:rPr", ...format) as XmlElement);
  return runs;
}

/** A table has no space or page break of its own, so an empty paragraph of an exact height carries them. */
export function spacer(points: number, ...more: MoreProperties): XmlElement {
  const spacing = element("w:spacing", { "w:before": 0, "w:after": 0, "w:line": twips(points), "w:lineRule": "exact" });
  return paragraphOf([], PLAIN, spacing, ...more);
}

/** One side of a border. Its width and its distance from the text are in points. */
export function borderOf(side: string, colour: string, width: number, space = 0): XmlElement {
  return element(side, { "w:val": "single", "w:sz": width * 8, "w:space": space, "w:color": hex(colour) });
}
