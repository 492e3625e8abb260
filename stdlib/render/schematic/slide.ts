import type { Part } from "../../formats/opc/package.js";
import type { Slide } from "../../formats/pptx/read/deck.js";
import { boundsOf, type Frame } from "../../formats/pptx/read/geometry.js";
import type { Shape, Table } from "../../formats/pptx/read/shapes.js";
import type { TextBody } from "../../formats/pptx/read/text.js";
import type { XmlElement } from "../../formats/xml/element.js";

interface Paragraph {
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
  picture?: Part | undefined;
}

const DEFAULT_SIZE = 18;
const UNREAD_PICTURE = "#c3cad4";
/** The usual meaning of the names that slides use for a theme's first four colours. */
const ROLES: Readonly<Record<string, string>> = { tx1: "dk1", bg1: "lt1", tx2: "dk2", bg2: "lt2" };

type Maybe = XmlElement | undefined;

function colourOf({ master, theme }: Slide, fill: Maybe): string | undefined {
  const name = fill?.child("a:schemeClr")?.attributes.val ?? "";
  const mapped = master?.child("p:clrMap")?.attributes[name] ?? ROLES[name] ?? name;
  const source = name ? theme?.child("a:themeElements", "a:clrScheme", `a:${mapped}`) : fill;
  const { val, lastClr } = source?.children[0]?.attributes ?? {};
  const hex = lastClr ?? val ?? "";
  return /^[\da-f]{6}$/i.test(hex) ? `#${hex}` : undefined;
}

export function backgroundOf(slide: Slide): string {
  const ground = [slide.root, slide.layout?.xml, slide.master]
    .map((root) => root?.child("p:cSld", "p:bg"))
    .find(Boolean);
  return colourOf(slide, ground?.child("p:bgPr", "a:solidFill") ?? ground?.child("p:bgRef")) ?? "#ffffff";
}

function paragraphsOf(slide: Slide, { paragraphs }: TextBody, fallback?: Maybe): Paragraph[] {
  return paragraphs.map(({ text, bullet, numbered, runs: [{ size, bold }], fill, align }) => ({
    text: text && bullet && !numbered ? `• ${text}` : text,
    size,
    bold,
    colour: colourOf(slide, fill ?? fallback) ?? "#000000",
    align,
  }));
}

function cellsOf(slide: Slide, { widths, rows }: Table, frame: Frame): Item[] {
  let y = frame.y;
  return rows.flatMap((row) => {
    const height = row.height || Math.max(frame.height / rows.length, DEFAULT_SIZE);
    let x = frame.x;
    const cells = row.cells.map(({ element, body }, column) => {
      const width = widths[column] ?? 0;
      const fill = colourOf(slide, element.child("a:tcPr", "a:solidFill"));
      x += width;
      return {
        x: x - width,
        y,
        width,
        height,
        fill,
        outlined: true,
        anchor: "ctr",
        paragraphs: paragraphsOf(slide, body),
      };
    });
    y += height;
    return cells;
  });
}

function sketchOf(slide: Slide, shape: Shape): Item[] {
  const { kind, element, body, table } = shape;
  const frame = boundsOf(shape);
  if (table) return cellsOf(slide, table, frame);
  if (kind === "picture") {
    const id = element.child("p:blipFill", "a:blip")?.attributes["r:embed"];
    return [{ ...frame, paragraphs: [], fill: UNREAD_PICTURE, picture: shape.part.relationship(id)?.part }];
  }
  if (kind !== "shape") {
    const label = { text: `[${kind}]`, size: DEFAULT_SIZE, bold: false, colour: "#4a5568", align: "ctr" };
    return [{ ...frame, fill: "#e4e8ee", anchor: "ctr", paragraphs: [label] }];
  }
  const fill = colourOf(slide, shape.fill);
  const paragraphs = paragraphsOf(slide, body, element.child("p:style", "a:fontRef"));
  return [{ ...frame, paragraphs, fill, anchor: body.anchor, outlined: !fill }];
}

/** Back to front: the master's and the layout's decoration, then the slide's own. */
export function itemsOf(slide: Slide): Item[] {
  const shapes = [...slide.decoration, ...slide.shapes].filter(({ placed, hidden }) => placed && !hidden);
  return shapes.flatMap((shape) => sketchOf(slide, shape));
}
