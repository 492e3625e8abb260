import { numeral } from "../text/numerals.js";
import { inFont } from "../text/symbol-fonts.js";
import type { XmlElement } from "../xml/element.js";
import { isOn, valAt } from "./markup.js";
import { LEVELS, type Styles } from "./styles.js";
import type { WordFile } from "./word-file.js";

/** Bullets that give an answer. */
const TICKS = /^[☐☑☒✓✔✗✘]$/;

/** A paragraph's place in a list. */
interface ListItem {
  list: XmlElement;
  definition: XmlElement;
  depth: number;
}

function byAttribute(parent: XmlElement | undefined, name: string, key: string): Map<string | undefined, XmlElement> {
  return new Map(parent?.all(name).map((each) => [each.attributes[key] ?? "", each]));
}

function atDepth(parent: XmlElement, name: string, depth: number): XmlElement | undefined {
  return parent.children.find((each) => each.name === name && each.attributes["w:ilvl"] === `${depth}`);
}

function levelOf({ list, definition }: ListItem, depth: number): XmlElement | undefined {
  return atDepth(list, "w:lvlOverride", depth)?.child("w:lvl") ?? atDepth(definition, "w:lvl", depth);
}

/** A document's bulleted and numbered lists. */
export class Lists {
  private readonly styles: Styles;
  private readonly lists: Map<string | undefined, XmlElement>;
  private readonly definitions: Map<string | undefined, XmlElement>;
  /** Lists that share a definition count on from each other. */
  private readonly counters = new Map<XmlElement, Array<number | undefined>>();
  private readonly restarted = new Set<XmlElement>();

  constructor({ main, styles }: WordFile) {
    const numbering = main.related("numbering")?.xml;
    this.styles = styles;
    this.lists = byAttribute(numbering, "w:num", "w:numId");
    this.definitions = byAttribute(numbering, "w:abstractNum", "w:abstractNumId");
  }

  /** The `w:num` of an id, and the definition of its levels. */
  get(id: string | undefined): Omit<ListItem, "depth"> | undefined {
    const list = this.lists.get(id);
    const own = this.definitions.get(valAt(list, "w:abstractNumId"));
    const linked = valAt(this.styles.get(valAt(own, "w:numStyleLink")), "w:pPr", "w:numPr", "w:numId");
    const definition = linked ? this.definitions.get(valAt(this.lists.get(linked), "w:abstractNumId")) : own;
    return list && definition && { list, definition };
  }

  kindOf(paragraph: XmlElement): "bullet" | "number" | undefined {
    const item = this.itemOf(paragraph);
    return item && (valAt(levelOf(item, item.depth), "w:numFmt") === "bullet" ? "bullet" : "number");
  }

  /** The bullet or number that Word puts before a paragraph, with its space. Ask once for each, in order. */
  label(paragraph: XmlElement): string {
    const item = this.itemOf(paragraph);
    const level = item && levelOf(item, item.depth);
    if (!item || !level) return "";
    const counts = this.count(item);
    const pattern = valAt(level, "w:lvlText") ?? "";
    if (valAt(level, "w:numFmt") === "bullet") {
      const sign = inFont(pattern, level.child("w:rPr", "w:rFonts")?.attributes["w:ascii"]);
      return `${"  ".repeat(item.depth)}${TICKS.test(sign) ? sign : "•"} `;
    }
    if (isOn(level.child("w:rPr", "w:vanish"))) return "";
    const label = pattern.replace(/%(\d)/g, (_, digit) => {
      const format = valAt(levelOf(item, digit - 1), "w:numFmt");
      const isPlain = isOn(level.child("w:isLgl")) && format !== "decimalZero";
      return numeral(counts[digit - 1] ?? this.startOf(item, digit - 1), isPlain ? "decimal" : format);
    });
    return label && `${label} `;
  }

  private itemOf(paragraph: XmlElement): ListItem | undefined {
    const found = this.get(this.styles.paragraphValue(paragraph, "w:numPr", "w:numId"));
    if (!found) return undefined;
    const style = valAt(paragraph, "w:pPr", "w:pStyle");
    const tied = style && found.definition.all("w:lvl").find((level) => valAt(level, "w:pStyle") === style);
    const own = valAt(paragraph, "w:pPr", "w:numPr", "w:ilvl") ?? (tied ? tied.attributes["w:ilvl"] : undefined);
    const depth = Number(own ?? this.styles.paragraphValue(paragraph, "w:numPr", "w:ilvl") ?? 0);
    return depth >= 0 && depth < LEVELS ? { ...found, depth } : undefined;
  }

  private startOf(item: ListItem, depth: number): number {
    const override = valAt(atDepth(item.list, "w:lvlOverride", depth), "w:startOverride");
    return Number(override ?? valAt(levelOf(item, depth), "w:start") ?? 0);
  }

  /** Counts an item, and gives the number that each level has reached. */
  private count(item: ListItem): Array<number | undefined> {
    const { list, definition, depth } = item;
    const counts = this.counters.get(definition) ?? [];
    const restart = atDepth(list, "w:lvlOverride", depth)?.child("w:startOverride");
    const last = restart && !this.restarted.has(restart) ? undefined : counts[depth];
    if (restart) this.restarted.add(restart);
    const now = Array.from({ length: LEVELS }, (_, at) => {
      if (at < depth) return counts[at] ?? this.startOf(item, at);
      if (at === depth) return last === undefined ? this.startOf(item, at) : last + 1;
      // A deeper level starts again, unless it says that only a higher one than this restarts it.
      return counts[at] === undefined || depth < Number(valAt(levelOf(item, at), "w:lvlRestart") ?? at)
        ? undefined
        : counts[at];
    });
    this.counters.set(definition, now);
    return now;
  }
}
