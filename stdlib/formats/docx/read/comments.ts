import type { DocxComment } from "../../../documents/api.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { charactersOf, plainText, primaryChildren } from "../markup.js";
import type { WordFile } from "../word-file.js";

/** The id by which `commentsExtended.xml` knows a comment: that of its last paragraph. */
export function threadKey(comment: XmlElement): string | undefined {
  return comment.descendants("w:p").at(-1)?.attributes["w14:paraId"];
}

/** The words that each comment is on, by its id. Words that have since been struck out count if they are all. */
function commentedTexts(word: WordFile): Map<string | undefined, string> {
  const texts = new Map<string | undefined, { live: string; all: string }>();
  const open = new Set<{ live: string; all: string }>();
  const visit = (each: XmlElement): void => {
    const id = each.attributes["w:id"];
    if (each.name === "w:commentRangeStart") texts.set(id, { live: "", all: "" });
    const own = each.name.startsWith("w:commentRange") && texts.get(id);
    if (own && each.name.endsWith("Start")) open.add(own);
    else if (own) open.delete(own);
    if (!each.name.endsWith("Pr")) primaryChildren(each).forEach(visit);
    const text = each.name === "w:p" ? "\n" : (charactersOf(each) ?? "");
    for (const range of open) {
      range.all += text;
      if (each.name !== "w:delText") range.live += text;
    }
  };
  for (const { part } of word.stories) visit(part.xml);
  return new Map([...texts].map(([id, { live, all }]) => [id, live.trim() || all.trim()]));
}

export function commentsIn(word: WordFile): DocxComment[] {
  const comments = word.main.related("comments")?.xml.all("w:comment") ?? [];
  if (comments.length === 0) return [];
  const texts = commentedTexts(word);
  const entries = word.main.related("commentsExtended")?.xml.all("w15:commentEx") ?? [];
  const threads = new Map(entries.map(({ attributes }) => [attributes["w15:paraId"] ?? "", attributes]));
  const ids = new Map(comments.map((comment) => [threadKey(comment) ?? "", Number(comment.attributes["w:id"])]));
  return comments.map((comment) => {
    const { "w:id": id, "w:author": author = "", "w:date": date } = comment.attributes;
    const thread = threads.get(threadKey(comment) ?? "");
    const [on, parent] = [texts.get(id), thread?.["w15:paraIdParent"]];
    return {
      id: Number(id),
      author,
      ...(date && { date }),
      text: plainText(comment),
      ...(on && { on }),
      ...(parent && ids.has(parent) && { replyTo: ids.get(parent) as number }),
      ...(isTrue(thread?.["w15:done"]) && { resolved: true }),
    };
  });
}
