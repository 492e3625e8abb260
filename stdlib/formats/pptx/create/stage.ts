import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { runStyle } from "../../drawing/write-text.js";
import { element } from "../../xml/build.js";
import { headingOf, isMarginal, shownText } from "../read/content.js";
import type { Deck, Slide } from "../read/deck.js";
import { type Frame, frameArea } from "../read/geometry.js";
import { blankPlaceholder, contentSlots, layoutsOf, type SlideLayout, type Slot, slotFor } from "../read/layouts.js";
import { GAP, type Stage } from "./design.js";
import { boxSettings, filled } from "./markup.js";

/** What a slide is for, by the standard's name for such a layout. */
export type Purpose = "title" | "secHead" | "obj" | "titleOnly";

/** As shares of the slide, where its layouts have no such placeholder. */
const USUAL_PLACES: Readonly<Record<string, Frame>> = {
  title: { x: 0.06, y: 0.04, width: 0.88, height: 0.15 },
  ctrTitle: { x: 0.08, y: 0.25, width: 0.84, height: 0.28 },
  subTitle: { x: 0.08, y: 0.56, width: 0.84, height: 0.2 },
  body: { x: 0.06, y: 0.23, width: 0.88, height: 0.66 },
  ftr: { x: 0.06, y: 0.93, width: 0.7, height: 0.05 },
};
/** Their type, in points. */
const USUAL_SIZES: Readonly<Record<string, number>> = { title: 28, ctrTitle: 40, subTitle: 20, body: 20, ftr: 10 };
/** The index of a placeholder that its layout doesn't have. */
const NO_INDEX = `${2 ** 32 - 1}`;
/** A place for content that is smaller than this share of the slide is only for a caption. */
const LEAST_ROOM = 0.15;
/** The middle of a title is in this share of an ordinary slide, from its top. */
const TITLE_BAND = 0.27;
/** A footer that starts past this share of the room for content cuts it short. */
const FOOTER_BAND = 0.8;

export function holdsText({ role }: Slot): boolean {
  return role === "obj" || role === "body" || role === "subTitle";
}

export function largestSlot(slots: readonly Slot[]): Slot | undefined {
  return slots.toSorted((one, other) => frameArea(other.frame) - frameArea(one.frame))[0];
}

/** A deck's layouts, and which of them suits a new slide. */
export class DeckTemplate {
  readonly deck: Deck;
  readonly layouts: SlideLayout[];
  /** The slide that new ones should look like. */
  readonly model: Slide | undefined;
  private readonly chosen = new Map<Purpose, SlideLayout>();

  constructor(deck: Deck, model?: Slide) {
    this.deck = deck;
    this.layouts = layoutsOf(deck);
    this.model = model;
    if (this.layouts.length === 0) throw new Error(`${deck.file.path} has no layouts, so no slide can be added to it.`);
  }

  named(name: string): SlideLayout {
    const { layouts } = this;
    const found =
      layouts.find((each) => each.name === name) ??
      layouts.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (found) return found;
    const names = layouts.map((each) => each.name);
    throw new RangeError(
      `there is no layout ${shown(name)}.${didYouMean(name, names)} The layouts: ${names.map(shown).join(", ")}.`,
    );
  }

  layoutFor(purpose: Purpose): SlideLayout {
    const [best] = this.chosen.has(purpose)
      ? [this.chosen.get(purpose)]
      : this.layouts.toSorted((one, other) => this.aptness(other, purpose) - this.aptness(one, purpose));
    this.chosen.set(purpose, best as SlideLayout);
    return best as SlideLayout;
  }

  /** A layout's placeholder of this type, or else one that carries its own place and looks. */
  slot(layout: SlideLayout, type: "title" | "ctrTitle" | "subTitle" | "ftr"): Slot {
    const role = type === "ctrTitle" ? "title" : type;
    const own = layout.slots.find((slot) => slot.role === role && slot.placed);
    const second = type === "subTitle" ? largestSlot(contentSlots(layout).filter(holdsText)) : undefined;
    return own ?? second ?? this.improvised(layout, type);
  }

