import type { HeadingComponent } from "../components.js";
import type { PageFrame, Painter } from "./sheet.js";

/** A band of the page that is never split: a line, a picture, or a table's row. */
export interface Strip {
  height: number;
  /** The space wanted above and below. Of two that meet the larger counts, and there is none at a page's top. */
  before?: number;
  after?: number;
  keepWithNext?: boolean;
  /** An empty line, which is dropped where a page ends. */
  blank?: boolean;
  /** Drawn first when this strip opens a page: a table's header. */
  repeat?: readonly Strip[];
  /** The lines of the footnotes that are marked in it. */
  notes?: readonly Strip[];
  /** The heading that it starts. */
  heading?: HeadingComponent;
  draw(painter: Painter, top: number): void;
}

export type Flow = Array<Strip | "page break">;

export interface Placed {
  strip: Strip;
  top: number;
}

export interface LaidPage {
  body: Placed[];
  notes: Placed[];
}

/** Above a page's footnotes. Their rule is in it. */
export const NOTES_GAP = 14;
/** The share of a page that a line's footnotes may claim before they run on to the next. */
const NOTES_SHARE = 0.4;

function* groupsOf(flow: Flow): Generator<Strip[] | "page break"> {
  let group: Strip[] = [];
  for (const item of flow) {
    if (item !== "page break") group.push(item);
    if (item !== "page break" && item.keepWithNext) continue;
    if (group.length > 0) yield group;
    if (item === "page break") yield item;
    group = [];
  }
  if (group.length > 0) yield group;
}

/** Strips one under another. */
class Column {
  readonly placed: Placed[] = [];
  used = 0;

  /** The height that these would add. */
  need(strips: readonly Strip[]): number {
    let [total, above] = [0, this.placed.at(-1)?.strip];
    for (const strip of strips) {
      total += strip.height + (above ? Math.max(strip.before ?? 0, above.after ?? 0) : 0);
      above = strip;
    }
    return total;
  }

  add(strip: Strip): void {
    this.used += this.need([strip]);
    this.placed.push({ strip, top: this.used - strip.height });
  }

  from(top: number): Placed[] {
    return this.placed.map((each) => ({ ...each, top: top + each.top }));
  }
}

export function stripsHeight(strips: readonly Strip[]): number {
  return new Column().need(strips);
}

/** A page that is being filled. */
class OpenPage {
  readonly body = new Column();
  readonly notes = new Column();
  private readonly frame: PageFrame;

  constructor(frame: PageFrame) {
    this.frame = frame;
  }

  fits(strips: readonly Strip[], notes = strips.flatMap((strip) => strip.notes ?? [])): boolean {
    const { height } = this.frame;
    const below = this.notes.used + Math.min(this.notes.need(notes), NOTES_SHARE * height);
    return this.body.used + this.body.need(strips) + (below && below + NOTES_GAP) <= height + 0.01;
  }

  /** Moves lines from the front of `waiting` to the page's foot while there is room. */
  takeNotes(waiting: Strip[]): void {
    const isEmpty = (): boolean => this.body.used + this.notes.used === 0;
    while (waiting[0] && (isEmpty() || this.fits([], [waiting[0]]))) this.notes.add(waiting.shift() as Strip);
  }

  get laid(): LaidPage {
    const { top, height } = this.frame;
    return { body: this.body.from(top), notes: this.notes.from(top + height - this.notes.used) };
  }
}

/** Sets strips down the frame. A page is added only when there is something to put on it, so none is blank. */
export function paginate(flow: Flow, frame: PageFrame): LaidPage[] {
  const pages: LaidPage[] = [];
  const waiting: Strip[] = [];
  let [page, isBroken] = [new OpenPage(frame), false];
  const turnPage = (next?: Strip): void => {
    if (page.body.used + page.notes.used === 0) return;
    do {
      pages.push(page.laid);
      page = new OpenPage(frame);
      page.takeNotes(waiting);
    } while (page.notes.used > 0 && (waiting.length > 0 || !next || !page.fits([...(next.repeat ?? []), next])));
    for (const strip of next?.repeat ?? []) page.body.add(strip);
  };
  for (const group of groupsOf(flow)) {
    if (group === "page break") {
      isBroken = true;
      continue;
    }
    const first = group[0] as Strip;
    if (group.every(({ blank }) => blank) && (isBroken || !page.fits(group))) continue;
    if (isBroken || (!page.fits(group) && new OpenPage(frame).fits([...(first.repeat ?? []), ...group])))
      turnPage(first);
    isBroken = false;
    for (const strip of group) {
      if (strip.blank && (page.body.used === 0 || !page.fits([strip]))) continue;
      if (!page.fits([strip])) turnPage(strip);
      page.body.add(strip);
      for (const line of strip.notes ?? []) waiting.push(line);
      page.takeNotes(waiting);
    }
  }
  turnPage();
  return pages.length > 0 ? pages : [page.laid];
}
