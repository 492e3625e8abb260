import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import type { Span } from "../../report/schema.js";
import { type Children, element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { xmlSafe } from "../../xml/escape.js";
import { valued } from "../markup.js";

/** How a paragraph is set: the children of its `w:pPr`, and of its runs' `w:rPr`. */
export interface ParagraphFormat {
  paragraph: readonly XmlElement[];
  run: readonly XmlElement[];
}

export function twips(points: number): number {
  return Math.round(points * 20);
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

/** `more` are further properties of the paragraph. */
export function paragraphOf(
  spans: readonly Span[],
  format: ParagraphFormat,
  ...more: ReadonlyArray<XmlElement | false | undefined>
): XmlElement {
  const isRightToLeft = RIGHT_TO_LEFT.test(/\p{L}/u.exec(spans[0]?.text ?? "")?.[0] ?? "");
  const runs = spans.map(
    ({ text, bold, italic }) =>
      text !== "" && runOf(text, [...format.run, ...emphasis("w:b", bold), ...emphasis("w:i", italic)]),
  );
  return element("w:p", {}, [
    propertiesOf("w:pPr", ...format.paragraph, isRightToLeft && element("w:bidi"), ...more),
    runs,
  ]);
}

/** A field that Word works out, with what shows until it has. */
export function fieldOf(instruction: string, result: string): Children {
  const character = (type: string): XmlElement => element("w:r", {}, element("w:fldChar", { "w:fldCharType": type }));
  const code = element("w:r", {}, textElement(` ${instruction} `, "w:instrText"));
  return [character("begin"), code, character("separate"), runOf(result), character("end")];
}
