import type { Part } from "../opc/package.js";
import { element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { isOn, valAt } from "./markup.js";

/** Also ends a circle of styles. */
const MAX_INHERITANCE = 20;
/** Of headings, and of lists. */
export const LEVELS = 9;

/** What a document's styles make of its paragraphs and runs. */
export class Styles {
  private readonly main: Part;
  private readonly byId: Map<string | undefined, XmlElement>;
  private readonly lineages = new Map<string | undefined, XmlElement[]>();
  private readonly defaults: XmlElement | undefined;
  private usualId: string | undefined;

  constructor(main: Part) {
    this.main = main;
    const root = main.related("styles")?.xml;
    const styles = root?.all("w:style") ?? [];
    this.byId = new Map(styles.map((style) => [style.attributes["w:styleId"] ?? "", style]));
    this.defaults = root?.child("w:docDefaults", "w:rPrDefault", "w:rPr");
    for (const style of styles) this.noteDefault(style);
  }

  get all(): XmlElement[] {
    return [...this.byId.values()];
  }

  /** The id of the style of paragraphs that name none. */
  get defaultId(): string | undefined {
    return this.usualId;
  }

  get(id: string | undefined): XmlElement | undefined {
    return this.byId.get(id);
  }

  /** A style's id is in its author's language, but the name of one of Word's own is not. */
  named(name: string): XmlElement | undefined {
    return this.all.find((style) => valAt(style, "w:name")?.toLowerCase() === name.toLowerCase());
  }

  add(style: XmlElement): void {
    (this.main.related("styles") ?? this.main.add("styles", element("w:styles")).part).xml.add(style);
    this.byId.set(style.attributes["w:styleId"], style);
    this.lineages.clear();
    this.noteDefault(style);
  }

  /** A style, then the one that it is based on, and so on. */
  lineage(id: string | undefined): XmlElement[] {
    let found = this.lineages.get(id);
    if (found) return found;
    found = [];
    let style = this.byId.get(id);
    while (style && found.push(style) < MAX_INHERITANCE) style = this.byId.get(valAt(style, "w:basedOn"));
    this.lineages.set(id, found);
    return found;
  }

  ofParagraph(paragraph: XmlElement | undefined): XmlElement[] {
    return this.lineage(valAt(paragraph, "w:pPr", "w:pStyle") ?? this.usualId);
  }

  /** The value of a paragraph's property: its own, or else its style's. */
  paragraphValue(paragraph: XmlElement, ...path: string[]): string | undefined {
    return [paragraph, ...this.ofParagraph(paragraph)]
      .map((each) => valAt(each, "w:pPr", ...path))
      .find((value) => value !== undefined);
  }

  /** A run's property: its own, its style's, its paragraph's style's or the default. `w:pPr` stands for the mark. */
  runProperty(run: XmlElement, name: string): XmlElement | undefined {
    return run.child("w:rPr", name) ?? this.inherited(run, name).find(Boolean) ?? this.defaults?.child(name);
  }

  /** Whether a run is bold, struck or hidden. Such a property, set in both of its styles, cancels itself. */
  isSet(run: XmlElement, name: string): boolean {
    const [own, [character, paragraph]] = [run.child("w:rPr", name), this.inherited(run, name)];
    return own || !(character || paragraph)
      ? isOn(own ?? this.defaults?.child(name))
      : isOn(character) !== isOn(paragraph);
  }

  fontOf(run: XmlElement): string | undefined {
    const fonts = [
      run.child("w:rPr", "w:rFonts"),
      ...this.inherited(run, "w:rFonts"),
      this.defaults?.child("w:rFonts"),
    ];
    const { attributes } = fonts.find((each) => each?.attributes["w:ascii"] ?? each?.attributes["w:asciiTheme"]) ?? {};
    return attributes?.["w:asciiTheme"] ? undefined : attributes?.["w:ascii"];
  }

  /** From 1, or 0 for the title. */
  headingLevel(paragraph: XmlElement): number | undefined {
    const id = valAt(paragraph, "w:pPr", "w:pStyle") ?? "";
    const name = valAt(this.byId.get(id), "w:name") ?? id;
    if (/^title$/i.test(name)) return 0;
    const outlined = Number(this.paragraphValue(paragraph, "w:outlineLvl")) + 1;
    const level = Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? outlined);
    return level <= LEVELS ? level : undefined;
  }

  private inherited(run: XmlElement, name: string): Array<XmlElement | undefined> {
    return [this.lineage(valAt(run, "w:rPr", "w:rStyle")), this.ofParagraph(run.ancestor("w:p"))].map((styles) =>
      styles.find((style) => style.child("w:rPr", name))?.child("w:rPr", name),
    );
  }

  private noteDefault({ attributes }: XmlElement): void {
    const isDefault = attributes["w:type"] === "paragraph" && /^(1|true|on)$/.test(attributes["w:default"] ?? "");
    if (isDefault) this.usualId = attributes["w:styleId"];
  }
}
