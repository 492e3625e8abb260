import type { OfficePackage } from "../../shared/ooxml/package.js";
import { child, children, descendants, type XmlElement } from "../../shared/ooxml/tree.js";

/** In points. */
export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Paragraph {
  text: string;
  size: number;
  bold: boolean;
  colour: string;
  /** `l`, `ctr` or `r`. */
  align: string;
}

/** Something on a slide. A table is one for each cell. */
export interface Item extends Frame {
  paragraphs: Paragraph[];
  /** `t`, `ctr` or `b`. */
  anchor?: string | undefined;
  fill?: string | undefined;
  outlined?: boolean;
  /** The name of its part. */
  picture?: string | undefined;
}

export const EMU_PER_POINT = 12_700;
const DEFAULT_SIZE = 18;
/** The usual meaning of the names that slides use for a theme's first four colours. */
const ROLES: Readonly<Record<string, string>> = { tx1: "dk1", bg1: "lt1", tx2: "dk2", bg2: "lt2" };

type Maybe = XmlElement | undefined;
type Place = (frame: Frame) => Frame;

function points(element: Maybe, name: string): number {
  return Number(element?.attributes[name]) / EMU_PER_POINT || 0;
}

function frameOf(transform: Maybe, offset = "off", extent = "ext"): Frame {
  const [corner, size] = [child(transform, offset), child(transform, extent)];
  return { x: points(corner, "x"), y: points(corner, "y"), width: points(size, "cx"), height: points(size, "cy") };
}

/** From a group's own coordinates to its parent's. */
function outOf(group: XmlElement): Place {
  const transform = child(group, "grpSpPr", "xfrm");
  const [outer, inner] = [frameOf(transform), frameOf(transform, "chOff", "chExt")];
  const [across, down] = [inner.width ? outer.width / inner.width : 1, inner.height ? outer.height / inner.height : 1];
  return ({ x, y, width, height }) => ({
    x: outer.x + (x - inner.x) * across,
    y: outer.y + (y - inner.y) * down,
    width: width * across,
    height: height * down,
  });
}

function placeholderOf(shape: XmlElement): XmlElement["attributes"] | undefined {
  return child(shape.children[0], "nvPr", "ph")?.attributes;
}

function roleOf(type = "body"): string {
  return type === "ctrTitle" ? "title" : type === "subTitle" || type === "obj" ? "body" : type;
}

function firstAttribute(elements: Maybe[], name: string): string | undefined {
  return elements.find((element) => element?.attributes[name] !== undefined)?.attributes[name];
}

/** A slide, with the layout and master that it takes positions and styles from. */
export class Slide {
  readonly #file: OfficePackage;
  /** The slide, its layout and its master. */
  readonly #lineage: Array<{ part: string; root: XmlElement }> = [];
  readonly #colours: Maybe;

  constructor(file: OfficePackage, slide: string) {
    this.#file = file;
    let part: string | undefined = slide;
    for (const next of ["slideLayout", "slideMaster", "theme"]) {
      if (part === undefined) break;
      this.#lineage.push({ part, root: file.xml(part) });
      part = file.relationships(part).find(({ type, target }) => type === next && file.has(target))?.target;
    }
    this.#colours = part === undefined ? undefined : child(file.xml(part), "themeElements", "clrScheme");
  }

  get background(): string {
    const grounds = this.#lineage.map(({ root }) => child(root, "cSld", "bg"));
    const ground = grounds.find(Boolean);
    return this.#colour(child(ground, "bgPr", "solidFill") ?? child(ground, "bgRef")) ?? "#ffffff";
  }

