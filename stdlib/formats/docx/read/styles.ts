import type { OfficePackage } from "../../opc/office-package.js";
import { child, children, type XmlElement } from "../../xml/tree.js";
import { valueAt } from "./markup.js";
import { relatedParts } from "./open.js";

/** Also ends a circle of styles. */
const MAX_INHERITANCE = 20;
const LEVELS = 9;
/** Word's own lists stop here, and a numeral's length grows with its value. */
const MAX_LIST_NUMBER = 32_767;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

function roman(value: number): string {
  const [letters, worth] = Object.entries(ROMAN).find(([, each]) => each <= value) ?? [];
  return letters && worth ? letters + roman(value - worth) : "";
}

function numeral(value: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(value).padStart(2, "0");
  if (!/Letter|Roman/.test(format) || !(value >= 1 && value <= MAX_LIST_NUMBER)) return String(value);
  const letter = String.fromCharCode(97 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
  const text = format.endsWith("Roman") ? roman(value) : letter;
  return format.startsWith("upper") ? text.toUpperCase() : text;
}

function byAttribute(parent: XmlElement | undefined, name: string, key: string): Map<string | undefined, XmlElement> {
  return new Map(children(parent, name).map((element) => [element.attributes[key], element]));
}

/** What a document's styles and lists make of its paragraphs. */
export class Styles {
  private readonly styles: Map<string | undefined, XmlElement>;
  private readonly lists: Map<string | undefined, XmlElement>;
  private readonly definitions: Map<string | undefined, XmlElement>;
  /** Lists that share a definition count on from each other. */
  private readonly counters = new Map<XmlElement, number[]>();
  private readonly restarted = new Set<XmlElement>();

  constructor(file: OfficePackage) {
    const [styles, numbering] = ["styles", "numbering"].map(
      (type) => relatedParts(file, type).map((part) => file.xml(part))[0],
    );
    this.styles = byAttribute(styles, "style", "styleId");
    this.lists = byAttribute(numbering, "num", "numId");
    this.definitions = byAttribute(numbering, "abstractNum", "abstractNumId");
  }

  /** The paragraph, then its style, then that style's own. */
  private lineage(paragraph: XmlElement): XmlElement[] {
    const found = [paragraph];
    let style = this.styles.get(valueAt(paragraph, "pPr", "pStyle") ?? "");
    while (style && found.push(style) < MAX_INHERITANCE) style = this.styles.get(valueAt(style, "basedOn") ?? "");
    return found;
  }

  private property(paragraph: XmlElement, ...path: string[]): string | undefined {
    return this.lineage(paragraph)
      .map((each) => valueAt(each, "pPr", ...path))
      .find((value) => value !== undefined);
  }

  /** From 1, or 0 for the title. A style's id is in the author's language, but its name is not. */
  headingLevel(paragraph: XmlElement): number | undefined {
    const id = valueAt(paragraph, "pPr", "pStyle") ?? "";
    const name = valueAt(this.styles.get(id), "name") ?? id;
    if (/^title$/i.test(name)) return 0;
    const level = Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? Number(this.property(paragraph, "outlineLvl")) + 1);
    return level <= LEVELS ? level : undefined;
  }

  private definitionOf(list: XmlElement | undefined): XmlElement | undefined {
    const own = this.definitions.get(valueAt(list, "abstractNumId"));
    const linked = valueAt(this.styles.get(valueAt(own, "numStyleLink") ?? ""), "pPr", "numPr", "numId");
    return linked ? this.definitions.get(valueAt(this.lists.get(linked), "abstractNumId")) : own;
  }

  /** The bullet or number that Word puts before a paragraph, with its space. Ask once for each, in order. */
  label(paragraph: XmlElement): string {
    const list = this.lists.get(this.property(paragraph, "numPr", "numId") ?? "");
    const definition = this.definitionOf(list);
    const depth = Number(this.property(paragraph, "numPr", "ilvl") ?? 0);
    if (!list || !definition || !(depth >= 0 && depth < LEVELS)) return "";
    const [overrides, levels] = [byAttribute(list, "lvlOverride", "ilvl"), byAttribute(definition, "lvl", "ilvl")];
    const levelAt = (at: number): XmlElement | undefined => child(overrides.get(`${at}`), "lvl") ?? levels.get(`${at}`);
    const startAt = (at: number): number =>
      Number(valueAt(overrides.get(`${at}`), "startOverride") ?? valueAt(levelAt(at), "start") ?? 0);
    const counts = this.counters.get(definition) ?? [];
    const restart = child(overrides.get(`${depth}`), "startOverride");
    const last = restart && !this.restarted.has(restart) ? undefined : counts[depth];
    if (restart) this.restarted.add(restart);
    const above = Array.from({ length: depth }, (_, at) => counts[at] ?? startAt(at));
    const now = [...above, last === undefined ? startAt(depth) : last + 1];
    this.counters.set(definition, now);
    if (valueAt(levelAt(depth), "numFmt") === "bullet") return `${"  ".repeat(depth)}• `;
    const legal = child(levelAt(depth), "isLgl");
    const label = (valueAt(levelAt(depth), "lvlText") ?? "").replace(/%(\d)/g, (_, digit) =>
      numeral(now[digit - 1] ?? startAt(digit - 1), legal ? "decimal" : valueAt(levelAt(digit - 1), "numFmt")),
    );
    return label && `${label} `;
  }
}
