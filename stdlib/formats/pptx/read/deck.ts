import { damaged } from "../../damage.js";
import { hasOleStream, ooxmlKind } from "../../opc/kind.js";
import { OfficePackage, type Relationship } from "../../opc/office-package.js";
import { child, children, type XmlElement } from "../../xml/tree.js";
import { isZip } from "../../zip/zip.js";
import { points } from "./geometry.js";
import { type Shape, type Sources, shapesIn } from "./shapes.js";

export interface Slide {
  /** From 1, in the order of the show. */
  number: number;
  part: string;
  hidden: boolean;
  root: XmlElement;
  layout: XmlElement | undefined;
  master: XmlElement | undefined;
  theme: XmlElement | undefined;
  relationships: Relationship[];
  /** Its own, back to front. */
  shapes: Shape[];
  /** What its master and layout draw behind them. */
  decoration: Shape[];
}

/** What the slides of one layout share. */
interface Design extends Pick<Slide, "theme" | "decoration"> {
  sources: Omit<Sources, "part">;
}

/** What PowerPoint assumes of a deck that doesn't say. */
const DEFAULT_SIZE = { width: 720, height: 540 };
const OTHER_KINDS = { xlsx: "a workbook", ods: "a workbook", docx: "a Word document" } as const;

function requireDeck(bytes: Uint8Array, path: string): void {
  const kind = ooxmlKind(bytes);
  if (kind === "pptx" || kind === "encrypted" || bytes.length === 0) return;
  const isOpenDocument = Buffer.from(bytes.subarray(0, 200)).includes("opendocument.presentation");
  if (isOpenDocument || hasOleStream(bytes, "PowerPoint Document")) {
    const format = isOpenDocument ? "an OpenDocument (.odp)" : "an old binary (.ppt)";
    throw new Error(`${path} is ${format} deck, which can't be read here. Ask for it as .pptx or PDF.`);
  }
  if (kind) throw new Error(`${path} is ${OTHER_KINDS[kind]}, not a deck. Use the describe tool on it.`);
  if (!isZip(bytes)) throw new Error(`${path} is not a PowerPoint deck. Use the describe tool to see what it is.`);
}

function isOff(flag: string | undefined): boolean {
  return flag === "0" || flag === "false";
}

function shapesOf(owner: XmlElement | undefined, sources: Sources): Shape[] {
  return shapesIn(child(owner, "cSld", "spTree"), sources);
}

/** A PowerPoint file, opened for reading. Lengths are in points. */
export class Deck {
  readonly file: OfficePackage;
  readonly width: number;
  readonly height: number;
  /** The slides' parts, in the order of the show. */
  readonly parts: string[];
  private readonly root: XmlElement;
  /** Layouts, masters and themes, which many slides share. */
  private readonly templates = new Map<string, XmlElement>();
  private readonly designs = new Map<string | undefined, Design>();

  /** `path` is only for messages. */
  constructor(bytes: Uint8Array, path: string) {
    requireDeck(bytes, path);
    this.file = new OfficePackage(bytes, path);
    this.root = this.file.xml(this.file.mainPart);
    if (this.root.name !== "presentation") throw damaged(path, "its main part is not a presentation");
    const { cx, cy } = child(this.root, "sldSz")?.attributes ?? {};
    this.width = points(cx, DEFAULT_SIZE.width);
    this.height = points(cy, DEFAULT_SIZE.height);
    const targets = new Map(this.file.relationships(this.file.mainPart).map(({ id, target }) => [id, target]));
    this.parts = children(child(this.root, "sldIdLst"), "sldId").map(({ attributes }, index) => {
      const part = targets.get(attributes[":id"] ?? "");
      if (part === undefined) throw damaged(path, `its slide ${index + 1} is missing`);
      return part;
    });
  }

  /** The part that another refers to by a relationship of this type, if it is there. */
  related(part: string | undefined, type: string): string | undefined {
    if (part === undefined) return undefined;
    return this.file.relationships(part).find((each) => each.type === type && this.file.has(each.target))?.target;
  }

  slide(number: number): Slide {
    const part = this.parts[number - 1] as string;
    const root = this.file.xml(part);
    const { sources, theme, decoration } = this.designOf(this.related(part, "slideLayout"));
    return {
      number,
      part,
      hidden: isOff(root.attributes.show),
      root,
      layout: sources.layout,
      master: sources.master,
      theme,
      relationships: this.file.relationships(part),
      shapes: shapesOf(root, { ...sources, part }),
      decoration: isOff(root.attributes.showMasterSp) ? [] : decoration,
    };
  }

  /** One at a time, so that a long deck is never all in memory. */
  *slides(): Generator<Slide> {
    for (let number = 1; number <= this.parts.length; number++) yield this.slide(number);
  }

  private designOf(layoutPart: string | undefined): Design {
    const known = this.designs.get(layoutPart);
    if (known) return known;
    const masterPart = this.related(layoutPart, "slideMaster");
    const [layout, master, theme] = [layoutPart, masterPart, this.related(masterPart, "theme")].map((name) =>
      this.template(name),
    );
    const fonts = child(theme, "themeElements", "fontScheme");
    const sources = { layout, master, defaults: child(this.root, "defaultTextStyle"), fonts };
    const behind = [
      ...(isOff(layout?.attributes.showMasterSp) ? [] : shapesOf(master, { ...sources, part: masterPart ?? "" })),
      ...shapesOf(layout, { ...sources, part: layoutPart ?? "" }),
    ];
    const design = { sources, theme, decoration: behind.filter(({ role }) => role === undefined) };
    this.designs.set(layoutPart, design);
    return design;
  }

  private template(part: string | undefined): XmlElement | undefined {
    if (part === undefined) return undefined;
    if (!this.templates.has(part)) this.templates.set(part, this.file.xml(part));
    return this.templates.get(part);
  }
}
