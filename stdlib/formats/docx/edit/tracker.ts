import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { contentIn, prepend, shownChildren, signatureOf, within } from "../markup.js";
import { markKind, setFormatting, splitFrom, untrackedFormatting } from "../revisions/marks.js";
import { settleRevisions } from "../revisions/settle.js";
import type { WordFile } from "../word-file.js";

export type Direction = "w:ins" | "w:del";

const DELETED_NAMES: Readonly<Record<string, string>> = { "w:t": "w:delText", "w:instrText": "w:delInstrText" };
/** What a `w:ins` or `w:del` goes around. */
const WRAPPED = ["w:r", "m:oMath", "m:oMathPara"];

/**
 * Makes every change as a tracked one. With no author it accepts them straight after, so a tracked edit and an
 * untracked one are the same code.
 */
export class Tracker {
  readonly word: WordFile;
  readonly author: string | undefined;
  /** All the marks that it has made. */
  readonly marks = new Set<XmlElement>();
  private pending: XmlElement[] = [];
  private readonly date = new Date().toISOString().replace(/:\d+\.\d+Z$/, ":00Z");
  /** The mark that the last run went into, which takes the next too if that is its neighbour. */
  private latest: XmlElement | undefined;

  constructor(word: WordFile, author: string | undefined) {
    this.word = word;
    this.author = author;
  }

  mark(name: string): XmlElement {
    const mark = element(name, { "w:id": this.word.newId(), "w:author": this.author ?? "", "w:date": this.date });
    this.marks.add(mark);
    this.pending.push(mark);
    return mark;
  }

  /** Marks a run, paragraph, row, table or content control, and all in it, as inserted or as deleted. */
  markAll(each: XmlElement, direction: Direction): void {
    if (WRAPPED.includes(each.name)) this.wrap(each, direction);
    else for (const child of shownChildren(each)) if (!child.name.endsWith("Pr")) this.markAll(child, direction);
    if (each.name === "w:p") this.markOnce(each.ensure("w:pPr", "w:rPr"), direction);
    else if (each.name === "w:tr") this.markOnce(each.ensure("w:trPr"), direction);
    else if (each.name === "w:sdt" && each.parent) this.markControl(each, direction);
  }

  /** Puts something beside a run, outside any tracked change that the run is in, which is split for it. */
  place(run: XmlElement, side: "before" | "after", ...others: XmlElement[]): void {
    this.lowerMarksAround(run);
    let inner = run;
    for (let outer = run.parent; outer && markKind(outer); outer = inner.parent) {
      const at = outer.children.indexOf(inner);
      const beyond = side === "after" ? outer.children.slice(at + 1) : outer.children.slice(0, at);
      if (beyond.length > 0) outer[side](this.twinOf(outer).append(...beyond));
      inner = outer;
    }
    inner[side](...others);
  }

  /** Changes a `w:rPr`, `w:pPr` or the like. An untracked change is made to someone else's record of the old too. */
  reformat(properties: XmlElement, change: (properties: XmlElement) => void): void {
    const record = properties.child(`${properties.name}Change`, properties.name);
    const [old, now] = [untrackedFormatting(record ?? properties), signatureOf(properties)];
    change(properties);
    if (this.author === undefined && record) change(record);
    else if (signatureOf(properties) !== now) this.recordFormat(properties, old);
  }

  /** Records what a `w:rPr`, `w:pPr` or the like held before, if that differs. */
  recordFormat(properties: XmlElement, old: readonly XmlElement[]): void {
    const name = `${properties.name}Change`;
    properties.removeAll(name);
    const signature = (format: readonly XmlElement[]): string => format.map(signatureOf).sort().join("");
    if (signature(old) === signature(untrackedFormatting(properties))) return;
    properties.append(this.mark(name).append(setFormatting(element(properties.name), old)));
  }

  /** Ends an operation. As in Word, what an author deletes of their own insertion just goes. */
  flush(): void {
    const isOwn = (mark: XmlElement | undefined): boolean => !!mark && mark.attributes["w:author"] === this.author;
    const undoesOwn = (mark: XmlElement): boolean =>
      mark.name === "w:del" &&
      isOwn(mark.parent?.name.endsWith("Pr") ? mark.parent.child("w:ins") : mark.ancestor("w:ins"));
    settleRevisions(this.author === undefined ? this.pending : this.pending.filter(undoesOwn), "accept");
    [this.pending, this.latest] = [[], undefined];
  }

  private markOnce(properties: XmlElement, direction: Direction): void {
    if (!properties.child(direction) && !properties.child("w:moveFrom")) properties.add(this.mark(direction));
  }

  private wrap(run: XmlElement, direction: Direction): void {
    const siblings = run.parent?.children ?? [];
    if (this.latest?.name !== direction || siblings[siblings.indexOf(run) - 1] !== this.latest) {
      this.latest = this.mark(direction);
      run.before(this.latest);
    }
    this.latest.append(run);
    if (direction === "w:del") for (const child of run.children) child.name = DELETED_NAMES[child.name] ?? child.name;
    for (const note of this.author === undefined
      ? []
      : run.children.flatMap((child) => this.word.noteOf(child) ?? [])) {
      this.markAll(note, direction);
    }
  }

  /** A control's two tags are each put in a range, since it is no run. */
  private markControl(control: XmlElement, direction: Direction): void {
    const name = `w:customXml${direction === "w:ins" ? "Ins" : "Del"}Range`;
    const [first, second] = [this.mark(`${name}Start`), this.mark(`${name}Start`)];
    const endOf = (start: XmlElement): XmlElement => element(`${name}End`, { "w:id": start.attributes["w:id"] });
    control.before(first);
    prepend(control.ensure("w:sdtContent").append(second), [endOf(first)]);
    control.after(endOf(second));
  }

  private twinOf(mark: XmlElement): XmlElement {
    const twin = mark.clone({ empty: true }).set({ "w:id": this.word.newId() });
    splitFrom.set(twin, splitFrom.get(mark) ?? mark);
    if (this.marks.has(mark)) this.marks.add(twin);
    if (this.pending.includes(mark)) this.pending.push(twin);
    return twin;
  }

  /** An insertion around a whole link or control is put around each of its runs, so that it can be split. */
  private lowerMarksAround(run: XmlElement): void {
    let holder = run.parent;
    while (holder && markKind(holder)) holder = holder.parent;
    const mark = holder?.name === "w:p" ? undefined : holder?.ancestor("w:ins", "w:moveTo", "w:p");
    if (!mark || mark.name === "w:p") return;
    for (const each of within(mark, ...WRAPPED)) {
      const twin = this.twinOf(mark);
      each.before(twin);
      twin.append(each);
    }
    mark.replaceWith(...contentIn(mark));
  }
}
