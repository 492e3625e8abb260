import { posix } from "node:path";
import { hasOleStream, ooxmlKind } from "../../formats/opc/kind.js";
import { OfficePackage, type Relationship, relationshipsPart } from "../../formats/opc/office-package.js";
import { escapeXml } from "../../formats/xml/escape.js";
import { isZip } from "../../formats/zip/zip.js";
import { usualCells, usualXml } from "./usual-xml.js";

const WORKBOOK = "xl/workbook.xml";
const RELATIONSHIP_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** The parts that exceljs reads, by relationship type, and the only names that it finds them under. */
const USUAL_NAMES: Readonly<Record<string, string>> = {
  officeDocument: WORKBOOK,
  "core-properties": "docProps/core.xml",
  "extended-properties": "docProps/app.xml",
  sharedStrings: "xl/sharedStrings.xml",
  styles: "xl/styles.xml",
  theme: "xl/theme/theme#.xml",
  worksheet: "xl/worksheets/sheet#.xml",
  table: "xl/tables/table#.xml",
  comments: "xl/comments#.xml",
  vmlDrawing: "xl/drawings/vmlDrawing#.vml",
  drawing: "xl/drawings/drawing#.xml",
  image: "xl/media/image#",
};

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
  readonly #source: OfficePackage;
  readonly #names = new Map<string, string>();
  readonly #counts = new Map<string, number>();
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
    this.#source = new OfficePackage(bytes, path);
    this.#from1904 = /date1904=["'](?:1|true)/.test(this.#source.text(this.#source.mainPart));
    this.#addRelated("", "");
  }

  #addRelated(original: string, name: string): void {
    const kept = this.#source.relationships(original).flatMap((relationship) => {
      const { id, type, external, target } = relationship;
      const lost = DROPPED_PARTS.find(([pattern]) => pattern.test(type));
      if (lost) this.dropped.add(lost[1]);
      const usual = external ? target : this.#add(relationship);
      if (usual === undefined) return [];
      const link = external || type === "hyperlink" ? usual : posix.relative(`/${posix.dirname(name)}`, `/${usual}`);
      const mode = external ? ' TargetMode="External"' : "";
      return `<Relationship Id="${escapeXml(id)}" Type="${RELATIONSHIP_TYPES}/${type}" Target="${escapeXml(link)}"${mode}/>`;
    });
    if (kept.length > 0)
      this.parts.set(relationshipsPart(name), () => `<Relationships>${kept.join("")}</Relationships>`);
  }

  /** Adds a part and those that it refers to. Returns its usual name, if exceljs reads its kind. */
  #add({ type, target }: Relationship): string | undefined {
    if (type === "hyperlink") return target.slice(target.indexOf("#"));
    const pattern = Object.hasOwn(USUAL_NAMES, type) ? USUAL_NAMES[type] : undefined;
    if (!pattern || (type !== "worksheet" && !this.#source.has(target))) return undefined;
    if (this.#names.has(target)) return this.#names.get(target);
    const count = (this.#counts.get(type) ?? 0) + 1;
    const name = pattern.replace("#", `${count}`) + (type === "image" ? posix.extname(target) : "");
    this.#counts.set(type, count);
    this.#names.set(target, name);
    this.parts.set(name, () =>
      type === "image" || type === "theme" ? this.#source.bytes(target) : this.#xml(target, type),
    );
    this.#addRelated(target, name);
    return name;
  }

  #xml(part: string, type: string): string {
    const xml = usualXml(this.#source.text(part), type);
    for (const [pattern, what] of DROPPED_MARKUP) if (pattern.test(xml)) this.dropped.add(what);
    return type === "worksheet" ? usualCells(xml, this.#from1904) : xml;
  }
}
