import { damaged } from "../../damage.js";
import { hasOleStream, ooxmlKind } from "../../opc/kind.js";
import { Package, type Part } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import { isZip } from "../../zip/zip.js";
import { isOff, points } from "./geometry.js";
import { type Shape, type ShapeSources, shapesIn } from "./shapes.js";

export interface Slide {
  /** From 1, in the order of the show. It is 0 for a notes page, and for a slide that an edit has yet to place. */
  number: number;
  part: Part;
  hidden: boolean;
  root: XmlElement;
  layout: Part | undefined;
  master: XmlElement | undefined;
  theme: XmlElement | undefined;
  /** Its own, back to front. */
  shapes: Shape[];
  /** What its master and layout draw behind them. */
  decoration: Shape[];
}

/** What the slides of one layout share. */
interface Design extends Pick<Slide, "theme" | "decoration"> {
  sources: Omit<ShapeSources, "part">;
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

/** The `p:spTree` of a slide, layout, master or notes page. */
export function shapeTreeOf(part: Part): XmlElement {
  const tree = part.xml.child("p:cSld", "p:spTree");
  if (!tree) throw damaged(part.file.path, `its part ${part.name} has no list of shapes`);
  return tree;
}

function shapesOf(part: Part | undefined, sources: Design["sources"]): Shape[] {
  return part ? shapesIn(part.xml.child("p:cSld", "p:spTree"), { ...sources, part }) : [];
}

/** A PowerPoint file. Lengths are in points. */
export class Deck {
  readonly file: Package;
  readonly width: number;
  readonly height: number;
  /** The slides' parts, in the order that the show had when it was opened. */
  readonly parts: readonly Part[];
  private readonly designs = new Map<Part | undefined, Design>();

  constructor(file: Package) {
    this.file = file;
    const { main, path } = file;
    if (main.xml.name !== "p:presentation") throw damaged(path, "its main part is not a presentation");
    const { cx, cy } = main.xml.child("p:sldSz")?.attributes ?? {};
    this.width = points(cx, DEFAULT_SIZE.width);
    this.height = points(cy, DEFAULT_SIZE.height);
    this.parts = (main.xml.child("p:sldIdLst")?.all("p:sldId") ?? []).map(({ attributes }, index) => {
      const part = main.relationship(attributes["r:id"])?.part;
      if (!part) throw damaged(path, `its slide ${index + 1} is missing`);
      return part;
    });
  }

  /** `path` is only for messages. */
  static open(bytes: Uint8Array, path: string): Deck {
    requireDeck(bytes, path);
    return new Deck(Package.open(bytes, path));
  }

  slide(number: number): Slide {
    return this.slideIn(this.parts[number - 1] as Part, number);
  }

  /** A slide as it now stands. */
  slideIn(part: Part, number = 0): Slide {
    const [root, layout] = [part.xml, part.related("slideLayout")];
    const { sources, theme, decoration } = this.designOf(layout);
    return {
      number,
      part,
      hidden: isOff(root.attributes.show),
      root,
      layout,
      master: sources.master,
      theme,
      shapes: shapesOf(part, sources),
      decoration: isOff(root.attributes.showMasterSp) ? [] : decoration,
    };
  }

  *slides(): Generator<Slide> {
    for (let number = 1; number <= this.parts.length; number++) yield this.slide(number);
  }

  designOf(layout: Part | undefined): Design {
    const known = this.designs.get(layout);
    if (known) return known;
    const master = layout?.related("slideMaster");
    const theme = master?.related("theme")?.xml;
    const fonts = theme?.child("a:themeElements", "a:fontScheme");
    const defaults = this.file.main.xml.child("p:defaultTextStyle");
    const sources = { layout: layout?.xml, master: master?.xml, defaults, fonts };
    const behind = [isOff(layout?.xml.attributes.showMasterSp) ? undefined : master, layout];
    const decoration = behind.flatMap((part) => shapesOf(part, sources)).filter(({ role }) => role === undefined);
    const design = { sources, theme, decoration };
    this.designs.set(layout, design);
    return design;
  }
}
