import type { XmlElement } from "../../xml/element.js";
import { markKind } from "../revisions/marks.js";
import type { WordFile } from "../word-file.js";

/** Each can be in a document only once. */
const SINGULAR =
  /^w:(?:bookmark(?:Start|End)|perm(?:Start|End)|comment(?:Range(?:Start|End)|Reference)|move\w+Range\w+)$/;

/** Makes a copy fit to stand beside its original: it gets ids of its own, and loses its bookmarks and comments. */
export function renewIds(word: WordFile, copy: XmlElement): XmlElement {
  const ranges = new Map<string, number>();
  const shapes = new Map<string | undefined, string>();
  for (const each of [copy, ...copy.descendants()]) {
    const { name, attributes } = each;
    if (SINGULAR.test(name)) each.remove();
    else if (/^w:customXml\w+Range/.test(name)) {
      const old = attributes["w:id"] ?? "";
      each.set({ "w:id": ranges.set(old, ranges.get(old) ?? word.newId()).get(old) });
    } else if (markKind(each)) each.set({ "w:id": word.newId() });
    else if (name === "wp:docPr") each.set({ id: word.newId() });
    else if (name === "w:id") each.set({ "w:val": word.newId() });
    else if (name.startsWith("v:")) {
      // A shape names the definition of its outline, which comes before it, as "#id".
      if (attributes.id)
        each.set({ id: shapes.set(`#${attributes.id}`, `shape${word.newId()}`).get(`#${attributes.id}`) });
      if (shapes.has(attributes.type)) each.set({ type: `#${shapes.get(attributes.type)}` });
    } else each.set({ "w14:paraId": undefined, "w14:textId": undefined });
  }
  return copy;
}
