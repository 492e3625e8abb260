import { OfficePackage, writePackage } from "../opc/office-package.js";
import { quoteSheet } from "../workbook/address.js";
import type { Draft } from "../workbook/draft.js";
import { escapeXml } from "../xml/escape.js";
import { DECLARATION, MAIN_NAMESPACE } from "./markup.js";
import { CONTENT_TYPES, PART_TYPE, PackageEdit, RELATIONSHIPS, SCHEMAS } from "./package-edit.js";
import { sheetXml } from "./sheet-xml.js";
import { Styles } from "./styles.js";

export function createWorkbook(path: string, drafts: readonly Draft[], hasUncalculated: boolean): Uint8Array {
  const printedHeaders = drafts.flatMap(({ name, hasHeader }, index) => {
    const rows = escapeXml(`${quoteSheet(name)}!$1:$1`);
    return hasHeader ? [`<definedName name="_xlnm.Print_Titles" localSheetId="${index}">${rows}</definedName>`] : [];
  });
  const links = (items: string): string =>
    `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items}</Relationships>`;
  const shell = writePackage({
    [CONTENT_TYPES]: [
      `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      `<Override PartName="/xl/workbook.xml" ContentType="${PART_TYPE}.sheet.main+xml"/></Types>`,
    ].join(""),
    "_rels/.rels": links(`<Relationship Id="rId1" Type="${RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>`),
    "xl/workbook.xml": [
      `${DECLARATION}<workbook xmlns="${MAIN_NAMESPACE}" xmlns:r="${RELATIONSHIPS}">`,
      "<workbookPr/><bookViews><workbookView/></bookViews><sheets></sheets>",
      printedHeaders.length > 0 ? `<definedNames>${printedHeaders.join("")}</definedNames>` : "",
      `<calcPr${hasUncalculated ? ' fullCalcOnLoad="1"' : ""}/></workbook>`,
    ].join(""),
    "xl/_rels/workbook.xml.rels": links(""),
  });
  const edit = new PackageEdit(new OfficePackage(shell, path));
  const styles = new Styles();
  for (const draft of drafts) edit.addSheet(draft.name, sheetXml(draft, styles));
  edit.saveStyles(styles, undefined);
  return edit.save();
}