  /** Back to front: the master's and the layout's decoration, then the slide's own. */
  get items(): Item[] {
    return this.#lineage.toReversed().flatMap(({ part, root }, index, all) => {
      const shapes = child(root, "cSld", "spTree")?.children ?? [];
      const shown = index === all.length - 1 ? shapes : shapes.filter((shape) => !placeholderOf(shape));
      return shown.flatMap((shape) => this.#itemsOf(shape, part, (frame) => frame));
    });
  }

  #colour(fill: Maybe): string | undefined {
    const name = child(fill, "schemeClr")?.attributes.val ?? "";
    const mapped = child(this.#lineage[2]?.root, "clrMap")?.attributes[name] ?? ROLES[name] ?? name;
    const { val, lastClr } = (name ? child(this.#colours, mapped) : fill)?.children[0]?.attributes ?? {};
    const hex = lastClr ?? val ?? "";
    return /^[\da-f]{6}$/i.test(hex) ? `#${hex}` : undefined;
  }

  /** The shape, then the placeholders that it inherits from. */
  #ancestry(shape: XmlElement): Maybe[] {
    const own = placeholderOf(shape);
    if (!own) return [shape];
    const inherited = this.#lineage.slice(1).map(({ root }, depth) => {
      const candidates = children(child(root, "cSld", "spTree"), "sp").filter(placeholderOf);
      const byIndex = depth === 0 && own.idx && candidates.find((each) => placeholderOf(each)?.idx === own.idx);
      return byIndex || candidates.find((each) => roleOf(placeholderOf(each)?.type) === roleOf(own.type));
    });
    return [shape, ...inherited];
  }

  #paragraphs(body: Maybe, lists: Maybe[], fallback?: Maybe): Paragraph[] {
    const shrink = Number(child(body, "bodyPr", "normAutofit")?.attributes.fontScale) / 100_000 || 1;
    return children(body, "p").map((paragraph) => {
      const own = child(paragraph, "pPr");
      const levels = [own, ...lists.map((list) => child(list, `lvl${Number(own?.attributes.lvl ?? 0) + 1}pPr`))];
      const runs = [child(paragraph, "r", "rPr"), ...levels.map((level) => child(level, "defRPr"))];
      const words = paragraph.children
        .map((run) => (run.name === "br" ? "\n" : (child(run, "t")?.text ?? "")))
        .join("");
      const bullet = levels
        .flatMap((level) => level?.children ?? [])
        .find(({ name }) => /^bu(None|Char|AutoNum)$/.test(name));
      return {
        text: words && bullet && bullet.name !== "buNone" ? `• ${words}` : words,
        size: shrink * (Number(firstAttribute(runs, "sz")) / 100 || DEFAULT_SIZE),
        bold: firstAttribute(runs, "b") === "1",
        colour: this.#colour(runs.map((run) => child(run, "solidFill")).find(Boolean) ?? fallback) ?? "#000000",
        align: firstAttribute(levels, "algn") ?? "l",
      };
    });
  }

  #cells(table: XmlElement, frame: Frame): Item[] {
    const widths = children(child(table, "tblGrid"), "gridCol").map((column) => points(column, "w"));
    const rows = children(table, "tr");
    let y = frame.y;
    return rows.flatMap((row) => {
      const height = points(row, "h") || Math.max(frame.height / rows.length, DEFAULT_SIZE);
      let x = frame.x;
      const cells = children(row, "tc").map((cell, column) => {
        const width = widths[column] ?? 0;
        const fill = this.#colour(child(cell, "tcPr", "solidFill"));
        x += width;
        return {
          x: x - width,
          y,
          width,
          height,
          fill,
          outlined: true,
          anchor: "ctr",
          paragraphs: this.#paragraphs(child(cell, "txBody"), []),
        };
      });
      y += height;
      return cells;
    });
  }

  #itemsOf(shape: XmlElement, part: string, place: Place): Item[] {
    if (shape.name === "grpSp") {
      const lift = outOf(shape);
      return shape.children.flatMap((member) => this.#itemsOf(member, part, (frame) => place(lift(frame))));
    }
    const ancestry = this.#ancestry(shape);
    const transform = ancestry.map((each) => child(each, "spPr", "xfrm") ?? child(each, "xfrm")).find(Boolean);
    if (!transform) return [];
    const frame = place(frameOf(transform));
    if (shape.name === "pic") {
      const id = child(shape, "blipFill", "blip")?.attributes.embed;
      const found = this.#file.relationships(part).find((each) => each.id === id && !each.external);
      return [{ ...frame, paragraphs: [], picture: found?.target ?? "" }];
    }
    if (shape.name === "graphicFrame") {
      const [table] = descendants(shape, "tbl");
      const text = descendants(shape, "chart").length > 0 ? "[chart]" : "[diagram]";
      const label = { text, size: DEFAULT_SIZE, bold: false, colour: "#4a5568", align: "ctr" };
      return table ? this.#cells(table, frame) : [{ ...frame, fill: "#e4e8ee", anchor: "ctr", paragraphs: [label] }];
    }
    const placeholder = placeholderOf(shape);
    const master = child(this.#lineage[2]?.root, "txStyles", `${placeholder ? roleOf(placeholder.type) : "none"}Style`);
    const lists = [...ancestry.map((each) => child(each, "txBody", "lstStyle")), master];
    const paragraphs = this.#paragraphs(child(shape, "txBody"), lists, child(shape, "style", "fontRef"));
    const styled =
      child(shape, "spPr", "noFill") || shape.name === "cxnSp" ? undefined : child(shape, "style", "fillRef");
    const fill = this.#colour(child(shape, "spPr", "solidFill") ?? styled);
    const anchor = firstAttribute(
      ancestry.map((each) => child(each, "txBody", "bodyPr")),
      "anchor",
    );
    return [{ ...frame, paragraphs, fill, anchor, outlined: !fill }];
  }
}
