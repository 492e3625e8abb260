import { BULLETS, LIST_INDENT } from "../../report/theme.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valued } from "../markup.js";
import { LEVELS } from "../styles.js";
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

/** How a list is numbered and placed. */
interface ListLook {
  /** The first item's number. Without one, the items have bullets. */
  start: number | undefined;
  depth: number;
  /** In points: where its text starts, and how far before that its markers do. */
  indent: number;
  hanging: number;
  colour: string | undefined;
}

/** The `w:numPr` of a new list's items. It has every level, for whoever edits it. */
export function newList(word: WordFile, { start, depth, indent, hanging, colour }: ListLook): XmlElement {
  const levels = Array.from({ length: LEVELS }, (_, level) =>
    element("w:lvl", { "w:ilvl": level }, [
      valued("w:start", (level === depth ? start : undefined) ?? 1),
      valued("w:numFmt", start === undefined ? "bullet" : "decimal"),
      valued("w:lvlText", start === undefined ? (BULLETS[level % BULLETS.length] as string) : `%${level + 1}.`),
      valued("w:lvlJc", "left"),
      element(
        "w:pPr",
        {},
        element("w:ind", { "w:left": twips(indent + (level - depth) * LIST_INDENT), "w:hanging": twips(hanging) }),
      ),
      !!colour && element("w:rPr", {}, valued("w:color", hex(colour))),
    ]),
  );
  return element("w:numPr", {}, [valued("w:ilvl", depth), valued("w:numId", addList(word, levels))]);
}
