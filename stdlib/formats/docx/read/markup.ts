import { child, type XmlElement } from "../../xml/tree.js";

/** Properties, tracked deletions and the small print over a ruby's base. */
const UNREAD = new Set(["pPr", "rPr", "sdtPr", "del", "moveFrom", "rt"]);
const CHARACTERS: Readonly<Record<string, string>> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };

/** The `w:val` of the element down a path. */
export function valueAt(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}

/** Whether an element is part of the text as Word shows it, with every tracked change accepted. */
export function isRead(element: XmlElement): boolean {
  if (element.name === "tr") return !child(element, "trPr", "del");
  const hidden = element.name === "r" && child(element, "rPr", "vanish");
  return !UNREAD.has(element.name) && !(hidden && !/^(0|false|off)$/.test(hidden.attributes.val ?? ""));
}

/** The characters that an element of a run stands for, if it stands for any. */
export function charactersOf({ name, text }: XmlElement): string | undefined {
  if (name === "t") return text;
  return Object.hasOwn(CHARACTERS, name) ? CHARACTERS[name] : undefined;
}
