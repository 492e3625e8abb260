import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { MAX_SLIDES } from "../create/schema.js";
import type { Deck } from "../read/deck.js";
import { forgetSlides, refreshProperties, sortSections } from "./traces.js";

/** At a place in the result, after a slide (`null` is the start), or else at the end. */
export interface Placing {
  to?: number | undefined;
  after?: Part | null | undefined;
}

/** A slide, with those that were put after it and go where it goes. */
interface Entry {
  part?: Part;
  followers: Entry[];
  leader?: Entry;
  to?: number | undefined;
}

/** The ids that the format allows a slide. */
const IDS = { first: 256, last: 2 ** 31 - 1 };

/** The order of a deck's slides while it is edited. Places are settled only at the end, so no edit shifts another. */
export class Show {
  private readonly deck: Deck;
  private readonly start: Entry = { followers: [] };
  private readonly root: Entry = { followers: [this.start] };
  private readonly entries = new Map<Part, Entry>();
  private readonly removed = new Set<Part>();
  private readonly moved = new Set<Part>();

  constructor(deck: Deck) {
    this.deck = deck;
    for (const part of deck.parts) this.follow(this.entryOf(part), this.root);
  }

  get length(): number {
    return this.entries.size - this.removed.size;
  }

  /** The slides that it has now, in no order. */
  get parts(): Part[] {
    return [...this.entries.keys()].filter((part) => this.has(part));
  }

  has(part: Part): boolean {
    return !this.removed.has(part);
  }

  remove(part: Part): void {
    this.removed.add(part);
    this.entryOf(part).to = undefined;
  }

  /** Moves a slide, or gives a new one its place. */
  place(part: Part, { to, after }: Placing): void {
    const entry = this.entryOf(part);
    const leader = after === null ? this.start : after ? this.entryOf(after) : this.root;
    for (let each: Entry | undefined = leader; each; each = each.leader) {
      if (each === entry) throw new RangeError("a slide can't go after itself, or after one that was put after it.");
    }
    if (to !== undefined && [...this.entries.values()].some((other) => other !== entry && other.to === to)) {
      throw new RangeError(`another slide is already going to place ${to}. "to" is a place in the result.`);
    }
    entry.to = to;
    this.follow(entry, leader);
    this.moved.add(part);
  }

  /** Places new slides, one after another. */
  insert(parts: Iterable<Part>, placing: Placing = {}): Part[] {
    const placed: Part[] = [];
    for (const part of parts) {
      this.place(part, placed[0] ? { after: placed[0] } : placing);
      placed.push(part);
      if (this.length > Math.max(MAX_SLIDES, this.deck.parts.length)) {
        throw new RangeError(
          `it takes the deck past ${MAX_SLIDES} slides. Summarise it, and put the detail in a workbook.`,
        );
      }
    }
    return placed;
  }

  /** Writes the order into the deck, and clears away what was removed. Gives the slides in that order. */
  finish(): Part[] {
    const order = this.order();
    if (this.removed.size + this.moved.size === 0) return order;
    const { main } = this.deck.file;
    const list = main.xml.ensure("p:sldIdLst");
    const listed = new Map(list.children.map((each) => [main.relationship(each.attributes["r:id"])?.part, each]));
    const taken = new Set(list.children.map(({ attributes }) => Number(attributes.id)));
    let id = Math.max(IDS.first - 1, ...taken);
    const listing = (part: Part): XmlElement => {
      do id = id < IDS.last ? id + 1 : IDS.first;
      while (taken.has(id));
      return element("p:sldId", { id, "r:id": main.link("slide", part).id });
    };
    const idsOf = (parts: Iterable<Part>): Set<string | undefined> =>
      new Set(Array.from(parts, (part) => listed.get(part)?.attributes.id));
    list.setChildren(order.map((part) => listed.get(part) ?? listing(part)));
    sortSections(main, idsOf(this.moved));
    forgetSlides(this.deck, this.removed, idsOf(this.removed));
    for (const [index, part] of order.entries()) {
      // PowerPoint works these out, so only a slide that is being written anyway is told.
      const fields = part.changed ? part.xml.descendants("a:fld") : [];
      const number = index + Number(main.xml.attributes.firstSlideNum ?? 1);
      for (const field of fields) if (field.attributes.type === "slidenum") field.ensure("a:t").text = `${number}`;
    }
    refreshProperties(this.deck, order);
    return order;
  }

  private entryOf(part: Part): Entry {
    if (!this.entries.has(part)) this.entries.set(part, { part, followers: [] });
    return this.entries.get(part) as Entry;
  }

  private follow(entry: Entry, leader: Entry): void {
    entry.leader?.followers.splice(entry.leader.followers.indexOf(entry), 1);
    entry.leader = leader;
    leader.followers.push(entry);
  }

  /** The slides that follow an entry, but for those that have a place of their own. */
  private behind({ followers }: Entry): Part[] {
    const free = followers.filter(({ to }) => to === undefined);
    return free.flatMap((entry) => [
      ...(entry.part && this.has(entry.part) ? [entry.part] : []),
      ...this.behind(entry),
    ]);
  }

  private order(): Part[] {
    const pinned = [...this.entries.values()]
      .filter(({ to }) => to !== undefined)
      .sort((one, other) => Number(one.to) - Number(other.to));
    const last = pinned.at(-1)?.to ?? 0;
    if (last > this.length)
      throw new RangeError(`no slide can go to place ${last}: the result has only ${this.length} slides.`);
    const trains = pinned.map((entry) => this.behind(entry));
    const waiting = this.behind(this.root);
    return Array.from({ length: this.length }, (_, index) => {
      if (pinned[0]?.to !== index + 1)
        return (waiting.shift() ?? trains.find((train) => train.length > 0)?.shift()) as Part;
      waiting.unshift(...(trains.shift() ?? []));
      return pinned.shift()?.part as Part;
    });
  }
}
