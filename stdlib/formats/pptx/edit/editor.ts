import { shown } from "../../../../src/support/arguments.js";
import { messageOf } from "../../../../src/support/errors.js";
import type { Part } from "../../opc/package.js";
import type { Rule } from "../../text/replace-text.js";
import { SlideMaker } from "../create/new-slides.js";
import type { SlidePicture } from "../create/picture-panel.js";
import { DeckTemplate } from "../create/stage.js";
import { shownText } from "../read/content.js";
import type { Deck } from "../read/deck.js";
import { duplicateSlide } from "./duplicate.js";
import { setNotes } from "./notes.js";
import { DeckReplacer, type Reach } from "./replace.js";
import type { SlideOperation } from "./schema.js";
import { editShape } from "./shape-operations.js";
import { type Placing, Show } from "./show.js";
import { refreshProperties } from "./traces.js";

type Of<Name> = Extract<SlideOperation, { op: Name }>;
type SlideName = number | string;

/** Says what an operation did, once the slides' places are known. */
type Account = (place: (part: Part) => string) => string;

/** One call's edits of a deck. */
export class DeckEditor {
  readonly warnings: Set<string>;
  private readonly deck: Deck;
  private readonly show: Show;
  private readonly pictures: ReadonlyMap<string | undefined, SlidePicture>;
  private readonly names = new Map<string, Part>();
  private readonly replacers: DeckReplacer[] = [];
  private readonly accounts: Account[] = [];
  /** The operation in hand, for messages. */
  private label = "";
  private arePropertiesStale = false;

  constructor(deck: Deck, pictures: DeckEditor["pictures"] = new Map(), warnings = new Set<string>()) {
    this.deck = deck;
    this.show = new Show(deck);
    this.pictures = pictures;
    this.warnings = warnings;
  }

  async apply(operations: readonly SlideOperation[]): Promise<void> {
    for (const [index, operation] of operations.entries()) {
      const slide =
        "slide" in operation && operation.slide !== undefined
          ? `, slide ${[operation.slide].flat().map(shown).join(", ")}`
          : "";
      this.label = `operations[${index}] (${operation.op}${slide}): `;
      try {
        this.accounts.push(await this.run(operation));
      } catch (cause) {
        throw new Error(`${this.label}${messageOf(cause)} Nothing was written.`, { cause });
      }
    }
  }

  /** Replaces text on some slides or, with none given, everywhere. Gives the count for each slide. */
  replace(
    rules: readonly Rule[],
    reach: Reach,
    slides?: readonly Part[],
  ): { counts: Map<Part, number>; all: DeckReplacer["replacer"] } {
    const replacer = new DeckReplacer(this.deck, rules, reach, this.warn);
    this.replacers.push(replacer);
    const counts = new Map((slides ?? this.show.parts).map((part) => [part, replacer.inSlide(part)]));
    if (!slides) replacer.inRest();
    const limits = [slides && "on the chosen slides", !reach.notes && "without its notes"].filter(Boolean).join(", ");
    replacer.replacer.requireMatch(this.deck.file.path + (limits && ` (${limits})`));
    return { counts, all: replacer.replacer };
  }

  /** Gives the number of slides, and a line for each operation. */
  finish(): { slides: number; changes: string[] } {
    if (this.show.length === 0 && this.deck.parts.length > 0)
      throw new RangeError("the operations leave no slides. Keep one, or add one.");
    const order = this.show.finish();
    for (const replacer of this.replacers) replacer.rename();
    if (this.arePropertiesStale) refreshProperties(this.deck, order);
    const charts = order[0]?.allRelated("chart") ?? [];
    if (order[0]?.changed || charts.some(({ changed }) => changed)) this.deck.file.dropThumbnail();
    const place = (part: Part): string =>
      order.includes(part) ? `slide ${order.indexOf(part) + 1}` : "a slide that was then removed";
    return { slides: order.length, changes: this.accounts.map((account) => account(place)) };
  }

  private readonly warn = (text: string): void => void this.warnings.add(this.label + text);

