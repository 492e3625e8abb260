import { element, xml } from "../../xml/build.js";
import type { Attributes, XmlElement } from "../../xml/element.js";
import { outerXml } from "../../xml/write.js";
import { builtInFormat } from "../read-styles.js";

export const SIDES = ["left", "right", "top", "bottom"] as const;
export type BorderSide = (typeof SIDES)[number];

/** What to change about a cell's style. Colours are `#rrggbb`, and null takes a thing away. */
export interface CellLook {
  format?: string | undefined;
  bold?: boolean | undefined;
  italic?: boolean | undefined;
  underline?: boolean | undefined;
  strike?: boolean | undefined;
  size?: number | undefined;
  font?: string | undefined;
  color?: string | null | undefined;
  fill?: string | null | undefined;
  borders?: Partial<Record<BorderSide, { style: string; color?: string | undefined } | null>> | undefined;
  align?: string | undefined;
  valign?: string | undefined;
  wrap?: boolean | undefined;
  indent?: number | undefined;
  /** Degrees, from -90 to 90. */
  rotate?: number | undefined;
}

const FIRST_CUSTOM_FORMAT = 164;
/** Excel's limit. */
const MAX_STYLES = 65_490;
const FONT_FLAGS = { bold: "x:b", italic: "x:i", underline: "x:u", strike: "x:strike" } as const;

/** The least that Excel accepts. */
export function bareStyles(): XmlElement {
  return xml`<x:styleSheet>
    <x:fonts count="1"><x:font><x:sz val="11"/><x:name val="Calibri"/><x:family val="2"/></x:font></x:fonts>
    <x:fills count="2">
      <x:fill><x:patternFill patternType="none"/></x:fill><x:fill><x:patternFill patternType="gray125"/></x:fill>
    </x:fills>
    <x:borders count="1"><x:border><x:left/><x:right/><x:top/><x:bottom/><x:diagonal/></x:border></x:borders>
    <x:cellStyleXfs count="1"><x:xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></x:cellStyleXfs>
    <x:cellXfs count="1"><x:xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></x:cellXfs>
    <x:cellStyles count="1"><x:cellStyle name="Normal" xfId="0" builtinId="0"/></x:cellStyles>
  </x:styleSheet>`;
}

export function colorElement(name: string, color: string): XmlElement {
  return element(name, { rgb: `FF${color.slice(1).toUpperCase()}` });
}

function changesFont(look: CellLook): boolean {
  const { bold, italic, underline, strike, size, font, color } = look;
  return [bold, italic, underline, strike, size, font, color].some((value) => value !== undefined);
}

function restyleFont(settings: readonly XmlElement[], look: CellLook): XmlElement {
  // Some programs write them out of the schema's order.
  const font = element("x:font");
  for (const setting of [...settings]) font.put(setting);
  for (const [key, name] of Object.entries(FONT_FLAGS) as Array<[keyof typeof FONT_FLAGS, string]>) {
    if (look[key]) font.put(element(name));
    else if (look[key] === false) font.removeAll(name);
  }
  if (look.size) font.put(element("x:sz", { val: look.size }));
  if (look.color) font.put(colorElement("x:color", look.color));
  else if (look.color === null) font.removeAll("x:color");
  // A theme's font would win over the name.
  if (look.font) font.removeAll("x:scheme", "x:family", "x:charset").put(element("x:name", { val: look.font }));
  return font;
}

function restyleBorder(border: XmlElement, { borders = {} }: CellLook): XmlElement {
  for (const side of SIDES) {
    const line = borders[side];
    const color = line?.color ? colorElement("x:color", line.color) : undefined;
    if (line !== undefined) border.put(element(`x:${side}`, { style: line?.style }, color));
  }
  return border;
}

