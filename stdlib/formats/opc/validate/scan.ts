import { shown } from "../../../../src/support/arguments.js";
import { XML_FORBIDDEN } from "../../xml/escape.js";
import { splitName } from "../../xml/namespaces.js";
import { declarationsIn, isDeclaration, MAX_XML_DEPTH, NamespaceScope, prefixesIn } from "../../xml/parse.js";
import { XmlError, XmlScanner } from "../../xml/scanner.js";
import type { Part } from "../package.js";
import { type PartRule, REBUILD, type ReportFault } from "./rule.js";

const ESCAPING = "In text, write & as &amp; and < as &lt;. pptxgenjs doesn't do so for font, theme or master names.";
/** A quick first look, which also stops at characters beyond the first 65,536. */
const SUSPECT = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd]/;
const UNPARSED = /<!\[CDATA\[.*?(]]>|$)|<!--.*?(-->|$)|<\?.*?(\?>|$)/gs;
const REFERENCE = /&(?!(?:amp|lt|gt|quot|apos);)(?:#(\d{1,7}|x[\da-fA-F]{1,6});)?/g;

/** The first character, or reference to one, that XML forbids. */
function forbiddenIn(text: string): string | undefined {
  const [raw] = (SUSPECT.test(text) && text.match(XML_FORBIDDEN)) || [];
  if (raw || !text.includes("&")) return raw;
  for (const [written, digits] of text.replace(UNPARSED, "").matchAll(REFERENCE)) {
    const code = digits ? Number(`0${digits}`) : 0;
    if (code > 0x10ffff || String.fromCodePoint(code).match(XML_FORBIDDEN)) return written;
  }
  return undefined;
}

/** One pass over a part, which checks that it is XML with declared prefixes and live links, and feeds its rules. */
class PartScan {
  private readonly part: Part;
  private readonly report: ReportFault;
  private readonly rulesFor: (root: string) => PartRule[];
  private rules: PartRule[] | undefined;
  /** For each open element: its name as written, our name for it, and the namespaces inside it. */
  private readonly written: string[] = [];
  private readonly names: string[] = [];
  private readonly scopes: NamespaceScope[] = [];

  constructor(part: Part, report: ReportFault, rulesFor: (root: string) => PartRule[]) {
    this.part = part;
    this.report = report;
    this.rulesFor = rulesFor;
  }

  run(): void {
    for (const [text] of this.part.pieces("</row>")) {
      const forbidden = forbiddenIn(text);
      if (forbidden) this.report("character", `holds a raw ${shown(forbidden)}, which XML forbids`, ESCAPING);
      const tag = new XmlScanner(text);
      for (this.passOverRows(tag); tag.next(); this.passOverRows(tag)) {
        if (this.written.length === 0) this.outside(tag.textBefore());
        if (!tag.closing) this.open(tag);
        if (tag.closing || tag.empty) this.close(tag);
      }
      if (this.written.length === 0) this.outside(text.slice(tag.end).replace(UNPARSED, ""));
    }
    if (!this.rules || this.written.length > 0) throw new XmlError("the XML ends early");
    for (const rule of this.rules) rule.end?.();
  }

  private passOverRows(tag: XmlScanner): void {
    const depth = this.written.length - 1;
    if (this.names[depth] !== "x:sheetData" || this.written[depth] !== "sheetData") return;
    const { uris } = this.scopes[depth] as NamespaceScope;
    for (const rule of this.rules ?? []) tag.end = rule.passOverRows?.(tag.source, tag.end, uris) ?? tag.end;
  }

  private outside(text: string): void {
    if (/[^\s\0]/.test(text)) throw new XmlError(`the XML has ${shown(text.trim())} outside its root`);
  }

  private open(tag: XmlScanner): void {
    const depth = this.written.length;
    const written = tag.writtenName;
    if (depth === 0 && this.rules) throw new XmlError(`the XML has a second root, <${written}>`);
    if (depth === MAX_XML_DEPTH) throw new XmlError(`the XML is nested over ${MAX_XML_DEPTH} deep`);
    const outer = this.scopes[depth - 1] ?? new NamespaceScope();
    const scope = tag.hasPlainAttributes() ? outer : this.checkAttributes(tag, outer);
    if (!scope.knows(written)) this.checkName(written, scope);
    const name = scope.nameOf(written);
    this.rules ??= this.rulesFor(name);
    for (const rule of this.rules) rule.open(name, tag, this.names[depth - 1] ?? "");
    this.written.push(written);
    this.names.push(name);
    this.scopes.push(scope);
  }

  private close(tag: XmlScanner): void {
    const [written, name = ""] = [this.written.pop(), this.names.pop()];
    this.scopes.pop();
    if (tag.closing && tag.writtenName !== written) {
      throw new XmlError(`the XML has </${tag.writtenName}> inside <${written ?? "nothing"}>`);
    }
    for (const rule of this.rules ?? []) rule.close?.(name, tag);
  }

  private checkAttributes(tag: XmlScanner, outer: NamespaceScope): NamespaceScope {
    const attributes = tag.writtenAttributes();
    const scope = outer.with(declarationsIn(attributes));
    for (const [written, value] of attributes) {
      if (isDeclaration(written)) continue;
      if (!scope.knows(written)) this.checkName(written, scope);
      const name = scope.attributeNameOf(written);
      if (/^(r:|o:relid$)/.test(name) && value && !this.part.relationship(value)) {
        this.report("link", `uses the relationship ${shown(value)}, which it doesn't have`, REBUILD);
      }
      for (const prefix of name === "mc:Ignorable" ? prefixesIn("", name, value) : []) this.checkPrefix(prefix, scope);
    }
    return scope;
  }

  private checkName(written: string, scope: NamespaceScope): void {
    if (!/^[\p{L}_][\p{L}\p{N}\p{M}_.:·-]*$/u.test(written)) {
      throw new XmlError(`the XML has a broken tag at ${shown(`<${written}`)}`);
    }
    this.checkPrefix(splitName(written)[0], scope);
  }

  private checkPrefix(prefix: string, scope: NamespaceScope): void {
    if (prefix === "" || prefix === "xml" || scope.uris.has(prefix)) return;
    this.report(
      "prefix",
      `uses the prefix ${shown(prefix)} and never declares it`,
      `Declare xmlns:${prefix} on its root.`,
    );
  }
}

export function scanPart(part: Part, report: ReportFault, rulesFor: (root: string) => PartRule[]): void {
  try {
    new PartScan(part, report, rulesFor).run();
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    report("syntax", `is not well formed: ${error.message}`, `${ESCAPING} ${REBUILD}`);
  }
}
