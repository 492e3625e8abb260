import { XmlError, XmlScanner } from "./scanner.js";

export interface XmlElement {
  /** Without its prefix. */
  name: string;
  /** With its colon, or empty. */
  prefix: string;
  /** By name without the prefix. A prefixed one is also under `:name`, which tells `r:id` from `id`. */
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** Its own text, without its children's. */
  text: string;
  /** Offsets in the source, for `applyEdits`: the whole element, and what lies between its tags. */
  start: number;
  end: number;
  innerStart: number;
  innerEnd: number;
}

export { applyEdits, type Edit as XmlEdit } from "../../../src/support/edits.js";

/** Far above real documents, and low enough for code that recurses over a tree. */
const MAX_DEPTH = 500;

/** The root element. Throws `XmlError` if the tags don't match. */
export function parseXml(source: string): XmlElement {
  const open: XmlElement[] = [];
  for (const tag = new XmlScanner(source); tag.next(); ) {
    const parent = open.at(-1);
    if (parent) parent.text += tag.textBefore();
    const { name, start, end } = tag;
    if (tag.closing) {
      if (parent?.name !== name) throw new XmlError(`the XML has </${name}> inside <${parent?.name ?? "nothing"}>`);
      parent.innerEnd = start;
      parent.end = end;
      open.pop();
      if (open.length === 0) return parent;
      continue;
    }
    const { prefix } = tag;
    const attributes = tag.attributes();
    const element = { name, prefix, attributes, children: [], text: "", start, end, innerStart: end, innerEnd: end };
    parent?.children.push(element);
    if (tag.empty && !parent) return element;
    if (!tag.empty && open.push(element) > MAX_DEPTH) throw new XmlError(`the XML is nested over ${MAX_DEPTH} deep`);
  }
  throw new XmlError("the XML ends early");
}

/** The first element down a path of names: `child(slide, "cSld", "spTree")`. */
export function child(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((parent, name) => parent?.children.find((each) => each.name === name), element);
}

export function children(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.filter((each) => each.name === name) ?? [];
}

/** Every element of that name below this one, in document order. */
export function descendants(element: XmlElement | undefined, name: string, found: XmlElement[] = []): XmlElement[] {
  for (const each of element?.children ?? []) {
    if (each.name === name) found.push(each);
    descendants(each, name, found);
  }
  return found;
}
