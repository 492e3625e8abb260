import type { Part } from "../opc/package.js";
import { markedRuns } from "../workbook/seen.js";
import type { RunStyle } from "../workbook/workbook.js";
import { XML_FORBIDDEN } from "../xml/escape.js";
import { XmlScanner } from "../xml/scanner.js";
import { isTrue } from "../xml/values.js";

/** A shared string with no runs and nothing to decode, as most are. */
const PLAIN_STRING = /<si><t>[^<&_\r]*<\/t><\/si>/y;

/** Workbooks spell what XML can't hold as `_x000B_`. */
export function decodeString(text: string): string {
  if (!text.includes("_x")) return text;
  const decoded = text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded.replaceAll("\r\n", "\n");
}

/** The reverse of `decodeString`. It is not yet escaped for XML. */
export function spellString(text: string): string {
  const spell = (character: string): string => `_x${character.charCodeAt(0).toString(16).padStart(4, "0")}_`;
  return text.replace(/_(?=x[\da-fA-F]{4})/g, "_x005F_").replace(XML_FORBIDDEN, spell);
}

/** A cell's text. `marked` is how a reader gives it, where raised, struck or symbol runs make that differ. */
export interface CellText {
  text: string;
  marked?: string;
}

/** The texts that cells refer to by number. */
export interface SharedStrings {
  texts: string[];
  marked: Map<number, string>;
}

/** From `<si>` or `<is>`: the text of its runs, without phonetic hints. */
export function readString(tag: XmlScanner, element: string): CellText {
  const pieces: Array<RunStyle & { text: string }> = [];
  let text = "";
  let run: RunStyle = {};
  for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes(element); ) {
    if (tag.opens("t")) {
      const own = decodeString(tag.readText());
      text += own;
      pieces.push({ ...run, text: own });
    } else if (tag.opens("rPh")) tag.readText();
    else if (tag.opens("r")) run = {};
    else if (tag.opens("strike")) run.struck = isTrue(tag.attribute("val") ?? "1");
    else if (tag.opens("rFont")) run.font = tag.attribute("val");
    else if (tag.opens("vertAlign")) {
      run.raised = tag.attribute("val") === "superscript";
      run.lowered = tag.attribute("val") === "subscript";
    }
  }
  const marked = markedRuns(pieces);
  return marked === text ? { text } : { text, marked };
}

export function readSharedStrings(part: Part | undefined): SharedStrings {
  const { texts, marked }: SharedStrings = { texts: [], marked: new Map() };
  part?.reading(() => {
    for (const [xml] of part.pieces("</si>")) {
      for (const tag = new XmlScanner(xml); ; ) {
        for (PLAIN_STRING.lastIndex = tag.end; PLAIN_STRING.test(xml); tag.end = PLAIN_STRING.lastIndex) {
          texts.push(xml.slice(tag.end + "<si><t>".length, PLAIN_STRING.lastIndex - "</t></si>".length));
        }
        if (!tag.next()) break;
        if (!tag.opens("si")) continue;
        const found = readString(tag, "si");
        if (found.marked !== undefined) marked.set(texts.length, found.marked);
        texts.push(found.text);
      }
    }
  });
  return { texts, marked };
}
