import { type Attributes, XmlElement } from "./element.js";
import { escapeAttribute } from "./escape.js";
import { parseXml } from "./parse.js";

/** Children, nested as deep as is convenient. What is false or absent is left out. */
export type Children = XmlElement | false | undefined | readonly Children[];

function flattened(children: Children): XmlElement[] {
  if (children instanceof XmlElement) return [children];
  return children ? children.flatMap(flattened) : [];
}

/**
 * A new element, holding text or children. The children go in the schema's order.
 *
 * @example element("w:pPr", {}, [centred && element("w:jc", { "w:val": "center" }), style])
 */
export function element(name: string, attributes: Attributes = {}, content?: string | Children): XmlElement {
  const made = new XmlElement(name).set(attributes);
  if (typeof content === "string") made.text = content;
  else for (const child of flattened(content)) made.add(child);
  return made;
}

const SLOT = "slot";

/**
 * A new element from markup in our prefixes, which need no declaring. A string or number put into it is always text,
 * in an attribute or between tags, and never markup. Elements are moved in as they are.
 *
 * @example xml`<a:p><a:r><a:rPr sz="${size}"/><a:t>${text}</a:t></a:r>${moreRuns}</a:p>`
 */
export function xml(markup: TemplateStringsArray, ...values: Array<string | number | Children>): XmlElement {
  const slots: XmlElement[][] = [];
  const filled = values.map((value, index) => {
    const isText = typeof value === "string" || typeof value === "number";
    if (!isText) slots.push(flattened(value));
    return (isText ? escapeAttribute(`${value}`) : `<${SLOT}/>`) + markup[index + 1];
  });
  // Line breaks in the markup only lay it out. Those in the values are references by now.
  const root = parseXml((markup[0] + filled.join("")).replace(/>\s*\n\s*</g, "><"));
  const places = root.descendants(SLOT);
  const contents = new Map(places.map((slot, index) => [slot, slots[index] as XmlElement[]]));
  for (const parent of new Set(places.map((slot) => slot.parent as XmlElement))) {
    parent.setChildren(parent.children.flatMap((child) => contents.get(child) ?? child));
  }
  return root;
}
