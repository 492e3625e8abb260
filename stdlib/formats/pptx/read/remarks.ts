import { firstFew } from "../../../../src/support/wording.js";
import type { SlideText } from "../../../slides/api.js";
import { graphicLines } from "../../drawing/graphic.js";
import { isInvisible, oneLine, paragraphTexts, pieceText } from "../../drawing/read-text.js";
import type { Relationship } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import { shownText } from "./content.js";
import type { Deck, Slide } from "./deck.js";
import { boundsOf } from "./geometry.js";
import { graphicDataOf, type Shape } from "./shapes.js";

/** What a slide has besides its words. */
export type Remarks = Pick<SlideText, "links" | "comments" | "note">;

/** Of each kind of thing in a note. */
const MAX_NAMED = 5;
const MAX_NAME_CHARACTERS = 200;

function linksOf(deck: Deck, { part, shapes }: Slide): NonNullable<Remarks["links"]> {
  const linkOf = (holder: XmlElement | undefined): Relationship | undefined =>
    part.relationship(holder?.child("a:hlinkClick")?.attributes["r:id"]);
  const found: Array<{ link: Relationship | undefined; text: string }> = [];
  for (const shape of shapes.filter(({ hidden }) => !hidden)) {
    found.push({ link: linkOf(shape.element.children[0]?.child("p:cNvPr")), text: shownText(shape) || shape.name });
    for (const paragraph of shape.element.descendants("a:p")) {
      let last: (typeof found)[number] | undefined;
      for (const run of paragraph.all("a:r", "a:fld")) {
        const [link, text] = [linkOf(run.child("a:rPr")), pieceText(run)];
        if (last && last.link?.target === link?.target) last.text += text;
        else last = found[found.push({ link, text }) - 1];
      }
    }
  }
  return found.flatMap(({ link, text }) => {
    const slide = link?.part && deck.parts.indexOf(link.part) + 1;
    return link?.external || slide
      ? { text: text.trim(), ...(slide ? { slide } : { url: link?.target as string }) }
      : [];
  });
}

/** Both the old kind and the threaded kind, with each reply after what it answers. */
function commentsOf({ file }: Deck, { part }: Slide): NonNullable<Remarks["comments"]> {
  const comments = part.allRelated("comments").flatMap(({ xml }) => xml.descendants("p:cm", "p188:cm", "p188:reply"));
  if (comments.length === 0) return [];
  const people = ["commentAuthors", "authors"].flatMap((type) => file.main.related(type)?.xml.children ?? []);
  const names = new Map(people.map(({ attributes }) => [attributes.id, attributes.name]));
  return comments.map((comment) => ({
    author: names.get(comment.attributes.authorId) ?? "",
    text: comment.child("p:text")?.text ?? paragraphTexts(comment.child("p188:txBody")).join("\n"),
    ...((comment.name === "p188:reply" || comment.descendants("p15:parentCm").length > 0) && { reply: true }),
    ...(comment.attributes.status === "resolved" && { resolved: true }),
  }));
}

/** What a shape is, if it is something that text can't give. */
function unreadKind({ kind, element, part, fill }: Shape): string | undefined {
  const played = element.children[0]
    ?.child("p:nvPr")
    ?.children.find(({ name }) => /^a:(video|audio|wavAudio)/.test(name));
  if (played) return played.name.includes("video") ? "video" : "sound";
  if (kind === "picture" || fill?.name === "a:blipFill") return "picture";
  if (kind === "object") return element.name === "p:contentPart" ? "ink drawing" : "embedded object";
  if (kind !== "chart" && kind !== "diagram") return undefined;
  return graphicLines(part, graphicDataOf(element))?.length ? undefined : `${kind} with no text or saved data`;
}

function hasWords({ element, kind }: Shape): boolean {
  return kind === "chart" || kind === "diagram" || element.descendants("a:t").some(({ text }) => text.trim() !== "");
}

function listed(shapes: Shape[]): string {
  return firstFew(shapes, MAX_NAMED, ({ element, name }) => {
    const description = element.children[0]?.child("p:cNvPr")?.attributes.descr ?? "";
    // Some programs put the picture itself there.
    return JSON.stringify(
      (/^(data:|$)/.test(description) ? name : oneLine([description])).slice(0, MAX_NAME_CHARACTERS),
    );
  });
}

function noteOf({ width, height }: Deck, { shapes }: Slide): string {
  const shown = shapes.filter(({ hidden }) => !hidden);
  const kinds = shown.map(unreadKind);
  const unread = [...new Set(kinds)].flatMap((kind) =>
    kind ? `${kind} ${listed(shown.filter((_, at) => kinds[at] === kind))}` : [],
  );
  const hasInvisible = ({ element }: Shape): boolean =>
    element.descendants("a:r").some((run) => isInvisible([run.child("a:rPr")]));
  const hidden = shapes.filter(
    (shape) => hasWords(shape) && (shape.hidden ? shape.role !== "title" : hasInvisible(shape)),
  );
  const outside = shown.filter((shape) => {
    const { x, y, ...size } = boundsOf(shape);
    return shape.placed && hasWords(shape) && (x >= width || y >= height || x + size.width < 0 || y + size.height < 0);
  });
  const sentences = [
    unread.length > 0 && `Not read as text: ${unread.join("; ")}.`,
    hidden.length > 0 && `Hidden text is left out, in ${listed(hidden)}.`,
    outside.length > 0 && `Beside the slide, where the show doesn't show it: ${listed(outside)}.`,
    paragraphTexts(shapes[0]?.element.ancestor("p:cSld")).some((text) => text.includes("\ufffd")) &&
      "\ufffd stands for a sign that has no character.",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function remarksOf(deck: Deck, slide: Slide): Remarks {
  const [links, comments, note] = [linksOf(deck, slide), commentsOf(deck, slide), noteOf(deck, slide)];
  return { ...(links.length > 0 && { links }), ...(comments.length > 0 && { comments }), ...(note && { note }) };
}
