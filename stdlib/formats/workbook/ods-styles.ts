import type { XmlScanner } from "../xml/scanner.js";
import type { Appearance, RunStyle } from "./workbook.js";

interface OdsStyle {
  parent: string | undefined;
  /** The name of its number style. */
  data: string | undefined;
  run: RunStyle;
  hidesSheet?: boolean;
}

/** Styles inherit a few levels deep at most, unless they go round in a circle. */
const MAX_ANCESTORS = 10;
const MAX_DIGITS = 30;

function runStyleOf(attributes: Record<string, string>): RunStyle {
  const { "font-weight": weight, "text-position": position, "font-name": font } = attributes;
  const lines = [attributes["text-line-through-style"], attributes["text-line-through-type"]].filter(Boolean);
  const height = position?.startsWith("super")
    ? 1
    : position?.startsWith("sub")
      ? -1
      : Number.parseFloat(position ?? "");
  return {
    ...(weight && { bold: weight === "bold" || Number(weight) >= 600 }),
    ...(lines.length > 0 && { struck: !lines.includes("none") }),
    ...(position && { raised: height > 0, lowered: height < 0 }),
    // A font's name gets a number where a file declares it twice.
    ...(font && { font: font.replace(/(?<=\p{L})\d$/u, "") }),
  };
}

/** From a number style's tag: as much of an Excel format as shows its currency, its padding and its words. */
function readFormat(tag: XmlScanner): string {
  const element = tag.name;
  let format = "";
  let digits: string[] = [];
  for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes(element); ) {
    if (tag.opens("currency-symbol")) format += `[$${tag.readText()}]`;
    else if (tag.opens("text")) format += `"${tag.readText()}"`;
    else if (tag.opens("number")) {
      const { "min-integer-digits": least = "0", "decimal-places": places = "0", grouping } = tag.attributes();
      digits = Array.from({ length: Math.min(Number(least), MAX_DIGITS) }, () => "0");
      format += `${grouping === "true" ? "#," : ""}\0${Number(places) > 0 ? ".0" : ""}`;
    } else if (tag.opens("embedded-text")) {
      const at = digits.length - Number(tag.attributes().position);
      if (digits[at] !== undefined) digits[at] = `"${tag.readText()}"${digits[at]}`;
    }
  }
  return format.replace("\0", digits.join("")) + (element === "percentage-style" ? "%" : "");
}

/** The styles of an OpenDocument spreadsheet. */
export class OdsStyles {
  readonly appearances: Appearance[] = [{ format: "General" }];
  private readonly styles = new Map<string | undefined, OdsStyle>();
  private readonly formats = new Map<string | undefined, string>();
  private readonly indexes = new Map<string | undefined, number>([[undefined, 0]]);

  /** From the tag of a list of styles. */
  read(tag: XmlScanner): void {
    const element = tag.name;
    let style: OdsStyle | undefined;
    for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes(element); ) {
      const attributes = tag.attributes();
      if (tag.opens("style")) {
        style = { parent: attributes["parent-style-name"], data: attributes["data-style-name"], run: {} };
        this.styles.set(attributes.name ?? "", style);
      } else if (tag.closes("style") || tag.opens("default-style")) style = undefined;
      else if (style && tag.opens("text-properties")) style.run = runStyleOf(attributes);
      else if (style && tag.opens("table-properties")) style.hidesSheet = attributes.display === "false";
      else if (!tag.closing && /^(number|currency|percentage|date)-style$/.test(tag.name)) {
        this.formats.set(attributes.name ?? "", readFormat(tag));
      }
    }
  }

  hidesSheet(name: string | undefined): boolean {
    return this.styles.get(name)?.hidesSheet ?? false;
  }

  run(name: string | undefined): RunStyle {
    return Object.assign({}, ...this.lineOf(name).map(({ run }) => run));
  }

  /** A cell style's index in `appearances`. */
  indexOf(name: string | undefined): number {
    if (!this.indexes.has(name)) {
      const format = this.formats.get(this.lineOf(name).findLast(({ data }) => data)?.data) ?? "General";
      this.indexes.set(name, this.appearances.push({ ...this.run(name), format }) - 1);
    }
    return this.indexes.get(name) as number;
  }

  /** A style's ancestors, and then itself. */
  private lineOf(name: string | undefined): OdsStyle[] {
    const line: OdsStyle[] = [];
    for (
      let style = this.styles.get(name);
      style && line.length < MAX_ANCESTORS;
      style = this.styles.get(style.parent)
    ) {
      line.unshift(style);
    }
    return line;
  }
}
