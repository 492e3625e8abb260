import { shown } from "../../../../src/support/arguments.js";
import { XmlError, XmlScanner } from "../../xml/scanner.js";
import type { Package, Part } from "../package.js";
import { PART_KINDS } from "../part-kinds.js";
import { CONTENT_TYPES, extensionOf, relationshipsOwner } from "../part-names.js";
import { soundDrawings } from "./drawings.js";
import { type PackageFault, type PartRule, REBUILD, type ReportFault } from "./rule.js";
import { scanPart } from "./scan.js";
import { parsingFormulas, separateMerges, soundCells } from "./sheets.js";
import { closedCells, orderedChildren, uniqueIds } from "./structure.js";

/** Runs `read`, and gives undefined if a part that it needs is broken, which that part's own scan reports. */
function unlessBroken<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof XmlError || (error as { cause?: Error }).cause?.cause instanceof XmlError) return undefined;
    throw error;
  }
}

function countOf(name: string, part: Part | undefined): number {
  let count = 0;
  for (const [text] of part?.pieces(`</${name}>`) ?? []) {
    for (const tag = new XmlScanner(text); tag.next(); ) if (tag.opens(name)) count++;
  }
  return count;
}

class Validation {
  private readonly file: Package;
  private readonly found = new Map<string, PackageFault>();
  private lengths: { strings: number; styles: number } | undefined;

  constructor(file: Package) {
    this.file = file;
  }

  run(isScanned: (part: Part) => boolean): PackageFault[] {
    const { file } = this;
    const scan = (part: Part): void => scanPart(part, this.reporter(part), (root) => this.rulesFor(root, part));
    const isList = ({ name }: Part): boolean => name === CONTENT_TYPES || relationshipsOwner(name) !== undefined;
    const lists = [
      file.require(CONTENT_TYPES),
      ...file.parts.filter((part) => part.name !== CONTENT_TYPES && isList(part)),
    ];
    for (const part of lists) if (isScanned(part)) scan(part);
    // Nothing else can be found without them.
    if ([...this.found.values()].some(({ check }) => check === "syntax")) return [...this.found.values()];
    const reachable = file.reachable();
    for (const part of [file.root, ...reachable]) this.checkRelationships(part);
    for (const part of file.parts) {
      if (part.contentType || part.name === CONTENT_TYPES || part.name.startsWith("[trash]/")) continue;
      this.reporter(part)("type", "has no content type", REBUILD);
    }
    // Office reads VML as loosely as a browser would, and never opens a part that nothing leads to.
    const isXml = (part: Part): boolean => extensionOf(part.name) === "xml";
    for (const part of reachable) if (!isList(part) && isXml(part) && isScanned(part)) scan(part);
    this.checkTables(reachable);
    return [...this.found.values()];
  }

  private reporter(part: Part): ReportFault {
    return (check, what, fix) => {
      const key = `${check} ${part.name}`;
      const fault = this.found.get(key) ?? { part, check, what, fix, count: 0 };
      this.found.set(key, fault);
      fault.count++;
    };
  }

  private checkRelationships(from: Part): void {
    const kinds = PART_KINDS[this.file.format];
    for (const { type, target, external, part } of from.relationships) {
      // Office itself writes links to places in the file, and to "NULL" for a picture that it has lost.
      if (!part && !external && type !== "hyperlink" && !/(^|\/)NULL$/.test(target)) {
        this.reporter(from.name ? from : (from.listing as Part))(
          "target",
          `refers to ${target}, which is missing`,
          REBUILD,
        );
      }
      if (part?.contentType === "application/xml" && Object.hasOwn(kinds, type)) {
        this.reporter(part)("type", "has no content type of its own", REBUILD);
      }
    }
  }

  private checkTables(parts: Iterable<Part>): void {
    const seen = new Set<string>();
    for (const part of parts) {
      if (part.contentType !== PART_KINDS.xlsx.table?.contentType) continue;
      const { id, displayName: name } = unlessBroken(() => part.xml.attributes) ?? {};
      for (const [word, value] of Object.entries({ id, name })) {
        const key = `${word} ${value?.toLowerCase()}`;
        if (value && seen.has(key)) {
          this.reporter(part)("id", `has the same ${word} as another table, ${shown(value)}`, "Give each its own.");
        }
        seen.add(key);
      }
    }
  }

  private rulesFor(root: string, part: Part): PartRule[] {
    const report = this.reporter(part);
    if (/^(Types|Relationships|workbook|worksheet|document|presentation|sld)$/.test(root)) {
      report("namespace", `has no namespace on <${root}>`, REBUILD);
    }
    if (root === "x:worksheet") {
      const cells = soundCells(this.workbookLengths(), report);
      return [cells, parsingFormulas(report), separateMerges(report), orderedChildren(root, report)];
    }
    if (root === "x:workbook") return [uniqueIds(report), parsingFormulas(report), orderedChildren(root, report)];
    if (root === "x:table") return [uniqueIds(report), parsingFormulas(report)];
    if (root.startsWith("w:")) return [uniqueIds(report), closedCells(report), soundDrawings(report)];
    if (/^(p|c|xdr):/.test(root)) return [uniqueIds(report), soundDrawings(report)];
    return /^(rels|types):/.test(root) ? [uniqueIds(report)] : [];
  }

  private workbookLengths(): { strings: number; styles: number } {
    const { main } = this.file;
    this.lengths ??= {
      strings: unlessBroken(() => countOf("si", main.related("sharedStrings"))) ?? Infinity,
      styles: unlessBroken(() => main.related("styles")?.xml.child("x:cellXfs")?.children.length) ?? Infinity,
    };
    return this.lengths;
  }
}

/**
 * What would make Office refuse a file, or offer to repair it. The package's structure is always checked, and the XML
 * of the parts that `isScanned` picks.
 */
export function packageFaults(file: Package, isScanned: (part: Part) => boolean = () => true): PackageFault[] {
  return new Validation(file).run(isScanned);
}

/** The faults that a package didn't have when it was opened. */
export function newFaults(file: Package): PackageFault[] {
  const faults = packageFaults(file, (part) => part.changed);
  const original = faults.length > 0 && file.original();
  if (!original || original.parts.length === 0) return faults;
  const before = packageFaults(original, ({ name }) => faults.some(({ part }) => part.origin === name));
  return faults.filter(
    ({ part, check, count }) =>
      !before.some((old) => old.part.name === part.origin && old.check === check && old.count >= count),
  );
}
