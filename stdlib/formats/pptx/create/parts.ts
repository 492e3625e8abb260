import { posix } from "node:path";
import { relationshipsPart, writePackage } from "../../opc/office-package.js";
import { OOXML, RELATIONSHIPS } from "./markup.js";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const VENDOR = "application/vnd.openxmlformats-";
const BY_EXTENSION = {
  rels: `${VENDOR}package.relationships+xml`,
  xml: "application/xml",
  png: "image/png",
  jpeg: "image/jpeg",
  xlsx: `${VENDOR}officedocument.spreadsheetml.sheet`,
};

/** Collects a new package's parts, and writes its content types and relationships. */
export class PackageWriter {
  private readonly parts: Record<string, string | Uint8Array> = {};
  private readonly overrides: string[] = [];
  private readonly links = new Map<string, string[]>();

  /** `type` is the middle of its content type, such as `officedocument.theme`. */
  addXml(name: string, type: string, xml: string): void {
    this.parts[name] = DECLARATION + xml;
    this.overrides.push(`<Override PartName="/${name}" ContentType="${VENDOR}${type}+xml"/>`);
  }

  addBytes(name: string, bytes: Uint8Array): void {
    this.parts[name] = bytes;
  }

  /** Relates one part, or the package if it is `""`, to another. Gives the relationship's id. */
  link(from: string, type: string, to: string): string {
    const links = this.links.get(from) ?? [];
    const id = `rId${links.length + 1}`;
    const target = posix.relative(`/${posix.dirname(from)}`, `/${to}`);
    links.push(
      `<Relationship Id="${id}" Type="${type.includes("/") ? type : `${RELATIONSHIPS}/${type}`}" Target="${target}"/>`,
    );
    this.links.set(from, links);
    return id;
  }

  finish(): Uint8Array {
    const defaults = Object.entries(BY_EXTENSION).map(
      ([key, type]) => `<Default Extension="${key}" ContentType="${type}"/>`,
    );
    const list = (tag: string, namespace: string, items: string[]): string =>
      `${DECLARATION}<${tag} xmlns="${OOXML}/package/2006/${namespace}">${items.join("")}</${tag}>`;
    const relationships = Array.from(this.links, ([from, links]) => [
      relationshipsPart(from),
      list("Relationships", "relationships", links),
    ]);
    return writePackage({
      "[Content_Types].xml": list("Types", "content-types", [...defaults, ...this.overrides]),
      ...Object.fromEntries(relationships),
      ...this.parts,
    });
  }
}
