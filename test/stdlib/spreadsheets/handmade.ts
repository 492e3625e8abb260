import { writePackage } from "../../../stdlib/formats/opc/office-package.js";
import { compress, writeZip } from "../../../stdlib/formats/zip/zip.js";

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export function links(...items: Array<[type: string, target: string]>) {
  const xml = items.map(
    ([type, target], at) => `<Relationship Id="r${at}" Type="${TYPES}/${type}" Target="${target}"/>`,
  );
  return `<Relationships>${xml.join("")}</Relationships>`;
}

/** A workbook from the markup of its one sheet, "Data", for what no library writes. */
export function handmade(sheet: string, { settings = "", related = [], parts = {} } = {}) {
  return writePackage({
    "[Content_Types].xml": '<Types><Override PartName="/xl/calcChain.xml"/></Types>',
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook>${settings}<sheets><sheet name="Data" sheetId="1" rel:id="r0"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(["worksheet", "/xl/data.xml"], ...related),
    "xl/data.xml": sheet,
    ...parts,
  });
}

export const sheetOf = (rows: string) => `<worksheet><sheetData>${rows}</sheetData></worksheet>`;

/** An ods file from its `content.xml`. */
export function openDocument(content: string) {
  const type = Buffer.from("application/vnd.oasis.opendocument.spreadsheet");
  return writeZip([{ ...compress("mimetype", type), method: 0, stored: type }, compress("content.xml", content)]);
}
