import { posix } from "node:path";
import { asBuffer } from "../../../src/support/bytes.js";
import { damaged, passwordNeeded } from "../damage.js";
import { element, xml } from "../xml/build.js";
import { XmlElement } from "../xml/element.js";
import { isStrict, namespaceUri } from "../xml/namespaces.js";
import { declareStrict } from "../xml/write.js";
import { documentEntries } from "../zip/document.js";
import { compressAside, writeZip, type ZipEntry } from "../zip/zip.js";
import { ContentTypes } from "./content-types.js";
import { ooxmlKind } from "./kind.js";
import { PartContent, type PartData } from "./part-content.js";
import { imagePartKind, type OfficeFormat, PART_KINDS, type PartKind } from "./part-kinds.js";
import { CONTENT_TYPES, partKey, relationshipsName, resolveTarget, targetFor } from "./part-names.js";

export interface Relationship {
  id: string;
  /** The last word of its type, which strict and transitional files share: `worksheet`, `slide`, `image`. */
  type: string;
  /** Its whole type. */
  uri: string;
  /** A part's name, or the URL if it is external. */
  target: string;
  external: boolean;
  /** Undefined if it is external, or leads nowhere. */
  part: Part | undefined;
}

/** A relationship that leads to a part. */
export type PartLink = Relationship & { part: Part };

const RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml";

/** One file inside a package, with its relationships to others. */
export class Part extends PartContent {
  readonly file: Package;
  /** The name of the stored part that it is, or is a copy of. */
  origin: string;
  private links: Map<string, Relationship> | undefined;
  private lastId = 0;

  constructor(file: Package, name: string, content: ZipEntry | PartData) {
    super(name, file.path, content);
    this.file = file;
    this.origin = name;
  }

  get contentType(): string | undefined {
    return this.file.contentTypes.of(this.name);
  }

  get relationships(): Relationship[] {
    return [...this.byId().values()];
  }

  relationship(id: string | undefined): Relationship | undefined {
    return id === undefined ? undefined : this.byId().get(id);
  }

  /** The first part that it has this type of relationship to. */
  related(type: string): Part | undefined {
    return this.allRelated(type)[0];
  }

  allRelated(type: string): Part[] {
    return this.relationships.flatMap((each) => (each.type === type && each.part) || []);
  }

  /**
   * Adds a part, with its name, content type and relationship. `part-kinds.ts` lists the types.
   * @example const { id, part } = presentation.add("slide", xml`<p:sld>…</p:sld>`);
   */
  add(type: string, content: PartData, options: { id?: string; kind?: PartKind } = {}): PartLink {
    const { id, kind = PART_KINDS[this.file.format][type] } = options;
    if (!kind) throw new Error(`no kind of part is declared for "${type}" in ${this.file.format}`);
    return this.link(type, this.file.createPart(kind, content), id);
  }

  /** Adds a picture, or links to the part that already holds these bytes. */
  addImage(bytes: Uint8Array, format: string): PartLink {
    const kind = imagePartKind(format);
    const isSame = (part: Part): boolean =>
      part.changed && part.contentType === kind.contentType && asBuffer(part.bytes()).equals(bytes);
    return this.link("image", this.file.parts.find(isSame) ?? this.file.createPart(kind, bytes));
  }

  /** Relates it to a part, or to a URL, unless it is already. `type` is a last word, or a whole URI. */
  link(type: string, to: Part, id?: string): PartLink;
  link(type: string, to: Part | string, id?: string): Relationship;
  link(type: string, to: Part | string, id?: string): Relationship {
    const uri = type.includes("/") ? type : this.file.relationshipUri(type);
    const isSame = (each: Relationship): boolean => each.uri === uri && (each.part ?? each.target) === to;
    const existing = id === undefined ? this.relationships.find(isSame) : undefined;
    if (existing) return existing;
    const where =
      typeof to === "string" ? { Target: to, TargetMode: "External" } : { Target: targetFor(this.name, to.name) };
    return this.list({ Id: id ?? this.freeId(), Type: uri, ...where });
  }

