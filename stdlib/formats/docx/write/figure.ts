import { emu } from "../../drawing/paint.js";
import type { Part } from "../../opc/package.js";
import { descriptionOf, type FigureComponent } from "../../report/components.js";
import type { Picture, Size } from "../../report/figures.js";
import { POINTS_PER_PIXEL } from "../../units.js";
import { xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { namespaceUri } from "../../xml/namespaces.js";
import type { Destination } from "./destination.js";

/** A run that sets an `a:graphic` in the line. `description` is read out to those who can't see it. */
export function figureRun(graphic: XmlElement, { width, height }: Size, id: number, description: string): XmlElement {
  return xml`<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
    <wp:extent cx="${emu(width)}" cy="${emu(height)}"/><wp:docPr id="${id}" name="Figure ${id}" descr="${description}"/>
    ${graphic}</wp:inline></w:drawing></w:r>`;
}

/** Adds a picture to the part that will show it, and gives its `a:graphic`. */
export function pictureGraphic(part: Part, { type, bytes, width, height }: Picture): XmlElement {
  const { id } = part.addImage(bytes, type === "jpg" ? "jpeg" : type);
  return xml`<a:graphic><a:graphicData uri="${namespaceUri("pic") as string}"><pic:pic>
    <pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>
    <pic:blipFill><a:blip r:embed="${id}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
    <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/></a:xfrm>
    <a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic>`;
}

/** The run of a picture or a native chart. The libraries for them are large, and most edits need neither. */
export async function drawnFigure(
  figure: FigureComponent,
  { word, part, room, inputs, warnings }: Destination,
): Promise<XmlElement> {
  const { chartOf, pictureOf } = await import("../../report/figures.js");
  if (figure.kind === "image") {
    const picture = await pictureOf(figure, inputs, room, warnings);
    return figureRun(pictureGraphic(part, picture), picture, word.newId(), descriptionOf(figure));
  }
  const { addChart } = await import("../../drawing/chart/write.js");
  // Only its size is ours. Word lays it out, so what our own drawing had to cut doesn't apply.
  const { width, height } = chartOf(figure, room, new Set());
  const size = { width: width * POINTS_PER_PIXEL, height: height * POINTS_PER_PIXEL };
  return figureRun(addChart(part, figure.chart, size), size, word.newId(), descriptionOf(figure));
}
