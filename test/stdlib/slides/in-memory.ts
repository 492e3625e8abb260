import { Package } from "../../../stdlib/formats/opc/package.js";
import { Deck } from "../../../stdlib/formats/pptx/read/deck.js";
import { parseXml } from "../../../stdlib/formats/xml/parse.js";
import { check, describe, extract, outline } from "../../../stdlib/slides/slides-read.offload.js";
import * as writer from "../../../stdlib/slides/slides-write.offload.js";

// The module's calls on bytes, with no environment around them.

const PATH = "/a.pptx";
const inputs = (bytes, files = {}) => ({ files: new Map(Object.entries({ [PATH]: bytes, ...files })), hasOcr: false });
const made = ({ writes, result, warnings }) => ({ bytes: writes[0][1], result, warnings });

export const create = async (slides, { template, files, ...spec } = {}) =>
  made(
    await writer.create(
      [{ title: "Cover", slides, ...spec }, "/b.pptx", template && { template: PATH }],
      inputs(template, files),
    ),
  ).bytes;
export const edit = async (bytes, operations, files?) =>
  made(await writer.edit([PATH, operations], inputs(bytes, files)));
export const replaceText = (bytes, rules, options?) => made(writer.replaceText([PATH, rules, options], inputs(bytes)));
export const read = (name, bytes) => ({ check, describe, extract, outline })[name]([PATH], inputs(bytes)).result;
export const open = (bytes) => Deck.open(bytes, PATH);

/** The deck after a change made by hand. */
export function altered(bytes, change: (deck: Deck) => void) {
  const deck = open(bytes);
  change(deck);
  return deck.file.toBytes();
}

/** Adds a part of a kind that we never make. */
export function attach(owner, type, name, markup) {
  const part = owner.file.createPart({ name, contentType: "application/xml" }, parseXml(markup));
  return owner.link(type, part).id;
}

/** The names of the parts, at any depth, in which a text is stored. */
export function partsWith(bytes, text) {
  return Package.open(bytes, PATH).parts.flatMap((part) =>
    part.name.endsWith(".xlsx")
      ? partsWith(part.bytes(), text)
      : Buffer.from(part.bytes()).includes(text)
        ? part.name
        : [],
  );
}

export const box = (paragraphs, label = 'name="Box"') =>
  `<p:sp><p:nvSpPr><p:cNvPr id="90" ${label}/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/>${paragraphs}</p:txBody></p:sp>`;
export const run = (text, attributes = "", inner = "") =>
  `<a:r><a:rPr ${attributes}>${inner}</a:rPr><a:t>${text}</a:t></a:r>`;
export const addTo = (part, markup) => part.xml.child("p:cSld", "p:spTree").add(parseXml(markup));
