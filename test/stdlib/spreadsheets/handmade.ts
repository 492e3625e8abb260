import { compress, writeZip } from "../../../stdlib/formats/zip/zip.js";
import { zipped } from "../../support/zipped.js";

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const MAIN = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:rel="${TYPES}"`;
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";

/** Declares the namespaces that a test's markup leaves out. */
function withNamespaces(xml) {
  if (typeof xml !== "string" || /^<[^>]*xmlns=/.test(xml)) return xml;
  return xml
    .replace(/^<(workbook|styleSheet|table|comments)\b/, `$& ${MAIN}`)
    .replace(/^<Relationships\b/, `$& xmlns="${PACKAGE}/relationships"`)
    .replace(/^<Types\b/, `$& xmlns="${PACKAGE}/content-types"`);
}

export function links(...items: Array<[type: string, target: string]>) {
  const xml = items.map(
    ([type, target], at) => `<Relationship Id="r${at}" Type="${TYPES}/${type}" Target="${target}"/>`,
  );
  return `<Relationships>${xml.join("")}</Relationships>`;
}

/** A workbook from the markup of its one sheet, "Data", for what no library writes. */
export function handmade(sheet: string, { settings = "", related = [], parts = {} } = {}) {
  const all = {
    "[Content_Types].xml": '<Types><Override PartName="/xl/calcChain.xml"/></Types>',
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook>${settings}<sheets><sheet name="Data" sheetId="1" rel:id="r0"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(["worksheet", "/xl/data.xml"], ...related),
    "xl/data.xml": sheet,
    ...parts,
  };
  return zipped(Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, withNamespaces(xml)])));
}

export const sheetOf = (rows: string) => `<worksheet><sheetData>${rows}</sheetData></worksheet>`;

/** An ods file from its `content.xml`. */
export function openDocument(content: string) {
  const type = Buffer.from("application/vnd.oasis.opendocument.spreadsheet");
  return writeZip([{ ...compress("mimetype", type), method: 0, stored: type }, compress("content.xml", content)]);
}
