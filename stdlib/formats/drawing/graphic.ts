import type { Part } from "../opc/package.js";
import type { XmlElement } from "../xml/element.js";
import { chartLines } from "./chart/read.js";
import { diagramItems } from "./diagram.js";

/** The part that holds the chart or SmartArt of an `a:graphicData`, which is in `owner`. */
export function graphicPart(owner: Part, graphicData: XmlElement | undefined): Part | undefined {
  const [content] = graphicData?.all("c:chart", "cx:chart", "dgm:relIds") ?? [];
  return owner.relationship(content?.attributes["r:id"] ?? content?.attributes["r:dm"])?.part;
}

/**
 * The text of a chart or SmartArt: a chart's titles and a line for each series, or a diagram's items with their levels.
 * Undefined if the `a:graphicData` holds something else, or its part is missing.
 */
export function graphicLines(
  owner: Part,
  graphicData: XmlElement | undefined,
): Array<{ text: string; level?: number }> | undefined {
  const part = graphicPart(owner, graphicData);
  if (!part) return undefined;
  return graphicData?.child("dgm:relIds") ? diagramItems(part.xml) : chartLines(part).map((text) => ({ text }));
}
