import { hasOleStream, ooxmlKind } from "../../formats/opc/kind.js";
import { Package, type Part } from "../../formats/opc/package.js";
import { imagePartKind } from "../../formats/opc/part-kinds.js";
import { extensionOf } from "../../formats/opc/part-names.js";
import { isZip } from "../../formats/zip/zip.js";
import { usualSheetXml, usualXml } from "./usual-xml.js";

/** The parts that exceljs reads, by relationship type. It finds them only under the names that a new package gives. */
const READ_PARTS =
  /^(core-properties|extended-properties|sharedStrings|styles|theme|worksheet|table|comments|vmlDrawing|drawing|image)$/;

/** What a person would miss among the other parts, by relationship type. */
const DROPPED_PARTS: ReadonlyArray<[RegExp, string]> = [
  [/^chart/, "charts"],
  [/^vbaProject|[mM]acrosheet$/, "macros"],
  [/^pivot/, "pivot tables"],
  [/^slicer|^timeline/, "slicers"],
  [/^externalLink/, "links to other workbooks"],
  [/^connections|^queryTable/, "data connections"],
  [/^threadedComment/, "threaded comments"],
  [/^ctrlProp|^control$/, "form controls"],
  [/^oleObject|^package$/, "embedded objects"],
  [/^diagram/, "SmartArt"],
  [/^sheetMetadata|^rdRichValue/, "dynamic arrays or pictures in cells"],
];

const DROPPED_MARKUP: ReadonlyArray<[RegExp, string]> = [
  [/<xdr:(?:sp|cxnSp|grpSp)[ >]/, "shapes or text boxes"],
  [/:sparklineGroup[ >]/, "sparklines"],
  [/<x14:dataValidation[ >]/, "drop-down lists from other sheets"],
  [/<workbookProtection [^>]*lockStructure="(?:1|true)"/, "workbook protection"],
];

/**
 * A workbook's parts as Excel itself would name and spell them, which is all that exceljs understands. Given anything
 * else it throws, or silently misreads.
 */
export class OpenedWorkbook {
  /** By name. Each is expanded when it is asked for. */
  readonly parts = new Map<string, () => string | Uint8Array>();
  /** Complete once every part has been read. */
  readonly dropped = new Set<string>();
  /** For each of the file's parts, the one that stands for it under its usual name. */
  readonly #usual = new Map<Part, Part>();
  readonly #from1904: boolean;

  constructor(bytes: Uint8Array, path: string) {
    const kind = ooxmlKind(bytes);
    if (kind !== "xlsx" && kind !== "encrypted" && (kind || !isZip(bytes)) && bytes.length > 0) {
      const what = hasOleStream(bytes, "Workbook")
        ? "an old .xls workbook"
        : kind
          ? `a .${kind} file`
          : "not a workbook";
      throw new Error(`${path} is ${what}, and exceljs reads only xlsx. Use read(path) from env:spreadsheets.`);
    }
    const source = Package.open(bytes, path);
    const usual = Package.create("xlsx", path, "");
    this.#from1904 = /date1904=["'](?:1|true)/.test(source.main.text());
    this.#take(source.main, usual.main, "officeDocument");
    this.#takeRelated(source.root, usual.root);
  }

  #take(part: Part, usual: Part, type: string): void {
    this.#usual.set(part, usual);
    this.parts.set(usual.name, () => (type === "image" || type === "theme" ? part.bytes() : this.#xml(part, type)));
    this.#takeRelated(part, usual);
  }

  #takeRelated(from: Part, usual: Part): void {
    for (const { id, type, external, target, part: found } of from.relationships) {
      const lost = DROPPED_PARTS.find(([pattern]) => pattern.test(type));
      if (lost) this.dropped.add(lost[1]);
      if (external || type === "hyperlink") usual.link(type, external ? target : target.slice(target.indexOf("#")), id);
      const part = type === "worksheet" ? from.file.require(target) : found;
      if (!part || !READ_PARTS.test(type)) continue;
      const known = this.#usual.get(part);
      const kind = type === "image" ? imagePartKind(extensionOf(part.name)) : undefined;
      if (known) usual.link(type, known, id);
      else this.#take(part, usual.add(type, "", { id: from.name ? id : undefined, kind }).part, type);
    }
    const { listing } = usual;
    if (listing) this.parts.set(listing.name, () => listing.text());
  }

  #xml(part: Part, type: string): string {
    const xml = usualXml(part.text(), type);
    for (const [pattern, what] of DROPPED_MARKUP) if (pattern.test(xml)) this.dropped.add(what);
    return type === "worksheet" ? usualSheetXml(xml, this.#from1904) : xml;
  }
}
