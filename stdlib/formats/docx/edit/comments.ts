import { randomInt } from "node:crypto";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { everyShown, valued } from "../markup.js";
import { commentsIn, threadKey } from "../read/comments.js";
import type { WordFile } from "../word-file.js";
import { paragraphOf, propertiesOf } from "../write/text.js";
import type { TextMatch } from "./find.js";
import type { Tracker } from "./tracker.js";

const ANCHORS = ["w:commentRangeStart", "w:commentRangeEnd", "w:commentReference"];
/** Word requires a paragraph's id to be below this. */
const PARAGRAPH_IDS = 0x7fff_ffff;

function styleOf({ styles }: WordFile, property: string, name: string): XmlElement[] {
  const id = styles.named(name)?.attributes["w:styleId"];
  return id ? [valued(property, id)] : [];
}

function signRun(word: WordFile, sign: XmlElement): XmlElement {
  return element("w:r", {}, [propertiesOf("w:rPr", ...styleOf(word, "w:rStyle", "annotation reference")), sign]);
}

/** Gives the comment, and the start, end and reference that tie it to its place. */
function newComment(word: WordFile, author: string, text: string): [XmlElement, XmlElement, XmlElement, XmlElement] {
  const id = { "w:id": word.newId() };
  const format = { paragraph: styleOf(word, "w:pStyle", "annotation text"), run: [] };
  const paragraphs = text.split(/\r?\n/).map((line) => paragraphOf([{ text: line }], format));
  paragraphs[0]?.child("w:r")?.before(signRun(word, element("w:annotationRef")));
  const initials = author
    .match(/(?<!\p{L})\p{L}/gu)
    ?.slice(0, 3)
    .join("");
  const about = { "w:author": author, "w:date": new Date().toISOString().replace(/\.\d+/, ""), "w:initials": initials };
  const comment = word.ensurePart("comments").add(element("w:comment", { ...id, ...about }, paragraphs));
  return [
    comment,
    element("w:commentRangeStart", id),
    element("w:commentRangeEnd", id),
    signRun(word, element("w:commentReference", id)),
  ];
}

function commentWith(word: WordFile, id: number): XmlElement {
  const comments = word.main.related("comments")?.xml.all("w:comment") ?? [];
  const ids = comments.map(({ attributes }) => Number(attributes["w:id"]));
  const comment = comments[ids.indexOf(id)];
  if (comment) return comment;
  const known =
    ids.length > 0 ? `docx.revisions lists them: ${ids.slice(0, 20).join(", ")}.` : "The document has none.";
  throw new Error(`there is no comment with the id ${id}. ${known}`);
}

/** The first comment of a thread, and then its replies. */
function threadOf(word: WordFile, id: number): XmlElement[] {
  commentWith(word, id);
  const all = commentsIn(word);
  const head = all.find((each) => each.id === id)?.replyTo ?? id;
  return [head, ...all.flatMap((each) => (each.replyTo === head ? each.id : []))].map((each) =>
    commentWith(word, each),
  );
}

/** A comment's entry in the part that records replies and what is resolved. It is added if need be. */
function entryOf(word: WordFile, comment: XmlElement): XmlElement {
  const key = threadKey(comment) ?? randomInt(1, PARAGRAPH_IDS).toString(16).toUpperCase().padStart(8, "0");
  (comment.descendants("w:p").at(-1) ?? comment.ensure("w:p")).set({ "w14:paraId": key });
  const entries = word.ensurePart("commentsExtended", "w15:commentsEx");
  const known = entries.children.find(({ attributes }) => attributes["w15:paraId"] === key);
  return known ?? entries.add(element("w15:commentEx", { "w15:paraId": key, "w15:done": 0 }));
}

function anchorsOf(word: WordFile, comments: readonly XmlElement[]): XmlElement[] {
  const ids = comments.map(({ attributes }) => attributes["w:id"]);
  return word.stories
    .flatMap(({ part }) => part.xml.descendants(...ANCHORS))
    .filter(({ attributes }) => ids.includes(attributes["w:id"]));
}

/** Gives the new comment's id. */
export function addComment(tracker: Tracker, { passage, start, end }: TextMatch, author: string, text: string): string {
  const { word } = tracker;
  // Microsoft's validator refuses a comment inside a note, so it goes on the note's number in the body.
  const note = passage.last.ancestor("w:footnote", "w:endnote");
  const number = note && everyShown(word.body, `${note.name}Reference`).find((each) => word.noteOf(each) === note);
  const runs = number?.parent ? [number.parent] : passage.isolate(start, end);
  const [comment, opening, closing, reference] = newComment(word, author, text);
  tracker.place(runs[0] as XmlElement, "before", opening);
  tracker.place(runs.at(-1) as XmlElement, "after", closing, reference);
  return comment.attributes["w:id"] ?? "";
}

export function addReply(tracker: Tracker, to: number, author: string, text: string): string {
  const { word } = tracker;
  const thread = threadOf(word, to);
  const anchors = anchorsOf(word, thread);
  const [start, end, sign] = ANCHORS.map((name) => anchors.findLast((each) => each.name === name));
  if (!sign?.parent)
    throw new Error(`comment ${to} is not tied to any place in the text, so Word would not show a reply.`);
  const [comment, opening, closing, reference] = newComment(word, author, text);
  tracker.place(sign.parent, "after", ...(start && end ? [closing] : []), reference);
  if (end) start?.after(opening);
  const parent = entryOf(word, thread[0] as XmlElement).attributes["w15:paraId"];
  entryOf(word, comment).set({ "w15:paraIdParent": parent });
  return comment.attributes["w:id"] ?? "";
}

export function resolveComment(word: WordFile, id: number): void {
  for (const comment of threadOf(word, id)) entryOf(word, comment).set({ "w15:done": 1 });
}

/** The first comment of a thread takes its replies with it. */
export function deleteComment(word: WordFile, id: number): void {
  const [thread, comment] = [threadOf(word, id), commentWith(word, id)];
  const doomed = thread[0] === comment ? thread : [comment];
  for (const anchor of anchorsOf(word, doomed)) {
    const run =
      anchor.parent?.name === "w:r" &&
      anchor.parent.children.every((each) => each === anchor || each.name === "w:rPr") &&
      anchor.parent;
    (run || anchor).remove();
  }
  removeComments(word, doomed);
}

/** Removes comments, and what other parts record about them. */
export function removeComments({ main }: WordFile, comments: readonly XmlElement[]): void {
  const keys = new Set(comments.flatMap((comment) => threadKey(comment) ?? []));
  for (const comment of comments) comment.remove();
  for (const part of ["commentsExtended", "commentsIds", "commentsExtensible"].flatMap((type) =>
    main.allRelated(type),
  )) {
    for (const entry of [...part.xml.children]) {
      const {
        "w15:paraId": first,
        "w16cid:paraId": second,
        "w16cid:durableId": durable,
        "w16cex:durableId": third,
      } = entry.attributes;
      if (!keys.has(first ?? second ?? third ?? "")) continue;
      if (durable) keys.add(durable);
      entry.remove();
    }
  }
}
