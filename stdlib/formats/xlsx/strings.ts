import type { OfficePackage } from "../opc/office-package.js";
import { escapeXml, XML_FORBIDDEN } from "../xml/escape.js";
import { XmlScanner } from "../xml/scanner.js";

/** A shared string with no runs and nothing to decode, as most are. */
const PLAIN_STRING = /<si><t>[^<&_\r]*<\/t><\/si>/y;

/** Workbooks spell what XML can't hold as `_x000B_`. */
export function decodeString(text: string): string {
  if (!text.includes("_x")) return text;
  const decoded = text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded.replaceAll("\r\n", "\n");
}

export function encodeString(text: string): string {
  const spell = (character: string): string => `_x${character.charCodeAt(0).toString(16).padStart(4, "0")}_`;
  return escapeXml(text.replace(/_(?=x[\da-fA-F]{4})/g, "_x005F_").replace(XML_FORBIDDEN, spell));
}

/** From `<si>` or `<is>`: the plain text of its runs, without phonetic hints. */
export function readString(tag: XmlScanner, element: string): string {
  let text = "";
  if (tag.empty) return text;
  while (tag.next() && !tag.closes(element)) {
    if (tag.opens("t")) text += tag.readText();
    else if (tag.opens("rPh")) tag.readText();
  }
  return decodeString(text);
}

export function readSharedStrings(file: OfficePackage, part: string): string[] {
  const strings: string[] = [];
  for (const [xml] of file.pieces(part, "</si>")) {
    for (const tag = new XmlScanner(xml); ; ) {
      for (PLAIN_STRING.lastIndex = tag.end; PLAIN_STRING.test(xml); tag.end = PLAIN_STRING.lastIndex) {
        strings.push(xml.slice(tag.end + "<si><t>".length, PLAIN_STRING.lastIndex - "</t></si>".length));
      }
      if (!tag.next()) break;
      if (tag.opens("si")) strings.push(readString(tag, "si"));
    }
  }
  return strings;
}
