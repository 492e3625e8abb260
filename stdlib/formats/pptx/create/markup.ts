import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { escapeXml } from "../../xml/escape.js";
import { EMU_PER_POINT, type Frame } from "../read/geometry.js";
import type { Colour, Slot } from "./design.js";

export const OOXML = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${OOXML}/officeDocument/2006/relationships`;
export const DRAWING_NAMESPACES = `xmlns:a="${OOXML}/drawingml/2006/main" xmlns:r="${RELATIONSHIPS}"`;
export const NAMESPACES = `${DRAWING_NAMESPACES} xmlns:p="${OOXML}/presentationml/2006/main"`;

/** Tints of the theme's colours, so that they follow a change of theme. */
const TINTS: Partial<Record<Colour, string>> = {
  muted: '<a:schemeClr val="tx1"><a:lumMod val="75000"/><a:lumOff val="25000"/></a:schemeClr>',
  rule: '<a:schemeClr val="bg2"><a:lumMod val="90000"/></a:schemeClr>',
};

export function emu(points: number): number {
  return Math.round(points * EMU_PER_POINT);
}

export function fill(colour: Colour | `#${string}`): string {
  if (colour.startsWith("#")) return `<a:solidFill><a:srgbClr val="${colour.slice(1).toUpperCase()}"/></a:solidFill>`;
  return `<a:solidFill>${TINTS[colour as Colour] ?? `<a:schemeClr val="${colour}"/>`}</a:solidFill>`;
}

function transform({ x, y, width, height }: Frame, prefix = "a"): string {
  return `<${prefix}:xfrm><a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/></${prefix}:xfrm>`;
}

export function rectangle(frame: Frame): string {
  return `${transform(frame)}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`;
}

/** What is left out is inherited. */
export interface Look {
  size?: number | undefined;
  bold?: boolean | undefined;
  colour?: Colour | undefined;
  align?: string | undefined;
}

/** An `rPr`, or one of the other elements of that form. */
export function runStyle(tag: string, { size, bold, colour }: Look, more = ""): string {
  const attributes = `${size ? ` sz="${Math.round(size * 100)}"` : ""}${bold === undefined ? "" : ` b="${+bold}"`}`;
  return `<a:${tag}${attributes}>${colour ? fill(colour) : ""}${more}</a:${tag}>`;
}

/** One paragraph, in which "\n" is a line break. `attributes` and `inner` go into its properties. */
export function paragraph(text: string, look: Look = {}, attributes = "", inner = ""): string {
  const backwards = RIGHT_TO_LEFT.test(/\p{L}/u.exec(text)?.[0] ?? "");
  const align = look.align ?? (backwards ? "r" : "");
  const properties = `<a:pPr${attributes}${align && ` algn="${align}"`}${backwards ? ' rtl="1"' : ""}>${inner}</a:pPr>`;
  const style = runStyle("rPr", look);
  const runs = text.split("\n").map((line) => line && `<a:r>${style}<a:t>${escapeXml(line)}</a:t></a:r>`);
  return `<a:p>${properties}${runs.join(`<a:br>${style}</a:br>`)}${runStyle("endParaRPr", look)}</a:p>`;
}

/** Text with no margins, which PowerPoint shrinks if someone adds to it. */
export function boxSettings(anchor: Slot["anchor"], inset = 0, top = 0): string {
  const insets = `lIns="${emu(inset)}" tIns="${emu(top)}" rIns="${emu(inset)}" bIns="0"`;
  return `<a:bodyPr wrap="square" ${insets} anchor="${anchor}"><a:normAutofit/></a:bodyPr>`;
}

/** Markup for a shape, once it has been given its id. `link` adds a relationship to its slide, and gives that id. */
export type Drawn = (id: number, link: (attachment: Attachment) => string) => string;

export type Attachment =
  { type: "image"; extension: string; bytes: Uint8Array } | { type: "chart"; xml: string; workbook: Uint8Array };

export function label(id: number, name: string, description = ""): string {
  return `<p:cNvPr id="${id}" name="${name}"${description && ` descr="${escapeXml(description)}"`}/>`;
}

interface ShapeOptions {
  name: string;
  /** The attributes of its `ph`. */
  placeholder?: string;
  frame?: Frame | undefined;
  colour?: Colour | undefined;
  settings?: string | undefined;
  listStyle?: string;
  paragraphs?: string;
}

export function shape(options: ShapeOptions): Drawn {
  const { name, placeholder, frame, colour, settings = "<a:bodyPr/>", listStyle = "", paragraphs } = options;
  const kind = placeholder
    ? `<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph ${placeholder}/></p:nvPr>`
    : `<p:cNvSpPr${colour ? "" : ' txBox="1"'}/><p:nvPr/>`;
  const looks = `<p:spPr>${frame ? rectangle(frame) : ""}${colour ? fill(colour) : ""}</p:spPr>`;
  const text = paragraphs ? `<p:txBody>${settings}<a:lstStyle>${listStyle}</a:lstStyle>${paragraphs}</p:txBody>` : "";
  return (id) => `<p:sp><p:nvSpPr>${label(id, name)}${kind}</p:nvSpPr>${looks}${text}</p:sp>`;
}

/** The frame of a table or a chart. */
export function graphic(name: string, frame: Frame, kind: "table" | "chart", content: string): string {
  return `<p:graphicFrame><p:nvGraphicFramePr>${name}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>${transform(frame, "p")}
<a:graphic><a:graphicData uri="${OOXML}/drawingml/2006/${kind}">${content}</a:graphicData></a:graphic></p:graphicFrame>`;
}

/** The `cSld` of a slide, layout, master or notes page. */
export function canvas(
  shapes: Drawn[],
  options: { name?: string; ground?: Colour | undefined; link?: Parameters<Drawn>[1] } = {},
): string {
  const { name, ground, link = () => "" } = options;
  const background = ground ? `<p:bg><p:bgPr>${fill(ground)}<a:effectLst/></p:bgPr></p:bg>` : "";
  const tree = `<p:nvGrpSpPr>${label(1, "")}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>`;
  const drawn = shapes.map((draw, index) => draw(index + 2, link)).join("");
  return `<p:cSld${name ? ` name="${name}"` : ""}>${background}<p:spTree>${tree}${drawn}</p:spTree></p:cSld>`;
}
