import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { copyPart } from "../../../stdlib/formats/opc/copy-part.js";
import { ooxmlKind } from "../../../stdlib/formats/opc/kind.js";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { savePackage } from "../../../stdlib/formats/opc/save.js";
import { element, xml } from "../../../stdlib/formats/xml/build.js";
import { compress, writeZip } from "../../../stdlib/formats/zip/zip.js";
import { needs } from "../../support/programs.js";
import { schemaErrors } from "../../support/schema.js";
import { unzipped, zipped } from "../../support/zipped.js";

const rels = (...targets) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets.map((to, n) => `<Relationship Id="r${n}" Type="a/officeDocument" Target="${to}"/>`).join("")}</Relationships>`;
const handmade = zipped({
  "_rels/.rels": rels("/word/document.xml"),
  "word/document.xml": "<w:document>some text that is long enough to be compressed</w:document>",
  "word/_rels/document.xml.rels": rels("media/a%20%C3%A9.png", "../top.xml", "/WORD/Document.xml"),
  "word/media/a é.png": new Uint8Array([1, 2, 3]),
});

/** A Word file whose header has a picture. */
function letter() {
  const file = Package.create("docx", "/a.docx", xml`<w:document><w:body><w:p/></w:body></w:document>`);
  const { id, part } = file.main.add("header", xml`<w:hdr><w:p/></w:hdr>`);
  part.addImage(new Uint8Array([1, 2, 3]), "png");
  file.main.xml.ensure("w:body", "w:sectPr").add(element("w:headerReference", { "w:type": "default", "r:id": id }));
  return savePackage(file);
}

test("resolves relative, absolute and differently spelt targets", () => {
  const { relationships } = Package.open(handmade, "/a.docx").main;
  expect(ooxmlKind(handmade)).toBe("docx");
  expect(relationships.map(({ target }) => target)).toEqual(["word/media/a é.png", "top.xml", "word/document.xml"]);
});

test("one call adds a part with its relationship and content type", async () => {
  const bytes = letter();
  const parts = unzipped(bytes);
  expect(parts["word/_rels/header1.xml.rels"]).toContain('Target="media/image1.png"');
  expect(parts["[Content_Types].xml"]).toMatch(/Extension="png".*PartName="\/word\/header1.xml"/);
  expect(await schemaErrors(bytes, "docx")).toEqual([]);
});

test("a part that is only read keeps its bytes, and so does one that nothing ever led to", () => {
  const before = { ...unzipped(letter()), "stray.xml": "<a/>" };
  before["word/header1.xml"] = before["word/header1.xml"].replace("<w:p/>", "<!-- note --><w:p ></w:p >");
  const file = Package.open(zipped(before), "/a.docx");
  expect(file.main.related("header").xml.children).toHaveLength(1);
  file.main.xml.child("w:body").add(element("w:p"));
  expect(unzipped(savePackage(file))).toEqual({
    ...before,
    "word/document.xml": expect.stringContaining("<w:p/><w:p/><w:sectPr>"),
  });
});

test("what an edit cuts off is gone, with all that hung from it", () => {
  const file = Package.open(letter(), "/a.docx");
  file.main.xml.child("w:body", "w:sectPr").remove();
  file.main.unlinkUnused("header");
  const parts = unzipped(savePackage(file));
  expect(Object.keys(parts).filter((name) => /header|media/.test(name))).toEqual([]);
  expect(parts["[Content_Types].xml"]).not.toContain("header");
});

test("a copy has its own parts, but for those that it is told to share", () => {
  const file = Package.open(letter(), "/a.docx");
  const header = file.main.related("header");
  const [own, sharing] = [copyPart(header, () => undefined), copyPart(header, ({ part }) => part)];
  expect([own, own.related("image"), sharing.related("image")].map(({ name }) => name)).toEqual([
    "word/header2.xml",
    "word/media/image2.png",
    "word/media/image1.png",
  ]);
});

test("a copy's relationships that lead to no part stay what they were, and none comes to lead to one", () => {
  const parts = unzipped(letter());
  const links = [
    '<Relationship Id="web" Type="a/hyperlink" Target="https://example.com/" TargetMode="External"/>',
    '<Relationship Id="place" Type="a/hyperlink" Target="#top"/>',
  ].join("");
  parts["word/_rels/header1.xml.rels"] = parts["word/_rels/header1.xml.rels"].replace("</Relationships>", `${links}$&`);
  delete parts["word/media/image1.png"];
  const source = Package.open(zipped(parts), "/a.docx");
  // The other file has a picture by the missing one's name.
  for (const into of [source, Package.open(letter(), "/b.docx")]) {
    const copy = copyPart(source.main.related("header"), () => undefined, into);
    into.main.link("header", copy);
    const listing = unzipped(savePackage(into))["word/_rels/header2.xml.rels"];
    expect(listing).toContain(`/image" Target="NULL"/>${links}`);
  }
});

test("an edit that would break the file is refused, and the original's own fault is not held against one", () => {
  const parts = unzipped(letter());
  const broken = { ...parts, "word/document.xml": parts["word/document.xml"].replace("rId1", "rId7") };
  const file = Package.open(zipped(broken), "/a.docx");
  const paragraph = file.main.xml.child("w:body").add(element("w:p"));
  expect(ooxmlKind(savePackage(file))).toBe("docx");
  paragraph.add(element("w:hyperlink", { "r:id": "rId8" }));
  expect(() => savePackage(file, "/out/b.docx")).toThrow(
    /^\/out\/b.docx was not written, since it would not open: word\/document.xml uses the relationship/,
  );
});

test("the main part's type follows the extension, and a name that can't suit is refused", () => {
  const open = () => Package.open(letter(), "/a.docx");
  expect(unzipped(savePackage(open(), "/b.dotx"))["[Content_Types].xml"]).toContain("template.main");
  expect(() => savePackage(open(), "/b.xlsx")).toThrow("End its name with .docx");
});

test("Python reads a saved package, and we read its zip64", (context) => {
  needs(context, "python3");
  const program = `import io,sys,zipfile
source=zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())); zipfile.ZIP64_LIMIT=1; out=io.BytesIO()
with zipfile.ZipFile(out,"w",8) as copy:
  for name in source.namelist(): copy.writestr(name,source.read(name))
sys.stdout.buffer.write(out.getvalue())`;
  expect(unzipped(execFileSync("python3", ["-c", program], { input: letter() }))).toEqual(unzipped(letter()));
});

test("refuses a cut file, a wrong checksum, a false size and a bomb", () => {
  const entry = compress("a.xml", "a".repeat(1000));
  const open = (changes) =>
    Package.open(writeZip([{ ...entry, ...changes }]), "/a.xlsx")
      .require("a.xml")
      .bytes();
  expect(() => Package.open(handmade.subarray(0, 200), "/a.docx")).toThrow("/a.docx is damaged: its end is missing");
  expect(() => open({ crc: 1 })).toThrow("checksum");
  expect(() => open({ size: 10 })).toThrow("damaged");
  expect(() => open({ size: 2 ** 30 })).toThrow("expands to more than 400 MB");
});