  private async run(operation: SlideOperation): Promise<Account> {
    switch (operation.op) {
      case "add":
        return this.add(operation);
      case "remove":
        for (const part of operation.slide.map((name) => this.part(name))) this.show.remove(part);
        return () => `removed what was slide ${operation.slide.join(", ")}`;
      case "move": {
        const part = this.part(operation.slide);
        if ((operation.to ?? operation.after) === undefined)
          throw new TypeError('give "to", its place in the result, or "after", the slide that it should follow.');
        this.show.place(part, this.placing(operation));
        return (place) => `what was slide ${operation.slide} is ${place(part)}`;
      }
      case "duplicate": {
        const original = this.part(operation.slide);
        const copy = this.insert([duplicateSlide(original)], operation, original)[0] as Part;
        return (place) => `${place(copy)} is a copy of ${place(original)}`;
      }
      case "setHidden": {
        const parts = operation.slide.map((name) => this.part(name));
        this.arePropertiesStale = true;
        for (const part of parts) part.xml.set({ show: operation.hidden ? 0 : undefined });
        return (place) => `${parts.map(place).join(", ")}: ${operation.hidden ? "hidden" : "shown"}`;
      }
      case "setNotes": {
        const part = this.part(operation.slide);
        this.arePropertiesStale ||= !part.related("notesSlide");
        setNotes(this.deck, part, operation.text);
        return (place) => `${place(part)}: set its notes`;
      }
      case "replace": {
        const slides = operation.slide?.map((name) => this.part(name));
        const { count } = this.replace(
          [{ find: operation.find, replace: operation.with, wholeNumbers: true }],
          operation,
          slides,
        ).all;
        return () => `replaced ${shown(operation.find)} ${count === 1 ? "once" : `${count} times`}`;
      }
      default: {
        const part = this.part(operation.slide);
        const titleOf = (): string =>
          JSON.stringify(
            this.deck
              .slideIn(part)
              .shapes.filter(({ role }) => role === "title")
              .map(shownText),
          );
        const title = titleOf();
        const did = await editShape(this.deck, part, operation, this.pictures, this.warn);
        this.arePropertiesStale ||= titleOf() !== title;
        return (place) => `${place(part)}: ${did}`;
      }
    }
  }

  private add(operation: Of<"add">): Account {
    const { deck } = this;
    const { after, to } = this.placing(operation);
    const kept = deck.parts.filter((part) => this.show.has(part));
    const near = after && this.show.has(after) ? after : (kept[after === null ? 0 : (to ?? 0) - 1] ?? kept.at(-1));
    // A cover or a closing slide says little about the others.
    const isPlain = (part: Part | undefined): boolean =>
      part !== kept[0] && !/^(title|secHead|blank)$/.test(part?.related("slideLayout")?.xml.attributes.type ?? "");
    const model = [near, ...kept.toReversed()].find(isPlain) ?? near;
    const maker = new SlideMaker(new DeckTemplate(deck, model && deck.slideIn(model)), this.warnings);
    const parts = this.insert(maker.slides({ ...operation, picture: this.pictures.get(operation.image) }), operation);
    if (parts.length > 1) this.warn(`it was too much for one slide, and takes ${parts.length}.`);
    return (place) => `added ${parts.map(place).join(", ")}`;
  }

  private insert(parts: Iterable<Part>, operation: Of<"add" | "duplicate">, usualLeader?: Part): Part[] {
    const { as } = operation;
    if (as !== undefined && this.names.has(as)) throw new RangeError(`another slide is already named ${shown(as)}.`);
    const placing = this.placing(operation);
    const placed = this.show.insert(
      parts,
      placing.to === undefined && placing.after === undefined ? { after: usualLeader } : placing,
    );
    if (as !== undefined) this.names.set(as, placed[0] as Part);
    return placed;
  }

  private placing({ to, after }: Pick<Of<"move">, "to" | "after">): Placing {
    if (to !== undefined && after !== undefined) throw new TypeError('give "to" or "after", not both.');
    return { to, after: after === 0 ? null : after === undefined ? undefined : this.part(after, true) };
  }

  private part(name: SlideName, evenRemoved = false): Part {
    const { parts } = this.deck;
    const part = typeof name === "number" ? parts[name - 1] : (this.names.get(name) ?? parts[Number(name) - 1]);
    if (!part) {
      const named = Array.from(this.names.keys(), (each) => `, ${shown(each)}`).join("");
      throw new RangeError(
        `there is no slide ${shown(name)}: the slides are 1 to ${parts.length}${named}. Numbers mean the deck as this call found it. ` +
          'To edit a new slide, give its add or duplicate a name with "as".',
      );
    }
    if (!evenRemoved && !this.show.has(part))
      throw new RangeError(
        `an earlier operation removed slide ${shown(name)}. Numbers mean the deck as this call found it.`,
      );
    return part;
  }
}
