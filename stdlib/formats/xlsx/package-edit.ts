import { posix } from "node:path";
import { type OfficePackage, relationshipsPart } from "../opc/office-package.js";
import { child, children, parseXml } from "../xml/tree.js";
import { appendTo } from "./markup.js";
import { encodeString } from "./strings.js";
import type { Styles } from "./styles.js";

export const SCHEMAS = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
export const PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";
export const CONTENT_TYPES = "[Content_Types].xml";

/** The parts of a package that have been changed so far, over those that it had. */
export class PackageEdit {
  readonly file: OfficePackage;
  private readonly changes: Record<string, string | null> = {};

  constructor(file: OfficePackage) {
    this.file = file;
  }

  text(part: string): string {
    return this.changes[part] ?? this.file.text(part);
  }

  set(part: string, text: string | null): void {
    this.changes[part] = text;
  }

  change(part: string, edit: (xml: string) => string): void {
    this.set(
      part,
      this.file.reading(part, () => edit(this.text(part))),
    );
  }

  /** Adds a part that belongs to the workbook, and gives the id of its relationship. */
  addPart(type: "worksheet" | "styles", xml: string): string {
    const { mainPart } = this.file;
    const links = relationshipsPart(mainPart);
    const free = (name: (number: number) => string, isTaken: (name: string) => boolean): string => {
      let number = 1;
      while (isTaken(name(number))) number++;
      return name(number);
    };
    const partOf = (target: string): string => posix.join(posix.dirname(mainPart), target);
    const target = free(
      (number) => (type === "styles" ? `styles${number > 1 ? number : ""}.xml` : `worksheets/sheet${number}.xml`),
      (name) => this.file.has(partOf(name)) || partOf(name) in this.changes,
    );
    const id = free(
      (number) => `rId${number}`,
      (name) => new RegExp(`["']${name}["']`).test(this.text(links)),
    );
    this.set(partOf(target), xml);
    this.change(links, (old) =>
      appendTo(old, [], `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`),
    );
    const override = `<Override PartName="/${partOf(target)}" ContentType="${PART_TYPE}.${type}+xml"/>`;
    this.change(CONTENT_TYPES, (old) => appendTo(old, [], override));
    return id;
  }

  addSheet(name: string, xml: string): void {
    const id = this.addPart("worksheet", xml);
    this.change(this.file.mainPart, (old) => {
      const ids = children(child(parseXml(old), "sheets"), "sheet").map(({ attributes }) => Number(attributes.sheetId));
      const attributes = `name="${encodeString(name)}" sheetId="${Math.max(0, ...ids) + 1}" r:id="${id}"`;
      const namespace = old.includes("xmlns:r=") ? "" : ` xmlns:r="${RELATIONSHIPS}"`;
      return appendTo(old, ["sheets"], `<sheet ${attributes}${namespace}/>`);
    });
  }

  /** `part` is where the styles came from, if the workbook had any. */
  saveStyles(styles: Styles, part: string | undefined): void {
    if (part === undefined) this.addPart("styles", styles.toXml());
    else if (styles.changed) this.set(part, styles.toXml());
  }

  save(): Uint8Array {
    return this.file.save(this.changes);
  }
}
