// A key is a string that is the same for content that says the same, in whichever file.
import { createHash } from "node:crypto";
import type { Part } from "../../opc/package.js";
import { equationText } from "../../text/equations.js";
import type { XmlElement } from "../../xml/element.js";
import { charactersOf, isPoint, primaryChildren, textBoxesIn, valAt } from "../markup.js";
import type { WordFile } from "../word-file.js";

/** One of the two files, at one of its parts. */
export interface ComparedFile {
  word: WordFile;
  part: Part;
}

const DRAWN = /^w:(?:drawing|pict|object)$/;
/** They say nothing that a reader of the text sees. */
const SILENT = /^w:(?:commentReference|softHyphen)$|Pr$/;

export function isSilent(each: XmlElement): boolean {
  return (
    isPoint(each) ||
    SILENT.test(each.name) ||
    (each.name === "w:r" && each.children.every(isSilent)) ||
    (each.name === "w:t" && !each.text)
  );
}

/** What its relationships lead to: a link's address, or a digest of a picture or chart. */
function targetsOf({ attributes }: XmlElement, { part }: ComparedFile): string {
  const links = Object.keys(attributes).flatMap(
    (name) => (name.startsWith("r:") && part.relationship(attributes[name])) || [],
  );
  return links
    .map((link) => (link.part ? createHash("sha1").update(link.part.bytes()).digest("base64") : link.target))
    .join();
}

/** A note, link, control or text box has an inside, which is compared by itself. With `deep`, that is in the key too. */
export function contentKey(each: XmlElement, side: ComparedFile, deep: boolean): string {
  const { name, attributes } = each;
  const inside = (parents: readonly XmlElement[]): string =>
    parents.map((child) => contentKey(child, side, deep)).join("");
  const tag = (about: string, parents: readonly XmlElement[] = []): string =>
    `\0${name} ${about}\0${deep ? inside(parents) : ""}\0`;
  if (isSilent(each)) return "";
  if (name === "w:br" && attributes["w:type"])
    return attributes["w:type"] === "textWrapping" ? "\n" : tag(attributes["w:type"]);
  if (name === "w:noBreakHyphen") return tag("");
  const text = name === "w:instrText" ? each.text.replace(/\s/g, "") : charactersOf(each);
  if (text !== undefined) return text;
  if (DRAWN.test(name)) {
    const [boxes, all] = [textBoxesIn(each), each.descendants()];
    const { cx, cy } = all.find((inner) => inner.name === "wp:extent")?.attributes ?? {};
    const targets = all.filter((inner) => inner.name !== "w:hyperlink").map((inner) => targetsOf(inner, side));
    const art = all.map((inner) => inner.attributes.string ?? "").join("");
    return tag(boxes.length > 0 ? `${boxes.length} boxes` : `${cx} ${cy} ${targets.join("")} ${art}`, boxes);
  }
  if (name.startsWith("m:")) return tag(equationText(each));
  if (name.endsWith("noteReference"))
    return tag(
      "",
      side.word.noteOf(each)?.children.filter((block) => !block.descendants(name).length),
    );
  if (name === "w:hyperlink" || name === "w:altChunk")
    return tag(`${targetsOf(each, side)}#${attributes["w:anchor"]}`, each.children);
  if (name === "w:sdt") return tag(`${valAt(each, "w:sdtPr", "w:tag")}`, each.children);
  if (name === "w:fldChar") {
    const answers = each.descendants("w:checked", "w:result").map((answer) => valAt(answer) ?? "1");
    return tag(`${attributes["w:fldCharType"]} ${answers}`);
  }
  if (name === "w:sym" || name === "w:fldSimple")
    return `${tag(Object.values(attributes).sort().join())}${inside(each.children)}`;
  if (/^w:(?:p|tc|tr|tbl|smartTag|customXml|dir|bdo)$/.test(name))
    return tag(each.child("w:pPr", "w:sectPr") ? "section" : "", each.children);
  return each.children.length > 0 ? inside(primaryChildren(each)) : tag("");
}
