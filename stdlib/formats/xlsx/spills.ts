import type { Package } from "../opc/package.js";
import { type Formula, sheetsOf, type Workbook } from "../workbook/workbook.js";
import { element, xml } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";

/** The kind of cell metadata that says that an array formula spills. */
const DYNAMIC = "XLDAPR";
const EXTENSION = "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}";

/** Appends an item to a list that states its length, and gives its place from 0. */
function counted(list: XmlElement, item: XmlElement): number {
  const place = list.all(item.name).length;
  list.append(item).set({ count: place + 1 });
  return place;
}

/** The `cm` attribute of a cell that spills. The workbook's metadata is added to, or made, if it has none for that. */
function spillMark(file: Package): string {
  const root = (file.main.related("sheetMetadata") ?? file.main.add("sheetMetadata", element("x:metadata")).part).xml;
  if (!root.child("x:metadataTypes")) root.setChildren([element("x:metadataTypes"), ...root.children]);
  const types = root.child("x:metadataTypes") as XmlElement;
  const type =
    types.children.findIndex(({ attributes }) => attributes.name === DYNAMIC) + 1 ||
    counted(
      types,
      xml`<x:metadataType name="${DYNAMIC}" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1"
        splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/>`,
    ) + 1;
  const isMark = (block: XmlElement): boolean => block.child("x:rc")?.attributes.t === String(type);
  const known = root.child("x:cellMetadata")?.children.findIndex(isMark) ?? -1;
  if (known !== -1) return String(known + 1);
  const listed = (name: string, attributes: Record<string, string>, before: string[]): XmlElement => {
    const list = root.all(name).find((each) => each.attributes.name === attributes.name) ?? element(name, attributes);
    const [next] = root.all(...before, "x:valueMetadata", "x:extLst");
    if (!list.parent) next ? next.before(list) : root.append(list);
    return list;
  };
  const properties = counted(
    listed("x:futureMetadata", { name: DYNAMIC }, ["x:cellMetadata"]),
    xml`<x:bk><x:extLst><x:ext uri="${EXTENSION}">
      <xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/>
    </x:ext></x:extLst></x:bk>`,
  );
  return String(counted(listed("x:cellMetadata", {}, []), xml`<x:bk><x:rc t="${type}" v="${properties}"/></x:bk>`) + 1);
}

/** Marks the new formulas that spill, or Excel would take each for an array formula of a fixed size. */
export function markSpills(file: Package, book: Pick<Workbook, "names" | "sheet">): void {
  const isUnmarked = ({ area, spills, metadata }: Formula): boolean => !!area && !!spills && metadata === undefined;
  let mark: string | undefined;
  for (const { formulas } of sheetsOf(book)) {
    for (const formula of formulas.values()) {
      if (!isUnmarked(formula)) continue;
      mark ??= spillMark(file);
      formula.metadata = mark;
    }
  }
}
