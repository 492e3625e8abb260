import type { XmlElement } from "../../xml/element.js";
import { Lists } from "../lists.js";
import { ancestry, containerOf, everyShown, signatureOf, valAt } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import type { WordFile } from "../word-file.js";
import type { Surroundings } from "../write/destination.js";
import type { ParagraphFormat } from "../write/text.js";
import type { Passage } from "./passage.js";
import { formatBeside } from "./words.js";

/** Contracts often set whole clauses in a heading's style. A real heading is shorter than this, or is no sentence. */
const HEADING_CHARACTERS = 60;
/** They belong to one paragraph's place, and not to its look. */
const PLACING = /^w:(?:pageBreakBefore|framePr)$/;
/** They say something about particular words. */
const MEANING = /^w:(?:strike|dstrike|vertAlign|highlight)$/;
const LINK_LOOK = /^w:(?:rStyle|color|u)$/;
const SPECIAL_STYLES = /^(?:toc|caption|subtitle|table of|index)/i;

/** The run whose format most of a passage's text has. */
function usualRun(passage: Passage): XmlElement | undefined {
  const totals = new Map<string, { run: XmlElement; length: number }>();
  for (const { run, length } of passage.runs()) {
    const key = untrackedFormatting(run.child("w:rPr")).map(signatureOf).join("");
    totals.set(key, { run, length: (totals.get(key)?.length ?? 0) + (run.ancestor("w:hyperlink") ? 0 : length) });
  }
  return [...totals.values()].sort((one, other) => other.length - one.length)[0]?.run;
}

export function formatLike(passage: Passage): ParagraphFormat {
  const properties = passage.last.child("w:pPr");
  const paragraph = untrackedFormatting(properties).filter(({ name }) => !PLACING.test(name));
  // A list's number is set in the format of the paragraph's mark.
  const mark = untrackedFormatting(properties?.child("w:rPr"));
  if (mark.length > 0)
    paragraph.push(
      properties
        ?.child("w:rPr")
        ?.clone({ empty: true })
        .append(...mark) as XmlElement,
    );
  const usual = usualRun(passage);
  const isDropped = ({ name }: XmlElement): boolean =>
    MEANING.test(name) || (!!usual?.ancestor("w:hyperlink") && LINK_LOOK.test(name));
  return { paragraph, run: formatBeside(passage, usual).filter((each) => !isDropped(each)) };
}

/** Finds the paragraphs that new ones should look like, nearest first. */
export class Neighbours implements Surroundings {
  readonly tableStyle: string | undefined;
  private readonly word: WordFile;
  private readonly lists: Lists;
  private readonly anchor: Passage | undefined;
  /** Those that have text, in the anchor's own container. */
  private readonly before: Passage[];
  private readonly after: Passage[];
  private readonly side: "before" | "after";
  private readonly model: Passage | undefined;

  /** New content goes on `side` of `block`. `model` is a paragraph that the caller said to copy. */
  constructor(
    word: WordFile,
    passages: readonly Passage[],
    block: XmlElement,
    side: "before" | "after",
    model?: Passage,
  ) {
    [this.word, this.side, this.model] = [word, side, model];
    this.lists = new Lists(word);
    const order = (ancestry(block).at(-1) as XmlElement).descendants("w:p", "w:tbl");
    const earlier = new Set(order.slice(0, order.indexOf(block) + Number(side === "after")));
    const isPeer = (passage: Passage): boolean =>
      containerOf(passage.last) === containerOf(block) && passage.text.trim() !== "";
    const peers = passages.filter(isPeer);
    this.before = peers.filter(({ last }) => earlier.has(last)).reverse();
    this.after = peers.slice(this.before.length);
    this.anchor = (side === "after" ? this.before : this.after)[0];
    const styles = everyShown(word.body, "w:tbl").map((table) =>
      word.styles.get(valAt(table, "w:tblPr", "w:tblStyle")),
    );
    this.tableStyle = styles.find((style) => style?.descendants("w:tblBorders", "w:tblStylePr").length)?.attributes[
      "w:styleId"
    ];
  }

  text(afterHeading?: number): ParagraphFormat | undefined {
    const isBody = (passage: Passage): boolean => this.levelOf(passage) === undefined && !this.isSpecial(passage);
    const heading =
      afterHeading === undefined ? undefined : this.nearest().find((each) => this.levelOf(each) === afterHeading);
    const inOrder = [...this.before.toReversed(), ...this.after];
    const opened = heading ?? (this.side === "after" && this.anchor && !isBody(this.anchor) ? this.anchor : undefined);
    const opening = opened && inOrder.slice(inOrder.indexOf(opened)).find(isBody);
    const isAnchor = !heading && this.anchor && isBody(this.anchor);
    const isProse = (each: Passage | undefined): boolean =>
      !!each && isBody(each) && this.lists.kindOf(each.last) !== "bullet";
    const model = this.model ?? (isAnchor ? this.anchor : [opening, ...this.nearest()].find(isProse));
    return model && formatLike(model);
  }

  heading(level: number): ParagraphFormat | undefined {
    const found = this.nearest().filter((each) => this.levelOf(each) === level);
    const model = found.find(({ last }) => this.word.styles.headingLevel(last)) ?? found[0];
    return model && formatLike(model);
  }

  item(numbered: boolean | undefined): ParagraphFormat | undefined {
    const model = [this.model, this.anchor].find((each) => {
      const kind = each && this.levelOf(each) === undefined && this.lists.kindOf(each.last);
      return kind && (numbered === undefined || numbered === (kind === "number"));
    });
    return model && formatLike(model);
  }

  private nearest(): Passage[] {
    return [...this.before, ...this.after];
  }

  private isSpecial({ last }: Passage): boolean {
    const { styles } = this.word;
    return SPECIAL_STYLES.test(valAt(styles.ofParagraph(last)[0], "w:name") ?? "");
  }

  /** A short line that is all bold is a heading too, though its author gave it no style. */
  private levelOf(passage: Passage): number | undefined {
    const [{ styles }, text] = [this.word, passage.text.trim()];
    const level = styles.headingLevel(passage.last);
    if (level !== undefined)
      return level > 0 && text.length > HEADING_CHARACTERS && /[.;:]$|; (and|or)$/.test(text) ? undefined : level;
    if (text.length > HEADING_CHARACTERS || containerOf(passage.last).name !== "w:body") return undefined;
    const isBold = passage.runs().every(({ run }) => styles.isSet(run, "w:b") || !run.child("w:t")?.text.trim());
    if (!isBold) return undefined;
    return styles.paragraphValue(passage.last, "w:jc") === "center" && passage === (this.before.at(-1) ?? this.after[0])
      ? 0
      : 1;
  }
}