function alignmentOf({ align, valign, wrap, indent, rotate }: CellLook): Attributes {
  const all = {
    horizontal: align,
    vertical: valign === "middle" ? "center" : valign,
    wrapText: wrap === undefined ? undefined : Number(wrap),
    indent,
    textRotation: rotate !== undefined && rotate < 0 ? 90 - rotate : rotate,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** A workbook's styles, to which more can be added. None is ever changed, since other cells may have it. */
export class StyleSheet {
  private readonly root: XmlElement;
  /** For each list, the index of each item's markup. */
  private readonly indexes = new Map<string, Map<string, number>>();
  private readonly derived = new Map<string, number>();
  private readonly formats = new Map<number, string>();

  constructor(root: XmlElement) {
    this.root = root;
    for (const { attributes } of root.child("x:numFmts")?.children ?? []) {
      this.formats.set(Number(attributes.numFmtId), attributes.formatCode ?? "General");
    }
  }

  formatOf(style: number): string {
    const id = Number(this.item("x:cellXfs", style)?.attributes.numFmtId ?? 0);
    return this.formats.get(id) ?? builtInFormat(id) ?? "General";
  }

  /** The index of a style that is like another but for the look. */
  restyled(base: number, look: CellLook): number {
    const key = base + JSON.stringify(look);
    const index = this.derived.get(key) ?? this.derive(base, look);
    this.derived.set(key, index);
    return index;
  }

  withFormat(base: number, format: string | undefined): number {
    return format === undefined || format === this.formatOf(base) ? base : this.restyled(base, { format });
  }

  /** The index of a style that a conditional format lays over a cell's own. */
  overlay(look: CellLook): number {
    const { format, fill } = look;
    const parts = [
      changesFont(look) && restyleFont([], look),
      format !== undefined && element("x:numFmt", { numFmtId: this.formatId(format), formatCode: format }),
      fill ? xml`<x:fill><x:patternFill>${colorElement("x:bgColor", fill)}</x:patternFill></x:fill>` : undefined,
    ];
    return this.indexOf("x:dxfs", element("x:dxf", {}, parts));
  }

  private derive(base: number, look: CellLook): number {
    // Cells with no style have style 0, which must stay plain.
    for (const list of bareStyles().all("x:fonts", "x:fills", "x:borders", "x:cellXfs")) {
      if (!this.item(list.name, 0)) this.root.put(list);
    }
    const style = (this.item("x:cellXfs", base) ?? (this.item("x:cellXfs", 0) as XmlElement)).clone();
    const own = (list: string, id: string): XmlElement =>
      (this.item(list, Number(style.attributes[id])) ?? (this.item(list, 0) as XmlElement)).clone();
    if (look.format !== undefined) style.set({ numFmtId: this.formatId(look.format), applyNumberFormat: 1 });
    if (changesFont(look)) {
      style.set({
        fontId: this.indexOf("x:fonts", restyleFont(own("x:fonts", "fontId").children, look)),
        applyFont: 1,
      });
    }
    if (look.fill !== undefined) {
      const color = look.fill ? colorElement("x:fgColor", look.fill) : undefined;
      const pattern = element("x:patternFill", { patternType: color ? "solid" : "none" }, color);
      style.set({ fillId: this.indexOf("x:fills", element("x:fill", {}, pattern)), applyFill: 1 });
    }
    if (look.borders) {
      const border = restyleBorder(own("x:borders", "borderId"), look);
      style.set({ borderId: this.indexOf("x:borders", border), applyBorder: 1 });
    }
    const alignment = alignmentOf(look);
    if (Object.keys(alignment).length > 0) {
      const set = style.set({ applyAlignment: 1 }).ensure("x:alignment").set(alignment);
      // Excel indents only what is aligned to a side.
      if (look.indent && !/left|right/.test(set.attributes.horizontal ?? "")) set.set({ horizontal: "left" });
    }
    const index = this.indexOf("x:cellXfs", style);
    if (index >= MAX_STYLES) throw new RangeError(`a workbook holds at most ${MAX_STYLES} different cell styles.`);
    return index;
  }

  private item(list: string, index: number): XmlElement | undefined {
    return this.root.child(list)?.children[index];
  }

  /** Adds the item unless the list has one like it. */
  private indexOf(name: string, item: XmlElement): number {
    const list = this.root.ensure(name);
    const known =
      this.indexes.get(name) ?? new Map(list.children.map((each, at) => [outerXml(each), at] as const).reverse());
    this.indexes.set(name, known);
    const markup = outerXml(item);
    if (!known.has(markup)) {
      known.set(markup, list.children.length);
      list.append(item).set({ count: list.children.length });
    }
    return known.get(markup) as number;
  }

  private formatId(format: string): number {
    if (format === "General") return 0;
    for (const [id, known] of this.formats) if (known === format) return id;
    // A conditional format's own number formats have ids too.
    const taken = this.root.descendants("x:numFmt").map(({ attributes }) => Number(attributes.numFmtId));
    const numFmtId = Math.max(FIRST_CUSTOM_FORMAT - 1, ...taken) + 1;
    this.formats.set(numFmtId, format);
    this.indexOf("x:numFmts", element("x:numFmt", { numFmtId, formatCode: format }));
    return numFmtId;
  }
}
