import type { Package } from "../opc/package.js";
import type { XmlElement } from "../xml/element.js";

const CORE = [
  "dc:title",
  "dc:subject",
  "dc:creator",
  "dc:description",
  "cp:keywords",
  "cp:category",
  "cp:lastModifiedBy",
];
const EXTENDED = ["ep:Company", "ep:Manager", "ep:Template", "vt:lpstr"];
/** Properties that programs keep for themselves, such as a sensitivity label's. */
const PROGRAMS_OWN = /^(_|MSIP_|ContentTypeId$)/;

/** The elements of an Office file's properties whose text a person wrote. */
export function propertyTexts({ root }: Package): XmlElement[] {
  const custom = root.related("custom-properties")?.xml.children ?? [];
  return [
    ...(root.related("core-properties")?.xml.all(...CORE) ?? []),
    ...(root.related("extended-properties")?.xml.descendants(...EXTENDED) ?? []),
    ...custom.flatMap((each) =>
      PROGRAMS_OWN.test(each.attributes.name ?? "") ? [] : each.all("vt:lpwstr", "vt:lpstr"),
    ),
  ];
}
