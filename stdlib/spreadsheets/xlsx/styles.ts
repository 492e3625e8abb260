import { escapeXml } from "../../shared/ooxml/escape.js";
import { applyEdits, child, children, parseXml, type XmlEdit, type XmlElement } from "../../shared/ooxml/tree.js";
import { type DateKind, dateKindOf } from "../model/values.js";
import { insertAt, isOn, withAttributes } from "./markup.js";

export interface CellStyle {
  format: string;
  dateKind: DateKind | undefined;
  /** Its font's size, against the font that column widths are counted in. */
  scale: number;
  /** Shrunk to fit or rotated, so that the column's width doesn't matter. */
  alwaysFits: boolean;
}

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

/** A workbook's cell styles, to which variants with another number format can be added. */
export class Styles {
  private readonly source: string;
  private readonly root: XmlElement;
  private readonly formats = new Map(BUILT_IN.flatMap(([format, ...ids]) => ids.map((id) => [id, format] as const)));
  private readonly styles: CellStyle[];
  private readonly addedFormats = new Map<string, number>();
  private readonly addedStyles = new Map<string, { index: number; markup: string }>();

  constructor(source: string) {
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

  /** The index of a style that is one of the file's own but for its number format. */
  withFormat(base: number, format: string): number {
    if (this.at(base).format === format) return base;
    const key = `${base} ${format}`;
    const known = this.addedStyles.get(key);
    if (known) return known.index;
    const original = child(this.root, "cellXfs")?.children[base];
    const plain = `<${this.root.prefix}xf/>`;
    const changes = { numFmtId: this.idOf(format), applyNumberFormat: 1 };
    const markup = withAttributes(original ? this.source.slice(original.start, original.end) : plain, changes);
    if (this.styles.length === 0) this.addedStyles.set("", { index: this.styles.push(PLAIN) - 1, markup: plain });
    const index = this.styles.push({ ...this.at(base), format, dateKind: dateKindOf(format) }) - 1;
    this.addedStyles.set(key, { index, markup });
    return index;
  }

  get changed(): boolean {
    return this.addedStyles.size > 0;
  }

  toXml(): string {
    const formats = Array.from(
      this.addedFormats,
      ([format, id]) => `<${this.root.prefix}numFmt numFmtId="${id}" formatCode="${escapeXml(format)}"/>`,
    );
    const styles = Array.from(this.addedStyles.values(), ({ markup }) => markup);
    return applyEdits(this.source, [
      ...this.extend("numFmts", formats, this.root.innerStart),
      ...this.extend("cellXfs", styles, child(this.root, "cellStyles")?.start ?? this.root.innerEnd),
    ]);
  }

  private idOf(format: string): number {
    const id = this.addedFormats.get(format) ?? Math.max(FIRST_CUSTOM_ID - 1, ...this.formats.keys()) + 1;
    this.addedFormats.set(format, id);
    this.formats.set(id, format);
    return id;
  }

  private extend(name: string, items: string[], otherwiseAt: number): XmlEdit[] {
    if (items.length === 0) return [];
    const list = child(this.root, name);
    const old = list ? this.source.slice(list.innerStart, list.innerEnd) : "";
    const tag = this.root.prefix + name;
    const text = `<${tag} count="${(list?.children.length ?? 0) + items.length}">${old}${items.join("")}</${tag}>`;
    return [list ? { start: list.start, end: list.end, text } : insertAt(otherwiseAt, text)];
  }
}
