import { XmlElement } from "./element.js";
import { namespaceKey, namespaceUri, splitName } from "./namespaces.js";
import { XmlError, XmlScanner } from "./scanner.js";

/** Far above real documents, and low enough for code that recurses over a tree. */
export const MAX_XML_DEPTH = 500;

/** The namespaces in force inside an element. */
export class NamespaceScope {
  /** By the file's prefix. */
  readonly uris: ReadonlyMap<string, string>;
  private readonly names = new Map<string, string>();

  constructor(uris: ReadonlyMap<string, string> = new Map()) {
    this.uris = uris;
  }

  with(declared: Readonly<Record<string, string>> | undefined): NamespaceScope {
    return declared ? new NamespaceScope(new Map([...this.uris, ...Object.entries(declared)])) : this;
  }

  /** Whether `nameOf` has been asked for this name. */
  knows(written: string): boolean {
    return this.names.has(written);
  }

  /** Our name for an element's. A prefix that nothing declares is taken to be ours. */
  nameOf(written: string): string {
    let name = this.names.get(written);
    if (name === undefined) {
      const [prefix, local] = splitName(written);
      const uri = this.uris.get(prefix);
      const key = uri === undefined ? prefix : namespaceKey(uri);
      name = key ? `${key}:${local}` : local;
      this.names.set(written, name);
    }
    return name;
  }

  /** An attribute with no prefix has no namespace. */
  attributeNameOf(written: string): string {
    return written.includes(":") ? this.nameOf(written) : written;
  }
}

/** The namespaces that a tag's attributes declare, by prefix. */
export function declarationsIn(attributes: ReadonlyArray<[string, string]>): Record<string, string> | undefined {
  let declared: Record<string, string> | undefined;
  for (const [name, uri] of attributes) if (isDeclaration(name)) declared = { ...declared, [name.slice(6)]: uri };
  return declared;
}

export function isDeclaration(attribute: string): boolean {
  return attribute === "xmlns" || attribute.startsWith("xmlns:");
}

/** The prefixes that an attribute's value names. */
export function prefixesIn(element: string, attribute: string, value: string): string[] {
  if (attribute === "xsi:type") return value.split(":").slice(0, -1);
  const isList = attribute === "mc:Ignorable" || (attribute === "Requires" && element === "mc:Choice");
  return isList ? (value.match(/\S+/g) ?? []) : [];
}

function opened(tag: XmlScanner, outer: NamespaceScope): [XmlElement, NamespaceScope] {
  const written = tag.writtenAttributes();
  let declared = declarationsIn(written);
  const scope = outer.with(declared);
  const name = scope.nameOf(tag.writtenName);
  const values: Record<string, string> = {};
  for (const [each, value] of written) {
    if (isDeclaration(each)) continue;
    const attribute = scope.attributeNameOf(each);
    values[attribute] = value;
    // Kept with the element, so that the value still means the same in another part.
    for (const prefix of prefixesIn(name, attribute, value)) {
      const uri = scope.uris.get(prefix) ?? namespaceUri(prefix);
      if (uri) declared = { ...declared, [prefix]: uri };
    }
  }
  return [Object.assign(new XmlElement(name, values), { declared }), scope];
}

/** The root element, without comments or processing instructions. Throws `XmlError` if the tags don't match. */
export function parseXml(source: string): XmlElement {
  const open: Array<[element: XmlElement, scope: NamespaceScope, written: string]> = [];
  for (const tag = new XmlScanner(source); tag.next(); ) {
    const [parent, outer = new NamespaceScope(), parentName] = open.at(-1) ?? [];
    const sibling = parent?.children.at(-1);
    if (sibling) sibling.tail = tag.textBefore();
    else if (parent) parent.text = tag.textBefore();
    const written = tag.writtenName;
    if (tag.closing) {
      if (!parent || parentName !== written) {
        throw new XmlError(`the XML has </${written}> inside <${parentName ?? "nothing"}>`);
      }
      parent.changed = false;
      open.pop();
      if (open.length === 0) return parent;
      continue;
    }
    const [element, scope] = opened(tag, outer);
    parent?.append(element);
    if (tag.empty && !parent) return element;
    if (!tag.empty && open.push([element, scope, written]) > MAX_XML_DEPTH) {
      throw new XmlError(`the XML is nested over ${MAX_XML_DEPTH} deep`);
    }
  }
  throw new XmlError("the XML ends early");
}
