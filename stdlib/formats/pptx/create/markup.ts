import { type Colour, emu, solidFill } from "../../drawing/paint.js";
import type { Part } from "../../opc/package.js";
import { type Children, element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import type { Frame } from "../read/geometry.js";

/** Makes a shape for a slide, and adds to the slide the parts that it needs. */
export type Drawn = (slide: Part) => XmlElement;

export function transform({ x, y, width, height }: Frame, name = "a:xfrm"): XmlElement {
  const size = element("a:ext", { cx: emu(width), cy: emu(height) });
  return element(name, {}, [element("a:off", { x: emu(x), y: emu(y) }), size]);
}

export function rectangleGeometry(frame: Frame): Children {
  return [transform(frame), element("a:prstGeom", { prst: "rect" }, element("a:avLst"))];
}

/** Text with no margins, which PowerPoint shrinks if someone adds to it. */
export function boxSettings(anchor: string, inset = 0, top = 0): XmlElement {
  const insets = { lIns: emu(inset), tIns: emu(top), rIns: emu(inset), bIns: 0 };
  return element("a:bodyPr", { wrap: "square", ...insets, anchor }, element("a:normAutofit"));
}

/** A shape gets its id when it is put on a slide. */
export function label(name: string, descr?: string): XmlElement {
  return element("p:cNvPr", { id: 0, name, descr });
}

/** A filled rectangle. `text` is its settings and paragraphs. */
export function card(name: string, frame: Frame, colour: Colour, text?: Children): XmlElement {
  return xml`<p:sp><p:nvSpPr>${label(name)}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>
    <p:spPr>${rectangleGeometry(frame)}${solidFill(colour)}</p:spPr>${text && element("p:txBody", {}, text)}</p:sp>`;
}

/** A copy of a blank placeholder, with text. It is where its layout has it, unless it is given a frame. */
export function filled(blank: XmlElement, paragraphs: XmlElement[], frame?: Frame): XmlElement {
  const shape = blank.clone();
  shape.child("p:txBody")?.append(...paragraphs);
  if (frame) shape.put(element("p:spPr", {}, rectangleGeometry(frame)));
  return shape;
}

/** The frame of a table or a chart. */
export function graphicFrame(name: XmlElement, frame: Frame, graphic: XmlElement): XmlElement {
  return xml`<p:graphicFrame><p:nvGraphicFramePr>${name}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
    ${transform(frame, "p:xfrm")}${graphic}</p:graphicFrame>`;
}

export function slideNumber(shown: string): XmlElement {
  return xml`<a:p><a:fld id="{5B1F6C0E-3D52-4A7B-9C84-2E6A1D7F4B90}" type="slidenum"><a:rPr/><a:t>${shown}</a:t></a:fld></a:p>`;
}

/** Puts shapes in front of those in a `p:spTree`, with ids that none of them has. */
export function addShapes(tree: XmlElement, shapes: readonly XmlElement[]): void {
  let id = tree.descendants("p:cNvPr").reduce((most, { attributes }) => Math.max(most, Number(attributes.id) || 0), 0);
  for (const shape of shapes) tree.add(shape).children[0]?.child("p:cNvPr")?.set({ id: ++id });
}

/** The `p:cSld` of a slide, layout, master or notes page. */
export function canvas(
  shapes: readonly XmlElement[],
  { name, ground }: { name?: string; ground?: Colour | undefined } = {},
): XmlElement {
  const tree = xml`<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:spTree>`;
  addShapes(tree, shapes);
  const background = ground && xml`<p:bg><p:bgPr>${solidFill(ground)}<a:effectLst/></p:bgPr></p:bg>`;
  return element("p:cSld", { name }, [background, tree]);
}

export function masterColours(): XmlElement {
  return element("p:clrMapOvr", {}, element("a:masterClrMapping"));
}
