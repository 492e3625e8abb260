import { escapeXml } from "../xml/escape.js";
import { applyEdits, child, parseXml, type XmlEdit, type XmlElement } from "../xml/tree.js";

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const MAIN_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

export function isOn(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}

/** Markup whose first tag has these attributes set, or removed if null. */
export function withAttributes(markup: string, changes: Readonly<Record<string, string | number | null>>): string {
  return markup.replace(/^(<[^\s/>]+)((?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)/, (_, open: string, old: string) => {
    const kept = old.replace(/\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (whole, name) =>
      name in changes ? "" : whole,
    );
    const set = Object.entries(changes).filter(([, value]) => value !== null);
    return open + kept + set.map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`).join("");
  });
}

/** An edit that sets attributes on an element's opening tag. */
export function setAttributes(
  source: string,
  { start, innerStart }: Pick<XmlElement, "start" | "innerStart">,
  changes: Readonly<Record<string, string | number | null>>,
): XmlEdit {
  return { start, end: innerStart, text: withAttributes(source.slice(start, innerStart), changes) };
}

export function insertAt(at: number, text: string): XmlEdit {
  return { start: at, end: at, text };
}

/** Our markup, for a part whose elements have a prefix. */
export function withPrefix(prefix: string, markup: string): string {
  return prefix ? markup.replace(/<\/?/g, (open) => open + prefix) : markup;
}

/** A small part with markup added at the end of the element down a path from its root. */
export function appendTo(source: string, path: readonly string[], markup: string): string {
  const { innerEnd, prefix } = child(parseXml(source), ...path) as XmlElement;
  return applyEdits(source, [insertAt(innerEnd, withPrefix(prefix, markup))]);
}