  /** Where content goes on a layout: in `main`, or else where the usual layout for content has it. */
  stage(layout: SlideLayout, main?: Slot): Stage {
    const usual = this.mainSlot(this.layoutFor("obj"));
    const title = this.slot(layout, "title").frame;
    const { frame } = main ?? usual ?? this.improvised(layout, "body");
    const under = title.y + title.height;
    const isCovered = !main && under > frame.y + 1 && under < frame.y + frame.height / 2;
    const top = isCovered ? under + GAP.down / 2 : frame.y;
    const printed = this.deck.designOf(layout.part).decoration.filter(shownText);
    const footers = [...layout.slots.filter(isMarginal), ...printed].filter(
      (shape) => shape.frame.y > frame.y + frame.height * FOOTER_BAND,
    );
    const bottom = Math.min(frame.y + frame.height, ...footers.map((shape) => shape.frame.y));
    const room = isCovered || bottom < frame.y + frame.height ? { ...frame, y: top, height: bottom - top } : frame;
    const body = main && holdsText(main) ? main : this.improvised(layout, "body", room);
    return {
      room,
      body,
      font: this.deck.designOf(layout.part).sources.fonts?.child("a:minorFont", "a:latin")?.attributes.typeface ?? "",
    };
  }

  /** The one large place for a layout's content. */
  mainSlot(layout: SlideLayout): Slot | undefined {
    const slot = largestSlot(
      contentSlots(layout)
        .filter(({ role, body }) => role !== "subTitle" && !body.irregular)
        .filter(holdsText),
    );
    return slot && frameArea(slot.frame) >= LEAST_ROOM * this.deck.width * this.deck.height ? slot : undefined;
  }

  /** Each reason outweighs all those after it. Most layouts that people make have no type, so their placeholders tell. */
  private aptness(layout: SlideLayout, purpose: Purpose): number {
    const [slots, main] = [contentSlots(layout), this.mainSlot(layout)];
    const title = layout.slots.find(({ role }) => role === "title");
    const isCover =
      layout.type === "title" ||
      slots.some(({ role }) => role === "subTitle") ||
      title?.blank.descendants("p:ph")[0]?.attributes.type === "ctrTitle";
    const isDivider = layout.type === "secHead" || /section|divider|chapter/i.test(layout.name);
    const isPlain =
      !isCover &&
      !isDivider &&
      title !== undefined &&
      !title.body.irregular &&
      title.frame.y + title.frame.height / 2 < this.deck.height * TITLE_BAND;
    const suits = {
      title: isCover,
      secHead: isDivider,
      obj: isPlain && main !== undefined,
      titleOnly: isPlain && (slots.length === 0 || (slots.length === 1 && main !== undefined)),
    }[purpose];
    const opening = this.deck.parts[0]?.related("slideLayout");
    const isModel = layout.part === this.model?.layout;
    const reasons = [
      suits && title !== undefined,
      title !== undefined,
      purpose === "title" && layout.part === opening,
      layout.part.related("slideMaster") ===
        (purpose === "title" ? opening : this.model?.layout)?.related("slideMaster"),
      !suits && purpose !== "title" && isPlain,
      slots.length === { title: 1, obj: 1, secHead: 0, titleOnly: 0 }[purpose] || layout.type === purpose,
      isModel && (purpose !== "title" || suits) && (!isCover || purpose === "title"),
      layout.type === purpose,
      purpose === "obj" && main?.role === "obj",
    ];
    return reasons.reduce((score, holds) => 2 * score + +holds, 0);
  }

  private improvised(layout: SlideLayout, type: string, room?: Frame): Slot {
    const { deck, model } = this;
    const { x, y, width, height } = USUAL_PLACES[type] as Frame;
    const usual = { x: x * deck.width, y: y * deck.height, width: width * deck.width, height: height * deck.height };
    // In a deck made of text boxes, a title goes where its neighbour's is.
    const seen = type === "title" && model ? headingOf(deck, model) : undefined;
    const like =
      seen && seen.frame.y + seen.frame.height < deck.height / 3 && seen.frame.width > deck.width / 2
        ? seen
        : undefined;
    const [{ align, runs } = { align: "l", runs: [] }] = like?.body.paragraphs ?? [];
    const name = { ctrTitle: "title", subTitle: "subtitle", ftr: "footer" }[type] ?? type;
    const blank = filled(
      blankPlaceholder(name, { type, idx: name === "title" ? undefined : NO_INDEX }),
      [],
      room ?? like?.frame ?? usual,
    );
    const text = blank.ensure("p:txBody");
    text.put(boxSettings(like?.body.anchor ?? (name === "title" ? "b" : "t"), like?.body.insets.left));
    const look = { size: runs[0]?.size ?? (USUAL_SIZES[type] as number), bold: runs[0]?.bold };
    const font = runs[0]?.font ? element("a:latin", { typeface: runs[0].font }) : undefined;
    const levels = type === "body" ? [0, 1, 2, 3, 4] : [0];
    for (const level of levels) {
      const style = runStyle("a:defRPr", { ...look, size: look.size - 2 * Math.min(level, 2) }, font);
      text.ensure("a:lstStyle").append(element(`a:lvl${level + 1}pPr`, { algn: align }, style));
    }
    return slotFor(deck, layout.part, blank);
  }
}
