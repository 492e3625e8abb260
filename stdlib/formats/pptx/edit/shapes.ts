import { type NewParagraph, rewriteText } from "../../drawing/edit-text.js";
import { percentage } from "../../drawing/paint.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { linesWithin } from "../create/fitting.js";
import { transform } from "../create/markup.js";
import { frameWithin, pictureElement, pictureFill, type SlidePicture } from "../create/picture-panel.js";
import type { Deck } from "../read/deck.js";
import { placementOf } from "../read/geometry.js";
import type { Shape } from "../read/shapes.js";
import { dropAnimations } from "./traces.js";

/** What "shrink on overflow" may scale text to, in turn. */
const SCALES = [1, 0.925, 0.85, 0.775, 0.7, 0.625, 0.55];

/** A shape that is saved twice, for new programs and old, keeps only the form that was edited. */
export function dropFallback({ element: shape }: Shape): void {
  shape.ancestor("mc:Choice")?.parent?.child("mc:Fallback")?.setChildren([]);
}

/** PowerPoint works out "shrink on overflow" only as someone types, and saves the result. */
function refit(read: () => Shape): void {
  const { element: shape, body, frame } = read();
  if (body.fit !== "shrink" || body.irregular) return;
  const { left, top, right, bottom } = body.insets;
  const room = { width: body.wraps ? frame.width - left - right : Infinity, height: frame.height - top - bottom };
  const settings = shape.ensure("p:txBody", "a:bodyPr");
  const fits = (): boolean => linesWithin(read().body.paragraphs, room).whole;
  if (!settings.child("a:normAutofit")?.attributes.fontScale && fits()) return;
  for (const scale of SCALES) {
    settings.put(element("a:normAutofit", { fontScale: scale < 1 ? percentage(scale) : undefined }));
    if (fits()) return;
  }
}

export function setText(deck: Deck, shape: Shape, paragraphs: NewParagraph[]): void {
  const { part, ids } = shape;
  rewriteText(shape.element, paragraphs);
  const isPastEnd = (range: XmlElement): boolean => Number(range.attributes.end) >= paragraphs.length;
  dropAnimations(part, (target) => target.attributes.spid === ids[0] && target.descendants("p:pRg").some(isPastEnd));
  dropFallback(shape);
  refit(() => deck.slideIn(part).shapes.find((each) => each.element === shape.element) as Shape);
}

/** Puts a picture in the place of another, or in an empty placeholder. It is never stretched. */
export function setPicture(shape: Shape, picture: SlidePicture, fit: "contain" | "cover" | undefined): void {
  const { part, element: old, frame, role } = shape;
  const looks = old.ensure("p:spPr");
  const stated = looks.child("a:xfrm");
  const isCropped = old.descendants("a:srcRect").some(({ attributes }) => Object.values(attributes).some(Number));
  const isShaped = looks.child("a:custGeom") || (looks.child("a:prstGeom")?.attributes.prst ?? "rect") !== "rect";
  const covers = fit ? fit === "cover" : role === "pic" || isCropped || isShaped || shape.fill?.name === "a:blipFill";
  const within = covers ? frame : frameWithin(frame, picture);
  if (!covers) {
    // In a group its own coordinates are not the slide's.
    const own = stated ? placementOf(stated).frame : frame;
    const [width, height] = [
      (own.width * within.width) / frame.width || 0,
      (own.height * within.height) / frame.height || 0,
    ];
    const moved = { x: own.x + (own.width - width) / 2, y: own.y + (own.height - height) / 2, width, height };
    looks.put(transform(moved).set({ rot: stated?.attributes.rot }));
  }
  old.children[0]?.child("p:cNvPr")?.set({ descr: picture.name, title: undefined });
  if (old.name === "p:pic") old.put(pictureFill(part, picture, within));
  else if (shape.fill?.name === "a:blipFill") looks.put(pictureFill(part, picture, within, "a:blipFill"));
  else {
    const made = pictureElement(part, picture, within);
    made.put(looks);
    for (const kept of old.children[0]?.all("p:cNvPr", "p:nvPr") ?? [])
      made.children[0]?.child(kept.name)?.replaceWith(kept);
    old.replaceWith(made);
  }
}
