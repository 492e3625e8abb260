import type { XmlElement } from "./element.js";
import { escapeAttribute, escapeXml } from "./escape.js";
import { isStrict, namespaceKey, namespaceUri, splitName, strictUri } from "./namespaces.js";

/** The URI of each prefix in force. */
type Prefixes = ReadonlyMap<string, string>;

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
/** Office writes these as the default namespace of their parts, and some readers know no other spelling. */
const UNPREFIXED = new Set(["x", "rels", "types", "ep", "op", "xtc"]);
/** Later additions to the formats. A root must tell older programs to pass over them. */
const IGNORABLE = /^(w1[4-6][a-z]*|wp14|x14ac|xr)$/;

/** Until it is joined, a piece is a tree of small strings, many times the size of its text. */
const PIECES_HELD = 2048;

function prefixFor(key: string, prefixes: Prefixes, isAttribute: boolean): string | undefined {
  if (key === "xml" || namespaceUri(key) === undefined) return key;
  if (key === "") return isAttribute || !prefixes.get("") ? "" : undefined;
  if (!isAttribute && namespaceKey(prefixes.get("") ?? "") === key) return "";
  for (const [prefix, uri] of prefixes) if (prefix && namespaceKey(uri) === key) return prefix;
  return undefined;
}

/** Spells names in one scope of prefixes. */
class Spelling {
  readonly prefixes: Prefixes;
  private readonly known = new Map<string, string>();

  constructor(prefixes: Prefixes) {
    this.prefixes = prefixes;
  }

  /** Undefined if its namespace has no prefix here. */
  of(name: string, isAttribute: boolean): string | undefined {
    if (isAttribute && !name.includes(":")) return name;
    const id = isAttribute ? `@${name}` : name;
    if (this.known.has(id)) return this.known.get(id);
    const [key, local] = splitName(name);
    const prefix = prefixFor(key, this.prefixes, isAttribute);
    if (prefix === undefined) return undefined;
    this.known.set(id, prefix ? `${prefix}:${local}` : local);
    return this.known.get(id);
  }
}

class Writer {
  private readonly finished: string[] = [];
  private pieces: string[] = [];
  /** The namespaces that an element below the root had to declare for itself. */
  readonly lacking = new Set<string>();
  private readonly strict: boolean;

  constructor(root: XmlElement) {
    this.strict = Object.values(root.declared ?? {}).some(isStrict);
  }

  write(element: XmlElement, outer: Spelling): void {
    let spelling = outer;
    let declarations = "";
    const declare = (prefix: string, uri: string): void => {
      if ((spelling.prefixes.get(prefix) ?? "") === uri) return;
      declarations += ` xmlns${prefix && ":"}${prefix}="${escapeAttribute(uri)}"`;
      spelling = new Spelling(new Map(spelling.prefixes).set(prefix, uri));
    };
    const spell = (name: string, isAttribute: boolean): string => {
      const spelt = spelling.of(name, isAttribute);
      if (spelt !== undefined) return spelt;
      const [key] = splitName(name);
      const isDefault = key === "" || (!isAttribute && UNPREFIXED.has(key) && !spelling.prefixes.has(""));
      this.lacking.add(key);
      declare(isDefault ? "" : freePrefix(key, spelling.prefixes), namespaceUri(key, this.strict) as string);
      return spelling.of(name, isAttribute) as string;
    };
    for (const [prefix, uri] of Object.entries(element.declared ?? {})) declare(prefix, uri);
    const name = spell(element.name, false);
    let attributes = "";
    for (const [each, value = ""] of Object.entries(element.attributes)) {
      const isNamespace = this.strict && element.name === "a:graphicData" && each === "uri";
      attributes += ` ${spell(each, true)}="${escapeAttribute(isNamespace ? strictUri(value) : value)}"`;
    }
    const isEmpty = element.children.length === 0 && element.text === "";
    this.pieces.push(`<${name}${declarations}${attributes}${isEmpty ? "/>" : `>${escapeText(element.text)}`}`);
    for (const child of element.children) {
      this.write(child, spelling);
      if (child.tail) this.pieces.push(escapeText(child.tail));
    }
    if (!isEmpty) this.pieces.push(`</${name}>`);
    if (this.pieces.length < PIECES_HELD) return;
    this.finished.push(this.pieces.join(""));
    this.pieces = [];
  }

  get text(): string {
    return this.finished.join("") + this.pieces.join("");
  }
}

function escapeText(text: string): string {
  return text && escapeXml(text).replaceAll("\r", "&#13;");
}

function freePrefix(key: string, taken: Prefixes): string {
  const stem = key.startsWith("{") ? "ns" : key;
  let prefix = stem;
  for (let number = 1; taken.has(prefix); number++) prefix = `${stem}_${number}`;
  return prefix;
}

/** Makes a new part's XML strict, by declaring its root's namespace so: the others follow that one. */
export function declareStrict(root: XmlElement): void {
  const [key] = splitName(root.name);
  const uri = namespaceUri(key, true) ?? "";
  if (!isStrict(uri)) return;
  const declared = Object.entries(root.declared ?? {}).map(([prefix, each]) => [prefix, strictUri(each)]);
  root.declared = { [UNPREFIXED.has(key) ? "" : key]: uri, ...Object.fromEntries(declared) };
}

function written(root: XmlElement): Writer {
  const writer = new Writer(root);
  writer.write(root, new Spelling(new Map()));
  return writer;
}

/** Declares at the root the namespaces that it lacked, as Office does. */
function declareAtRoot(root: XmlElement, keys: Iterable<string>): void {
  const prefixes = new Map(Object.entries(root.declared ?? {}));
  const strict = [...prefixes.values()].some(isStrict);
  const [own] = splitName(root.name);
  for (const key of keys) {
    if (key === "" || prefixFor(key, prefixes, true) !== undefined) continue;
    const prefix = key === own && UNPREFIXED.has(key) && !prefixes.has("") ? "" : freePrefix(key, prefixes);
    prefixes.set(prefix, namespaceUri(key, strict) as string);
    if (IGNORABLE.test(key) && key !== own) {
      root.set({ "mc:Ignorable": `${root.attributes["mc:Ignorable"] ?? ""} ${prefix}`.trim() });
    }
  }
  root.declared = Object.fromEntries(prefixes);
}

/** A whole part's XML. It keeps the file's own prefixes, and declares whichever namespaces new content needs. */
export function writeXml(root: XmlElement): string {
  const first = written(root);
  if (first.lacking.size > 0) declareAtRoot(root, first.lacking);
  return DECLARATION + (first.lacking.size > 0 ? written(root) : first).text;
}

/** One element's XML, with the declarations that it needs: for comparing two, or as a key. */
export function outerXml(element: XmlElement): string {
  return written(element).text;
}
