import { type DateKind, dateKindOf } from "../workbook/values.js";
import { escapeXml } from "../xml/escape.js";
import { applyEdits, child, children, parseXml, type XmlEdit, type XmlElement } from "../xml/tree.js";
import { DECLARATION, insertAt, isOn, MAIN_NAMESPACE, withAttributes, withPrefix } from "./markup.js";

export interface CellStyle {
  format: string;
  dateKind: DateKind | undefined;
  /** Its font's size, against the font that column widths are counted in. */
  scale: number;
  /** Shrunk to fit or rotated, so that the column's width doesn't matter. */
  alwaysFits: boolean;
}

/** The parts of a new style, as markup. */
export interface Look {
  font?: string;
  fill?: string;
  border?: string;
  alignment?: string;
}

/** The least that Excel accepts. */
const BARE_STYLES = [
  `${DECLARATION}<styleSheet xmlns="${MAIN_NAMESPACE}">`,
  '<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>',
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
  '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
  '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
  '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>',
  '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
].join("");
/** A style sheet's lists, in the order that it must have them. */
const LISTS = ["numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs"];

/** The formats that files give only by number. Those that follow the reader's locale are in their US form. */
const BUILT_IN: ReadonlyArray<readonly [format: string, ...ids: number[]]> = [
  ["General", 0],
  ["0", 1],
  ["0.00", 2],
  ["#,##0", 3, 37, 38, 41],
  ["#,##0.00", 4, 39, 40, 43],
  ["$#,##0", 5, 6, 42],
  ["$#,##0.00", 7, 8, 44],
  ["0%", 9],
  ["0.00%", 10],
  ["0.00E+00", 11, 48],
  ["m/d/yyyy", 14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58],
  ["d-mmm-yy", 15],
  ["d-mmm", 16],
  ["mmm-yy", 17],
  ["h:mm AM/PM", 18],
  ["h:mm:ss AM/PM", 19],
  ["h:mm", 20, 32, 34],
  ["h:mm:ss", 21, 33, 35],
  ["m/d/yyyy h:mm", 22],
  ["mm:ss", 45, 47],
  ["[h]:mm:ss", 46],
  ["@", 49],
];
const FIRST_CUSTOM_ID = 164;
const PLAIN: CellStyle = { format: "General", dateKind: undefined, scale: 1, alwaysFits: false };

/** A workbook's cell styles, to which more can be added. */
export class Styles {
  private readonly source: string;
  private readonly root: XmlElement;
  private readonly formats = new Map(BUILT_IN.flatMap(([format, ...ids]) => ids.map((id) => [id, format] as const)));
  private readonly styles: CellStyle[];
  private readonly added = new Map<string, string[]>();
  private readonly addedFormats = new Map<string, number>();
  private readonly looks = new Map<Look, number>();
  private readonly variants = new Map<string, number>();

  constructor(source = BARE_STYLES) {
    this.source = source;
    this.root = parseXml(source);
    for (const { attributes } of children(child(this.root, "numFmts"), "numFmt")) {
      this.formats.set(Number(attributes.numFmtId), attributes.formatCode ?? "General");
    }
    const sizes = children(child(this.root, "fonts"), "font").map((font) => Number(child(font, "sz")?.attributes.val));
    this.styles = children(child(this.root, "cellXfs"), "xf").map((style) => {
      const format = this.formats.get(Number(style.attributes.numFmtId)) ?? "General";
      const { shrinkToFit, textRotation } = child(style, "alignment")?.attributes ?? {};
      const scale = Number(sizes[Number(style.attributes.fontId)]) / Number(sizes[0]) || 1;
      return { format, dateKind: dateKindOf(format), scale, alwaysFits: isOn(shrinkToFit) || Number(textRotation) > 0 };
    });
  }

  at(index: number | undefined): CellStyle {
    return this.styles[index ?? 0] ?? PLAIN;
  }

  /** The index of a style that is like another but for its number format. */
  withFormat(base: number, format: string): number {
    if (this.at(base).format === format) return base;
    const key = `${base} ${format}`;
    const known = this.variants.get(key);
    if (known !== undefined) return known;
    return this.variant(key, { ...this.at(base), format, dateKind: dateKindOf(format) }, () => {
      const own = child(this.root, "cellXfs")?.children ?? [];
      const original = own[base] && this.source.slice(own[base].start, own[base].end);
      const markup =
        original ?? this.added.get("cellXfs")?.[base - own.length] ?? withPrefix(this.root.prefix, "<xf/>");
      return withAttributes(markup, { numFmtId: this.idOf(format), applyNumberFormat: 1 });
    });
  }

  withLook(look: Look): number {
    const index = this.looks.get(look) ?? this.addLook(look);
    this.looks.set(look, index);
    return index;
  }

  private addLook(look: Look): number {
    return this.variant(JSON.stringify(look), PLAIN, () => {
      const { prefix } = this.root;
      const idIn = (list: string, markup?: string): number => (markup ? this.add(list, withPrefix(prefix, markup)) : 0);
      const ids = `fontId="${idIn("fonts", look.font)}" fillId="${idIn("fills", look.fill)}" borderId="${idIn("borders", look.border)}"`;
      const applied = 'applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"';
      return withPrefix(
        prefix,
        `<xf numFmtId="0" ${ids} xfId="0" ${applied}><alignment ${look.alignment ?? ""}/></xf>`,
      );
    });
  }

  get changed(): boolean {
    return this.added.size > 0;
  }

  toXml(): string {
    const edits = LISTS.flatMap((name, order): XmlEdit[] => {
      const items = this.added.get(name);
      if (!items) return [];
      const list = child(this.root, name);
      const old = list ? this.source.slice(list.innerStart, list.innerEnd) : "";
      const tag = this.root.prefix + name;
      const text = `<${tag} count="${(list?.children.length ?? 0) + items.length}">${old}${items.join("")}</${tag}>`;
      const next = this.root.children.find((each) => !LISTS.slice(0, order).includes(each.name));
      return [list ? { start: list.start, end: list.end, text } : insertAt(next?.start ?? this.root.innerEnd, text)];
    });
    return applyEdits(this.source, edits);
  }

  private variant(key: string, style: CellStyle, markup: () => string): number {
    let index = this.variants.get(key);
    if (index !== undefined) return index;
    // Cells with no style have style 0, which must stay plain.
    if (this.styles.length === 0) this.styles[this.add("cellXfs", withPrefix(this.root.prefix, "<xf/>"))] = PLAIN;
    index = this.add("cellXfs", markup());
    this.styles[index] = style;
    this.variants.set(key, index);
    return index;
  }

  /** Gives the item's index in the list. */
  private add(list: string, markup: string): number {
    const items = this.added.get(list) ?? [];
    this.added.set(list, items);
    return (child(this.root, list)?.children.length ?? 0) + items.push(markup) - 1;
  }

  private idOf(format: string): number {
    if (format === "General") return 0;
    if (!this.addedFormats.has(format)) {
      const id = Math.max(FIRST_CUSTOM_ID - 1, ...this.formats.keys()) + 1;
      this.addedFormats.set(format, id);
      this.formats.set(id, format);
      this.add("numFmts", `<${this.root.prefix}numFmt numFmtId="${id}" formatCode="${escapeXml(format)}"/>`);
    }
    return this.addedFormats.get(format) as number;
  }
}
