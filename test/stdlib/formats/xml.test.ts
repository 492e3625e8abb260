import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import { expect, test } from "vitest";
import { element, xml } from "../../../stdlib/formats/xml/build.js";
import { xmlSafe } from "../../../stdlib/formats/xml/escape.js";
import { parseXml } from "../../../stdlib/formats/xml/parse.js";
import { writeXml } from "../../../stdlib/formats/xml/write.js";

const WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const reread = (root) => new DOMParser().parseFromString(writeXml(root), "text/xml").documentElement;

test("names come from namespaces, whatever the prefixes", () => {
  const root = parseXml(
    `<?xml version="1.0"?><p xmlns="${WORD}" xmlns:w="urn:other" xmlns:q="${LINKS}"><!-- <b> -->
     <w:r/><r id = '1>' q:id="x">1 &amp; <![CDATA[<&amp;>]]>&#x41;</r></p>`,
  );
  expect(root.children.map(({ name }) => name)).toEqual(["{urn:other}:r", "w:r"]);
  expect(root.child("w:r").attributes).toEqual({ id: "1>", "r:id": "x" });
  expect(root.child("w:r").text).toBe("1 & <&amp;>A");
  expect(root.changed).toBe(false);
});

test("new content gets the namespaces that it needs, even where our prefix means something else", () => {
  const root = parseXml(`<p xmlns="${WORD}" xmlns:w="urn:other"><r xmlns:r="${LINKS}"/></p>`);
  root.append(xml`<w:hyperlink r:id="rId1" w:history="1"/>`);
  const [link] = Array.from(reread(root).getElementsByTagNameNS(WORD, "hyperlink"));
  expect([link.getAttributeNS(LINKS, "id"), link.getAttributeNS(WORD, "history")]).toEqual(["rId1", "1"]);
});

test("a strict file's new content is strict too", () => {
  const root = parseXml('<sheets xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"/>');
  root.add(element("x:sheet", { "r:id": "a" }));
  expect(reread(root).firstChild.getAttributeNS("http://purl.oclc.org/ooxml/officeDocument/relationships", "id")).toBe(
    "a",
  );
});

test("a prefix that a value names goes with its element to another part", () => {
  const from = parseXml(
    '<a xmlns:n="urn:new" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><mc:Choice Requires="n"/></a>',
  );
  expect(reread(element("w:p", {}, from.children[0].clone())).firstChild.lookupNamespaceURI("n")).toBe("urn:new");
});

test("children go in the schema's order, however they are added", () => {
  const order = ["w:pStyle", "w:keepNext", "w:numPr", "w:spacing", "w:jc", "w:rPr"];
  const isOrdered = (names) => {
    const made = element(
      "w:pPr",
      {},
      names.map((name) => element(name)),
    );
    expect(made.children.map(({ name }) => name)).toEqual(order.filter((name) => names.includes(name)));
  };
  fc.assert(fc.property(fc.shuffledSubarray(order), isOrdered), { seed: 1 });
  expect(() => element("w:pPr").add(element("w:tbl"))).toThrow("no declared place");
});

test("text put into markup stays text, less what XML forbids", () => {
  expect(xmlSafe("a\0b\ud800c\uffff😀\vd")).toBe("abc😀\nd");
  const staysText = (text) => {
    const root = reread(xml`<w:t w:val="${text}">${text}</w:t>`);
    expect([root.textContent, root.getAttributeNS(WORD, "val")]).toEqual([xmlSafe(text), xmlSafe(text)]);
  };
  fc.assert(fc.property(fc.string({ unit: "binary-ascii" }), staysText), { seed: 1, examples: [["<slot/>"]] });
});

test("mixed content keeps its order", () => {
  expect(writeXml(parseXml("<a>one<b>two</b>three</a>"))).toContain("<a>one<b>two</b>three</a>");
});

test.each(["<a><b></a>", "<a", "<a b=1/>", '<a b="', "<!DOCTYPE a><a/>", "", "<a>".repeat(600)])(
  "refuses %#",
  (text) => {
    expect(() => parseXml(text)).toThrow("the XML");
  },
);
