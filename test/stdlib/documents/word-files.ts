import * as editing from "../../../stdlib/documents/docx/docx-edit.offload.js";
import * as reading from "../../../stdlib/documents/docx/docx-read.offload.js";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { namespaceUri } from "../../../stdlib/formats/xml/namespaces.js";

const PREFIXES = "w w14 w15 mc m r a c wp wps v pic".split(" ");
const NAMESPACES = PREFIXES.map((prefix) => `xmlns:${prefix}="${namespaceUri(prefix)}"`).join(" ");
const ROOTS = { header: "hdr", footer: "ftr" };

/** A Word file from the markup of its body, and of its other parts by their type. `more` may add to the package. */
export function wordFile(body: string, parts: Record<string, string> = {}, more = (_file: Package) => {}) {
  const part = (root, content) => `<w:${root} ${NAMESPACES} mc:Ignorable="w14 w15">${content}</w:${root}>`;
  const file = Package.create("docx", "a.docx", part("document", `<w:body>${body}</w:body>`));
  for (const [type, content] of Object.entries(parts)) file.main.add(type, part(ROOTS[type] ?? type, content));
  more(file);
  return file.toBytes();
}

export const run = (text: string, properties = "") =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
export const cell = (content: string, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${content}</w:tc>`;

export function table(...rows: Array<string[] | string>) {
  const markup = rows.map((row) => (Array.isArray(row) ? row.map((text) => cell(paragraph(text))).join("") : row));
  const grid = '<w:gridCol w:w="2000"/>'.repeat(markup[0].split("<w:tc>").length - 1);
  return `<w:tbl><w:tblPr/><w:tblGrid>${grid}</w:tblGrid>${markup.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`;
}

export function textBox(content: string) {
  const box = `<w:pict><v:shape><v:textbox><w:txbxContent>${content}</w:txbxContent></v:textbox></v:shape></w:pict>`;
  return `<w:r><mc:AlternateContent><mc:Choice Requires="wps">${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r>`;
}

/** `code` is markup if it starts with a tag. */
export function field(code: string, result?: string, form = "") {
  const character = (type, inner = "") => `<w:r><w:fldChar w:fldCharType="${type}">${inner}</w:fldChar></w:r>`;
  const shown = result === undefined ? "" : character("separate") + run(result);
  const begin = character("begin", form && `<w:ffData>${form}</w:ffData>`);
  return begin + (code.startsWith("<") ? code : instruction(code)) + shown + character("end");
}

export const instruction = (code: string) => `<w:r><w:instrText xml:space="preserve">${code}</w:instrText></w:r>`;
export const control = (properties: string, content: string) =>
  `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;

/** Calls the engines in this process, on files that are kept in a map. */
export function wordCalls(files: Record<string, Uint8Array> = {}) {
  const held = new Map(Object.entries(files));
  async function call(name: string, ...args: unknown[]) {
    const outcome = await { ...reading, ...editing }[name](args, { files: held, hasOcr: false });
    for (const [path, bytes] of outcome.writes ?? []) held.set(path, bytes);
    return outcome.warnings?.length ? { ...outcome.result, warnings: outcome.warnings } : outcome.result;
  }
  return {
    files: held,
    call,
    text: async (path: string) => (await call("extractText", path)).text,
    markup: (path: string, part = "word/document.xml") => Package.open(held.get(path), path).require(part).text(),
    /** The appearance of a copy with every change accepted or rejected. */
    async settled(path: string, op: "accept" | "reject") {
      await call("edit", path, [{ op }], { output: "settled.docx" });
      return appearanceOf(held.get("settled.docx"));
    },
  };
}

const UNSEEN =
  /^w:(bookmark\w+|proofErr|lastRenderedPageBreak|comment\w+|lang|noProof|cnfStyle|(head|foot)erReference)$/;
const IDS = /^(w:id|id|name|w:rsid.*|w14:.*Id|xml:space|r:.*|mc:.*|\{.*)$/;

/** What a file's text parts hold, a line for each paragraph, however its runs are cut and whatever its ids. */
export function appearanceOf(bytes: Uint8Array) {
  const { main } = Package.open(bytes, "a.docx");
  const written = (each) => {
    if (UNSEEN.test(each.name) || each.name === "w:id" || each.name === "mc:Fallback") return "";
    if (each.name === "w:r") {
      const format = each.all("w:rPr").map(written).join("");
      const atoms = each.children.flatMap((atom) =>
        atom.name === "w:t" ? [...atom.text] : atom.name === "w:rPr" ? [] : written(atom),
      );
      return atoms.map((atom) => atom && format + atom).join("");
    }
    const inner = each.children.length > 0 ? each.children.map(written).join("") : each.text.trim();
    if (each.name.endsWith("Pr") && !inner) return "";
    const attributes = Object.entries(each.attributes).filter(([name]) => !IDS.test(name));
    return `<${each.name}${attributes
      .sort()
      .map(([name, value]) => ` ${name}=${value}`)
      .join("")}>${inner}</>${each.name === "w:p" ? "\n" : ""}`;
  };
  const parts = [main, ...["header", "footer", "footnotes", "endnotes"].flatMap((type) => main.allRelated(type))];
  return parts.map((part) => written(part.xml)).join("\n");
}
