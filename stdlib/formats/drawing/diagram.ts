import { groupBy } from "../../../src/support/lists.js";
import type { XmlElement } from "../xml/element.js";
import { oneLine, paragraphTexts } from "./read-text.js";

/** The text of a SmartArt diagram's data part, in the order and at the levels of its text pane. */
export function diagramItems(data: XmlElement): Array<{ text: string; level: number }> {
  const points = new Map(data.descendants("dgm:pt").map((point) => [point.attributes.modelId, point]));
  const links = data
    .descendants("dgm:cxn")
    .map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf")
    .sort((one, other) => Number(other.srcOrd) - Number(one.srcOrd));
  const below = groupBy(links, ({ srcId }) => srcId);
  const owned = new Set(links.flatMap(({ destId, parTransId, sibTransId }) => [destId, parTransId, sibTransId]));
  const roots = [...points].filter(([id]) => !owned.has(id)).reverse();
  const pending = roots.map(([id, { attributes }]) => ({ id, level: attributes.type === "doc" ? -1 : 0 }));
  const items: Array<{ text: string; level: number }> = [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const point = points.get(next.id);
    // Each is visited once, though a damaged diagram may lead back to it.
    if (!point || !points.delete(next.id)) continue;
    const text = oneLine(paragraphTexts(point));
    if (text) items.push({ text, level: Math.max(next.level, 0) });
    const level = next.level + 1;
    // The arrows and lines that lead to and from a box can have words too.
    for (const { parTransId, destId, sibTransId } of below.get(next.id) ?? []) {
      for (const id of [sibTransId, destId, parTransId]) pending.push({ id, level });
    }
  }
  return items;
}