  /** Adds a relationship with these attributes. For this folder alone. */
  list(attributes: XmlElement["attributes"]): Relationship {
    const entry = element("rels:Relationship", attributes);
    const relationship = this.read(entry);
    this.byId().set(relationship.id, relationship);
    const kind = { name: relationshipsName(this.name), contentType: RELATIONSHIPS_TYPE };
    (this.listing ?? this.file.createPart(kind, element("rels:Relationships"))).xml.append(entry);
    return relationship;
  }

  /** Removes a relationship. A part that nothing leads to any more is not saved. */
  unlink(id: string): void {
    if (!this.byId().delete(id)) return;
    for (const entry of this.listing?.xml.children.slice() ?? []) if (entry.attributes.Id === id) entry.remove();
  }

  /** Removes the relationships of these types whose ids its XML no longer holds. */
  unlinkUnused(...types: string[]): void {
    const values = new Set([this.xml, ...this.xml.descendants()].flatMap((each) => Object.values(each.attributes)));
    for (const { id, type } of this.relationships) if (types.includes(type) && !values.has(id)) this.unlink(id);
  }

  /** The part that lists its relationships. */
  get listing(): Part | undefined {
    return this.file.part(relationshipsName(this.name));
  }

  private byId(): Map<string, Relationship> {
    this.links ??= new Map(this.listing?.xml.children.map((entry) => [entry.attributes.Id ?? "", this.read(entry)]));
    return this.links;
  }

  private read({ attributes }: XmlElement): Relationship {
    const { Id: id = "", Type: uri = "", Target = "", TargetMode } = attributes;
    const external = TargetMode === "External" || Target.startsWith("#");
    const name = external ? Target : resolveTarget(this.name, Target);
    const part = external ? undefined : this.file.part(name);
    return { id, type: uri.slice(uri.lastIndexOf("/") + 1), uri, target: part?.name ?? name, external, part };
  }

  /** Above every id that it has had, so that a stale reference never comes to mean something else. */
  private freeId(): string {
    for (const id of this.lastId === 0 ? this.byId().keys() : []) {
      this.lastId = Math.max(this.lastId, Number(/^rId(\d{1,9})$/.exec(id)?.[1] ?? 0));
    }
    while (this.byId().has(`rId${++this.lastId}`));
    return `rId${this.lastId}`;
  }
}

/**
 * A Word, Excel or PowerPoint file, to read or change. It alone names parts and writes relationships and content
 * types. Write it with `savePackage`, which checks it first. Every error names the file and the cause.
 */
export class Package {
  /** Only for messages. */
  readonly path: string;
  /** Stands for the package itself, whose relationships lead to the main part and the properties. */
  readonly root: Part;
  private readonly stored: readonly ZipEntry[];
  private readonly byKey = new Map<string, Part>();
  private readonly lastNumbers = new Map<string, number>();
  private types: ContentTypes | undefined;
  private knownFormat: OfficeFormat | undefined;

  private constructor(path: string, stored: readonly ZipEntry[]) {
    this.path = path;
    this.stored = stored;
    this.root = new Part(this, "", "");
    for (const entry of stored) this.byKey.set(partKey(entry.name), new Part(this, entry.name, entry));
  }

  /** Give the host's `maxFileBytes` to let one that raises it open larger files. */
  static open(bytes: Uint8Array, path: string, maxFileBytes?: number): Package {
    if (ooxmlKind(bytes) === "encrypted") throw passwordNeeded(path);
    return new Package(path, documentEntries(bytes, path, maxFileBytes));
  }

