/** A band of the page that is never split: a line, a picture, or the padding of a table row. */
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
  draw(top: number): void;
}

/** The part of a page inside its margins. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
}

export type Flow = Array<Strip | "page break">;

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

export function heightOf(strips: readonly Strip[]): number {
  return strips.reduce(
    (total, { height, before = 0 }, index) =>
      total + height + (index > 0 ? Math.max(before, strips[index - 1]?.after ?? 0) : 0),
    0,
  );
}

/** Draws strips down the frame. A page is added only when there is something to put on it, so none is blank. */
export function paginate(flow: Flow, frame: Frame, addPage: () => void): void {
  let [used, after, broken] = [0, 0, false];
  const gapBefore = ({ before = 0 }: Strip): number => (used > 0 ? Math.max(before, after) : 0);
  const fits = (first: Strip, height: number): boolean => used + gapBefore(first) + height <= frame.height + 0.01;
  const place = (strip: Strip): void => {
    used += gapBefore(strip);
    strip.draw(frame.top + used);
    [used, after] = [used + strip.height, strip.after ?? 0];
  };
  const turnPage = ({ repeat = [] }: Strip): void => {
    if (used === 0) return;
    addPage();
    used = 0;
    repeat.forEach(place);
  };
  addPage();
  for (const group of groupsOf(flow)) {
    if (group === "page break") {
      broken = true;
      continue;
    }
    const [first, height] = [group[0] as Strip, heightOf(group)];
    if (group.every(({ blank }) => blank) && (broken || !fits(first, height))) continue;
    if (broken || (!fits(first, height) && height + heightOf(first.repeat ?? []) <= frame.height)) turnPage(first);
    broken = false;
    for (const strip of group) {
      if (strip.blank && (used === 0 || !fits(strip, strip.height))) continue;
      if (!fits(strip, strip.height)) turnPage(strip);
      place(strip);
    }
  }
}
