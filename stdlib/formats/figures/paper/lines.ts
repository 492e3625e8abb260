import type { TextSection } from "../../../../src/support/findings.js";
import { shownIn } from "../figure.js";
import type { Pages, PaperPassage, Printed } from "./paper.js";

const RULE = /^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$/;
const LIST_MARK = /^\s*(?:[-*+•·▪–]|\d+[.)])\s+/;
/** `North: $1,200`, perhaps with a share in brackets after it. */
const LIST_ITEM =
  /^(.{1,60}?)(?::\s+|\s[-–—=]\s|\t+|\s{2,})([^\t]{1,30}?)(?:\s+\(([^()]{1,12}%)[^()\d]*\))?(?:(?<=%) of [\p{L} ]+)?[.;,]?$/u;
/** Two lines of the same shape are as likely to be a form. */
const LEAST_ITEMS = 3;
const HEADING_LENGTH = 120;

function itemIn(line: string): string[] | undefined {
  const [, label, value = "", share = ""] =
    LIST_ITEM.exec(line.replace(LIST_MARK, "").replaceAll("*", "").trim()) ?? [];
  return label && !label.includes("\t") && shownIn(value, "point") ? [label, value, share] : undefined;
}

/** The runs of lines that each give a name and a figure. */
export function listsIn(lines: readonly TextSection[]): Printed[] {
  const lists: Printed[] = [];
  let [open, heading]: [Printed | undefined, string] = [undefined, ""];
  for (const { where, text } of lines) {
    if (text.trim() === "") continue;
    const item = itemIn(text);
    if (!item) [open, heading] = [undefined, text.slice(-HEADING_LENGTH)];
    else if (open) open.rows.push(item);
    else {
      open = {
        where,
        heading: `${heading} ${/% of [\p{L} ]+/u.exec(text)?.[0] ?? ""}`.trim(),
        rows: [item],
        headerRows: 0,
        isList: true,
      };
      lists.push(open);
    }
  }
  return lists.filter(({ rows }) => rows.length >= LEAST_ITEMS);
}

export function sectionLines({ where, text }: TextSection): TextSection[] {
  return text.split("\n").map((line) => ({ where, text: line }));
}

function cellsIn(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.replaceAll("**", "").trim());
}

/** Markdown or plain text. Code is left out. */
export function textPages(source: string): Pages {
  const lines = source.replace(/```[\s\S]*?(?:```|$)/g, (code) => code.replace(/[^\n]+/g, "")).split(/\r?\n/);
  const [prose, tables]: [PaperPassage[], Printed[]] = [[], []];
  let [title, last] = ["", ""];
  for (let at = 0; at < lines.length; at++) {
    const [text = "", where] = [lines[at], `line ${at + 1}`];
    if (text.includes("|") && RULE.test(lines[at + 1] ?? "")) {
      const [top, rows] = [at, [cellsIn(text)]];
      for (at++; lines[at + 1]?.includes("|"); at++) rows.push(cellsIn(lines[at + 1] as string));
      const heading = title === last ? title : `${title} ${last}`;
      tables.push({ where, heading, rows, headerRows: 1, placeOf: (row) => `line ${top + row + 2}` });
      prose.push({ where, text: "|", heading: title });
    } else if (text.trim()) {
      last = text.slice(-HEADING_LENGTH);
      if (text.startsWith("#")) title = last;
      prose.push({ where, heading: title, text: text.replace(/\]\([^)]*\)/g, "]") });
    }
  }
  return { prose, tables: [...tables, ...listsIn(prose)], charts: [] };
}

/** A web page as Markdown, as far as its tables and paragraphs go. */
export function pageAsText(html: string): string {
  const rowOf = (row: string): string =>
    `| ${row
      .replace(/<\/t[dh]>/gi, " | ")
      .replace(/<[^>]*>|\s+/g, " ")
      .trim()}`;
  return html
    .replace(/<(script|style|svg)\b[\s\S]*?(?:<\/\1>|$)/gi, "")
    .replace(/<table\b[\s\S]*?(?:<\/table>|$)/gi, (table) => {
      const [header, ...rows] = table
        .split(/<\/tr>/i)
        .slice(0, -1)
        .map(rowOf);
      return `\n${[header, "|-|", ...rows].join("\n")}\n\n`;
    })
    .replace(/<\/(p|li|div|h\d)>|<br\b[^>]*>/gi, "\n")
    .replace(/<[^>]*>/g, "")
    .replaceAll("&nbsp;", " ")
    .replaceAll("&amp;", "&");
}
