import { didYouMean, shown } from "../../../../src/support/arguments.js";
import type { XmlElement } from "../../xml/element.js";
import { valAt, valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { isHouseStyle, styleNamed } from "../write/house-styles.js";
import { emphasis } from "../write/text.js";
import type { TextMatch } from "./find.js";
import type { OperationOf } from "./operations.js";
import type { Tracker } from "./tracker.js";

/** The `w:pStyle` or `w:rStyle` for a style's name or id. */
function styleProperty(word: WordFile, name: string): XmlElement {
  const usable = word.styles.all.filter(({ attributes }) => !/table|numbering/.test(attributes["w:type"] ?? ""));
  const { attributes } = usable.find((style) => style === (word.styles.named(name) ?? word.styles.get(name))) ?? {};
  if (attributes)
    return valued(attributes["w:type"] === "character" ? "w:rStyle" : "w:pStyle", attributes["w:styleId"] ?? "");
  const ours = [name, name.toLowerCase()].find(isHouseStyle);
  if (ours) return styleNamed(word, ours);
  const names = usable.flatMap((style) => valAt(style, "w:name") ?? []);
  throw new Error(
    `the document has no style ${shown(name)}.${didYouMean(name, names)} It has: ${names.slice(0, 40).join(", ")}.`,
  );
}

/** A paragraph's style and alignment go to the whole paragraph, and the rest to the matched words. */
export function restyle(tracker: Tracker, { passage, start, end }: TextMatch, wanted: OperationOf<"style">): void {
  const { bold, italic, underline, highlight, color, align } = wanted;
  const style = wanted.style === undefined ? [] : [styleProperty(tracker.word, wanted.style)];
  const stated = (name: string, value: string | undefined): XmlElement[] =>
    value === undefined ? [] : [valued(name, value)];
  const either = (on: boolean | undefined, value: string): string | undefined =>
    on === undefined ? undefined : on ? value : "none";
  const ofParagraph = [
    ...style.filter(({ name }) => name === "w:pStyle"),
    ...stated("w:jc", align === "justify" ? "both" : align),
  ];
  const ofRuns = [
    ...style.filter(({ name }) => name === "w:rStyle"),
    ...emphasis("w:b", bold),
    ...emphasis("w:i", italic),
    ...stated("w:u", either(underline, "single")),
    ...stated("w:highlight", either(highlight, "yellow")),
    ...stated("w:color", color?.slice(1).toUpperCase()),
  ];
  const apply = (owner: XmlElement, name: string, format: XmlElement[]): void =>
    tracker.reformat(owner.ensure(name), (properties) => {
      for (const each of format) properties.put(each.clone());
    });
  if (ofParagraph.length > 0) apply(passage.last, "w:pPr", ofParagraph);
  if (ofRuns.length > 0) for (const run of passage.isolate(start, end)) apply(run, "w:rPr", ofRuns);
}
