// Word's markup, as all of this folder sees it. A run (`w:r`) is a stretch of a paragraph in one format.
import { element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";

const CHARACTERS: ReadonlyMap<string, string> = new Map([
  ["w:tab", "\t"],
  ["w:ptab", "\t"],
  ["w:br", "\n"],
  ["w:cr", "\n"],
  ["w:noBreakHyphen", "-"],
]);
/** Properties, tracked deletions and the small print over a ruby's base. */
const UNSHOWN = new Set(["w:pPr", "w:rPr", "w:sdtPr", "w:sdtEndPr", "w:del", "w:moveFrom", "w:rt"]);
/** They hold paragraphs, rows or cells without being a place of their own. */
const WRAPPERS = ["w:sdt", "w:sdtContent", "w:customXml"];
const POINT = /^w:(?:bookmark(?:Start|End)|perm(?:Start|End)|\w+Range(?:Start|End)|proofErr|lastRenderedPageBreak)$/;

/** The `w:val` of the element down a path. */
export function valAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return parent?.child(...path)?.attributes["w:val"];
}

/** An element that only has a `w:val`, as most properties do. */
export function valued(name: string, value: string | number): XmlElement {
  return element(name, { "w:val": value });
}

/** Whether a property such as `w:b` is there and not switched off. */
export function isOn(property: XmlElement | undefined): boolean {
  const value = property?.attributes["w:val"] ?? property?.attributes["w14:val"] ?? "";
  return !!property && !/^(0|false|off)$/.test(value);
}

/** Whether it only marks a place, as the ends of a bookmark do. */
export function isPoint({ name }: XmlElement): boolean {
  return POINT.test(name);
}

/** What it holds, without its properties. */
export function contentIn(parent: XmlElement): XmlElement[] {
  return parent.children.filter(({ name }) => !name.endsWith("Pr"));
}

/** An element, its parent, and so on up to the root. */
export function ancestry(each: XmlElement | undefined): XmlElement[] {
  return each ? [each, ...ancestry(each.parent)] : [];
}

export function isEmpty(parent: XmlElement): boolean {
  return contentIn(parent).every(isPoint);
}

export function prepend(parent: XmlElement, children: readonly XmlElement[]): void {
  const [first] = contentIn(parent);
  if (first) first.before(...children);
  else parent.append(...children);
}

/** Its children. Of content that is saved in two ways, that is only the newer. */
export function primaryChildren(parent: XmlElement): readonly XmlElement[] {
  return parent.name === "mc:AlternateContent" ? parent.children.slice(0, 1) : parent.children;
}

/** Its children that Word shows when every tracked change is accepted. */
export function shownChildren(parent: XmlElement): XmlElement[] {
  return primaryChildren(parent).filter(
    (each) =>
      !UNSHOWN.has(each.name) &&
      !(each.name === "w:tr" && each.child("w:trPr", "w:del")) &&
      !(each.name === "w:tc" && each.child("w:tcPr", "w:cellDel")),
  );
}

/** The outermost shown elements of these names below it. */
export function within(parent: XmlElement, ...names: string[]): XmlElement[] {
  return shownChildren(parent).flatMap((each) => (names.includes(each.name) ? each : within(each, ...names)));
}

/** All the shown elements of a name below it, those inside each other too. */
export function everyShown(parent: XmlElement, name: string, found: XmlElement[] = []): XmlElement[] {
  for (const each of shownChildren(parent)) {
    if (each.name === name) found.push(each);
    everyShown(each, name, found);
  }
  return found;
}

export function textBoxesIn(parent: XmlElement): XmlElement[] {
  return primaryChildren(parent).flatMap((each) => (each.name === "w:txbxContent" ? each : textBoxesIn(each)));
}

/** The body, cell, note, header or text box that a block is in. */
export function containerOf(block: XmlElement): XmlElement {
  const parent = block.parent as XmlElement;
  return WRAPPERS.includes(parent.name) && parent.parent ? containerOf(parent) : parent;
}

/** A container's paragraphs and tables, through content controls. */
export function blocksIn(container: XmlElement): XmlElement[] {
  return container.children.flatMap((each) => {
    if (WRAPPERS.includes(each.name)) return blocksIn(each);
    return ["w:p", "w:tbl", "w:altChunk"].includes(each.name) ? each : [];
  });
}

/** The paragraph or table after a block, or with a step of -1 before it, in the same container. */
export function blockBeside(block: XmlElement, step: 1 | -1): XmlElement | undefined {
  const { parent } = block;
  const siblings = parent?.children ?? [];
  for (let at = siblings.indexOf(block) + step; siblings[at]; at += step) {
    const sibling = siblings[at] as XmlElement;
    if (["w:p", "w:tbl", "w:altChunk"].includes(sibling.name)) return sibling;
    const inner = WRAPPERS.includes(sibling.name) ? blocksIn(sibling).at(step === 1 ? 0 : -1) : undefined;
    if (inner) return inner;
  }
  return parent && WRAPPERS.includes(parent.name) ? blockBeside(parent, step) : undefined;
}

/** Whether the mark that ends a paragraph is a tracked deletion, so that it runs on into the next. */
export function runsOn(paragraph: XmlElement): boolean {
  return !!paragraph.child("w:pPr", "w:rPr")?.children.some(({ name }) => name === "w:del" || name === "w:moveFrom");
}

/** The characters that an element of a run stands for, if it stands for any. */
export function charactersOf({ name, text }: XmlElement): string | undefined {
  return name === "w:t" || name === "w:delText" ? text : CHARACTERS.get(name);
}

/** The shown characters below an element, with a line for each paragraph. */
export function plainText(parent: XmlElement): string {
  const texts = shownChildren(parent).map(
    (each, at, all) =>
      (each.name === "w:p" && all[at - 1]?.name === "w:p" ? "\n" : "") + (charactersOf(each) ?? plainText(each)),
  );
  return texts.join("");
}

/** Equal for elements that say the same, whatever their ids and the order of their attributes. */
export function signatureOf(each: XmlElement | undefined): string {
  if (!each || (each.name.endsWith("Pr") && each.children.length === 0)) return "";
  const attributes = Object.entries(each.attributes).filter(
    ([name]) => !/^(w:id|w:rsid.*|w14:\w+Id|xml:space)$/.test(name),
  );
  const inner = each.children.length > 0 ? each.children.map(signatureOf).join("") : each.text;
  return `<${each.name} ${attributes.sort().join(" ")}>${inner}</>`;
}
