// Raised and struck text in a workbook that is HTML or XML. SheetJS drops the tags that say so, and would read
// 10<sup>6</sup> as 106. So such text is flagged before SheetJS sees it, and the flags are taken out of its cells.
import type { CellObject, WorkSheet } from "@e965/xlsx";
import { marksOfElement } from "../text/html-marks.js";
import { keyOf } from "./address.js";
import type { RunStyle } from "./workbook.js";
import type { SheetFonts } from "./xls-fonts.js";

const MARKS = ["raised", "lowered", "struck"] as const;
/** A flag is one of Unicode's noncharacters: this one, plus a bit for each mark that holds from there on. */
const PLAIN = 0xfdd0;
const FLAG = /[\ufdd0-\ufdd7]/g;
export const TAG_AND_TEXT = /<(\/?)(?:\w+:)?(\w+)([^<>]*)>([^<]*)/g;

/** Only rules for a single class, which is what exports use. */
function classRules(text: string): Map<string, string> {
  const head = text.slice(0, Math.max(text.search(/<table\b/i), 0));
  return new Map(Array.from(head.matchAll(/\.([\w-]+)\s*\{([^{}]*)\}/g), ([, name = "", css = ""]) => [name, css]));
}

export function withFlags(text: string): string {
  const rules = classRules(text);
  /** For each mark that holds, the element that began it, and how many of that name are open. */
  const open: Array<{ name: string; depth: number } | undefined> = [];
  return text.replace(TAG_AND_TEXT, (whole, closes: string, tag: string, attributes: string, words: string) => {
    const name = tag.toLowerCase();
    const classes = /\bclass\s*=\s*(?:["']([^"']*)|(\S+))/i.exec(attributes)?.slice(1).join("").split(/\s+/) ?? [];
    const marks = marksOfElement(name, [attributes, ...classes.map((each) => rules.get(each))].join(";"));
    const step = closes ? -1 : Number(!/^(?:br|img|col|hr|input)$/.test(name) && !attributes.endsWith("/"));
    let bits = 0;
    for (const [at, mark] of MARKS.entries()) {
      const held = open[at] ?? (step === 1 && marks[mark] ? { name, depth: 0 } : undefined);
      if (held?.name === name) held.depth += step;
      // A tag that is never closed ends with its cell.
      const isOver = closes && /^t[dh]$/.test(name) && !/^t(?:r|body|head|foot|able)$/.test(held?.name ?? "");
      open[at] = held?.depth && !isOver ? held : undefined;
      if (open[at]) bits |= 1 << at;
    }
    if (bits === 0 || words.replaceAll("&nbsp;", "").trim() === "") return whole;
    const flagged = String.fromCharCode(PLAIN + bits) + words.trim() + String.fromCharCode(PLAIN);
    return whole.slice(0, -words.length) + words.replace(words.trim(), () => flagged);
  });
}

/** The styles of an XML workbook, by id. */
export function xmlStyles(text: string): Map<string, RunStyle> {
  const styles = new Map<string, RunStyle>();
  for (const style of text.split(/<\/(?:\w+:)?Styles>/, 1)[0]?.split(/<(?:\w+:)?Style\s/) ?? []) {
    const said = (name: string): string | undefined => style.match(`\\b${name}=["']([^"']*)`)?.[1];
    const [struck, align] = [said("StrikeThrough"), said("VerticalAlign")];
    styles.set(said("ID") ?? "", {
      ...styles.get(said("Parent") ?? "Default"),
      ...(struck && { struck: struck === "1" }),
      ...(align && { raised: align === "Superscript", lowered: align === "Subscript" }),
    });
  }
  return styles;
}

function fontOfFlag(flag: string): RunStyle {
  return Object.fromEntries(MARKS.map((mark, at) => [mark, Boolean((flag.charCodeAt(0) - PLAIN) & (1 << at))]));
}

/** Takes the flags out of a sheet's cells, and gives the fonts that they and the cells' styles stand for. */
export function takeFlags(source: WorkSheet | undefined, styles: ReadonlyMap<string, RunStyle>): SheetFonts {
  const fonts: SheetFonts = { cells: new Map(), runs: new Map() };
  (source?.["!data"] as Array<Array<CellObject & { ixfe?: string }>> | undefined)?.forEach((cells, row) => {
    cells?.forEach((cell, column) => {
      const style = styles.get(cell?.ixfe ?? "Default");
      if (style) fonts.cells.set(keyOf({ row, column }), style);
      for (const comment of cell?.c ?? []) comment.t = comment.t.replace(FLAG, "");
      if (typeof cell?.v !== "string" || cell.v.search(FLAG) === -1) return;
      const runs = Array.from(cell.v.matchAll(FLAG), ({ 0: flag, index }, before): [number, RunStyle] => [
        index - before,
        fontOfFlag(flag),
      ]);
      fonts.runs.set(keyOf({ row, column }), [[0, {}], ...runs]);
      cell.v = cell.v.replace(FLAG, "");
    });
  });
  return fonts;
}