  /** A new file, with only its workbook, document or presentation part. */
  static create(format: OfficeFormat, path: string, main: PartData): Package {
    const file = new Package(path, []);
    const types = xml`<types:Types><types:Default Extension="xml" ContentType="application/xml"/></types:Types>`;
    file.byKey.set(partKey(CONTENT_TYPES), new Part(file, CONTENT_TYPES, types));
    file.knownFormat = format;
    file.root.add("officeDocument", main);
    return file;
  }

  /** The package as it was opened. */
  original(): Package {
    return new Package(this.path, this.stored);
  }

  /** The workbook, document or presentation part. */
  get main(): Part {
    const main = this.root.relationships.find(({ type }) => type === "officeDocument");
    if (!main) throw damaged(this.path, "it has no main part");
    return this.require(main.target);
  }

  get format(): OfficeFormat {
    if (this.knownFormat) return this.knownFormat;
    const clues = `${this.main.name} ${this.main.contentType}`;
    if (/^word\/|wordprocessingml|ms-word/.test(clues)) this.knownFormat = "docx";
    else this.knownFormat = /^ppt\/|presentationml|ms-powerpoint/.test(clues) ? "pptx" : "xlsx";
    return this.knownFormat;
  }

  /** All that it holds, the lists of relationships and content types too. */
  get parts(): Part[] {
    return [...this.byKey.values()];
  }

  part(name: string): Part | undefined {
    return this.byKey.get(partKey(name));
  }

  require(name: string): Part {
    const part = this.part(name);
    if (!part) throw damaged(this.path, `its part ${name} is missing`);
    return part;
  }

  /** The parts that relationships lead to, from the root, with their lists of relationships. */
  reachable(): Set<Part> {
    const found = new Set([this.root]);
    for (const part of found) {
      if (part.listing) found.add(part.listing);
      for (const each of part.relationships) if (each.part) found.add(each.part);
    }
    found.delete(this.root);
    return found;
  }

  /** Drops its picture of its first page or slide, which can't be drawn again here. */
  dropThumbnail(): void {
    for (const { id, type } of this.root.relationships) if (type === "thumbnail") this.root.unlink(id);
  }

  /** The file as it stands, unchecked. Parts that haven't changed keep their stored bytes and their order. */
  toBytes(): Uint8Array {
    return writeZip(this.parts.map((part) => part.toEntry()));
  }

  // The rest is for this folder alone.
  async toBytesAside(): Promise<Uint8Array> {
    return writeZip(
      await Promise.all(this.parts.map((part) => part.untouched ?? compressAside(part.name, part.bytes()))),
    );
  }

  drop(part: Part): void {
    for (const { name } of [part, part.listing ?? part]) {
      this.byKey.delete(partKey(name));
      this.contentTypes.forget(name);
    }
  }

  get contentTypes(): ContentTypes {
    this.types ??= new ContentTypes(this.part(CONTENT_TYPES)?.xml ?? element("types:Types"));
    return this.types;
  }

  createPart({ name: pattern, contentType }: PartKind, content: PartData): Part {
    const placed = pattern.replace(/^~/, () => posix.dirname(this.main.name)).replace(/^\.\//, "");
    const named = (number: number): string =>
      placed.includes("#")
        ? placed.replace("#", `${number}`)
        : placed.replace(/(?=\.\w+$)/, number > 1 ? `${number}` : "");
    let number = this.lastNumbers.get(placed) ?? 1;
    while (this.part(named(number)) || this.part(relationshipsName(named(number)))) number++;
    if (placed.includes("#")) this.lastNumbers.set(placed, number);
    if (content instanceof XmlElement && this.isStrict) declareStrict(content);
    const part = new Part(this, named(number), content);
    this.byKey.set(partKey(part.name), part);
    this.contentTypes.set(part.name, contentType);
    return part;
  }

  relationshipUri(type: string): string {
    return `${PART_KINDS[this.format][type]?.base ?? namespaceUri("r", this.isStrict)}/${type}`;
  }

  private get isStrict(): boolean {
    return this.root.relationships.some(({ uri }) => isStrict(uri));
  }
}
