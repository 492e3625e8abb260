import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ooxmlKind } from "../../../stdlib/formats/opc/kind.js";
import { OfficePackage, writePackage } from "../../../stdlib/formats/opc/office-package.js";
import { escapeXml, xmlSafe } from "../../../stdlib/formats/xml/escape.js";
import { applyEdits, child, parseXml } from "../../../stdlib/formats/xml/tree.js";
import { compress, writeZip } from "../../../stdlib/formats/zip/zip.js";
import { needs } from "../../support/programs.js";

const rels = (...targets) =>
  `<Relationships>${targets.map((to, n) => `<Relationship Id="r${n}" Type="a/officeDocument" Target="${to}"/>`).join("")}</Relationships>`;
const bytes = writePackage({
  "_rels/.rels": rels("/word/document.xml"),
  "word/document.xml": "<w:document>some text that is long enough to be compressed</w:document>",
  "word/_rels/document.xml.rels": rels("media/a%20b.png", "../top.xml", "/WORD/Document.xml"),
  "word/media/a b.png": new Uint8Array([1, 2, 3]),
});

test("resolves relative, absolute and differently spelt targets", () => {
  const file = new OfficePackage(bytes, "/a.docx");
  expect(ooxmlKind(bytes)).toBe("docx");
  expect(file.relationships(file.mainPart).map(({ target }) => target)).toEqual([
    "word/media/a b.png",
    "top.xml",
    "word/document.xml",
  ]);
});

test("Python reads a saved package, and we read its zip64", (context) => {
  needs(context, "python3");
  const saved = new OfficePackage(bytes, "/a.docx").save({ "word/document.xml": "<é/>", "_rels/.rels": null });
  const program = `import io,sys,zipfile
source=zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())); zipfile.ZIP64_LIMIT=1; out=io.BytesIO()
with zipfile.ZipFile(out,"w",8) as copy:
  for name in source.namelist(): copy.writestr(name,source.read(name))
sys.stdout.buffer.write(out.getvalue())`;
  const copy = new OfficePackage(execFileSync("python3", ["-c", program], { input: saved }), "/b.docx");
  expect(copy.names).toEqual(["word/document.xml", "word/_rels/document.xml.rels", "word/media/a b.png"]);
  expect(copy.text("word/document.xml")).toBe("<é/>");
});

test("refuses a cut file, a wrong checksum, a false size and a bomb", () => {
  const entry = compress("a.xml", "a".repeat(1000));
  const open = (changes) => new OfficePackage(writeZip([{ ...entry, ...changes }]), "/a.xlsx").bytes("a.xml");
  expect(() => new OfficePackage(bytes.subarray(0, 200), "/a.docx")).toThrow("/a.docx is damaged: its end is missing");
  expect(() => open({ crc: 1 })).toThrow("checksum");
  expect(() => open({ size: 10 })).toThrow("damaged");
  expect(() => open({ size: 2 ** 30 })).toThrow("expands to more than 400 MB");
});

test("parses prefixes, quotes, comments and CDATA, and edits in place", () => {
  const source = `<?xml version="1.0"?><p:a><!-- <b> --><p:b id = '1>' r:id="x">1 &amp; <![CDATA[<&amp;>]]>&#x41;</p:b></p:a>`;
  const element = child(parseXml(source), "b");
  expect(element).toMatchObject({ prefix: "p:", attributes: { id: "1>", ":id": "x" }, text: "1 & <&amp;>A" });
  expect(applyEdits(source, [{ start: element.innerStart, end: element.innerEnd, text: "z" }])).toContain(
    '"x">z</p:b>',
  );
});

test.each(["<a><b></a>", "<a", "<a b=1/>", '<a b="', "<!DOCTYPE a><a/>", "", "<a>".repeat(600)])(
  "refuses %#",
  (xml) => {
    expect(() => parseXml(xml)).toThrow("the XML");
  },
);

test("escaped text reads back, less what XML forbids", () => {
  expect(xmlSafe("a\0b\ud800c\uffff😀\vd")).toBe("abc😀\nd");
  const readsBack = (text) => parseXml(`<a>${escapeXml(text)}</a>`).text === xmlSafe(text).replace(/\r\n?/g, "\n");
  fc.assert(fc.property(fc.string({ unit: "binary-ascii" }), readsBack), { seed: 1 });
});
