import { COLOURS, LIST_INDENT } from "../../report/theme.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valued } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { hex, twips } from "./text.js";

function freeId(numbering: XmlElement, name: string, key: string): number {
  return numbering.all(name).reduce((most, { attributes }) => Math.max(most, Number(attributes[key]) || 0), 0) + 1;
}

/** Adds a list with a definition of its own, so that it counts by itself. Gives its id. */
export function addList(word: WordFile, levels: XmlElement[], overrides: XmlElement[] = []): number {
  const numbering = word.ensurePart("numbering");
  const [definition, id] = [
    freeId(numbering, "w:abstractNum", "w:abstractNumId"),
    freeId(numbering, "w:num", "w:numId"),
  ];
  numbering.add(element("w:abstractNum", { "w:abstractNumId": definition }, levels));
  numbering.add(element("w:num", { "w:numId": id }, [valued("w:abstractNumId", definition), overrides]));
  return id;
}

/** The `w:numPr` of a new list's items. */
export function newList(word: WordFile, numbered: boolean, coloured: boolean): XmlElement {
  const indent = twips(LIST_INDENT + (numbered ? 4 : -4));
  const level = xml`<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="${numbered ? "decimal" : "bullet"}"/>
    <w:lvlText w:val="${numbered ? "%1." : "•"}"/><w:lvlJc w:val="left"/>
    <w:pPr><w:ind w:left="${indent}" w:hanging="${indent}"/></w:pPr>
    ${coloured && element("w:rPr", {}, valued("w:color", hex(COLOURS.accent)))}</w:lvl>`;
  return element("w:numPr", {}, [valued("w:ilvl", 0), valued("w:numId", addList(word, [level]))]);
}
