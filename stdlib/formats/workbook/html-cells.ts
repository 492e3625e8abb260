// SheetJS knows only seven of HTML's entities, and drops the spaces beside a tag: `<b>Acme</b> Ltd` is "AcmeLtd".
import { textOfHtml } from "../text/html.js";
import { escapeXml } from "../xml/escape.js";
import { TAG_AND_TEXT } from "./markup-fonts.js";

const SPACE = "&nbsp;";

function withSpacesKept(html: string): string {
  let last: "nothing" | "word" | "space" = "nothing";
  return html.replace(TAG_AND_TEXT, (whole, _closes, tag: string, _attributes, words: string) => {
    if (/^(?:t[dhr]|br|table)$/i.test(tag)) last = "nothing";
    if (last === "word" && (/^\s/.test(words) || /^(?:p|div|li)$/i.test(tag))) last = "space";
    if (words.trim() === "") return whole;
    const gap = last === "space" ? SPACE : "";
    last = words.trimEnd() === words ? "word" : "space";
    return whole.slice(0, -words.length) + gap + words.trim();
  });
}

/** A page's tables, spelled so that SheetJS reads each cell's text as a browser shows it. */
export function tablesOfPage(html: string): string {
  const spelled = new Map<string, string>();
  return withSpacesKept(html.slice(html.search(/<table\b/i))).replace(/&#?\w+;/g, (entity) => {
    if (!spelled.has(entity)) spelled.set(entity, escapeXml(textOfHtml(entity)) || SPACE);
    return spelled.get(entity) as string;
  });
}
