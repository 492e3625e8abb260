import { copyPart } from "../../opc/copy-part.js";
import type { Part } from "../../opc/package.js";

/** What a copy shares with its original. All else, such as its charts and notes, is its own. */
const SHARED = new Set([
  "slideLayout",
  "notesMaster",
  "slide",
  "image",
  "hdphoto",
  "media",
  "video",
  "audio",
  "comments",
]);

/** A copy of a slide, without its comments. It has yet to be given a place in the show. */
export function duplicateSlide(slide: Part): Part {
  const copy = copyPart(slide, ({ type, part }) => (SHARED.has(type) ? part : undefined));
  for (const { id, type } of copy.relationships) if (type === "comments") copy.unlink(id);
  // Comments, and merges of two people's copies, know a slide by its creation id.
  for (const each of copy.xml.descendants("p14:creationId", "p188:commentRel")) each.parent?.remove();
  for (const list of copy.xml.descendants("p:extLst")) if (list.children.length === 0) list.remove();
  return copy;
}
