import { fieldsIn, instructionOf, type WordField } from "../fields.js";
import { Lists } from "../lists.js";
import { everyShown, plainText } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import type { WordFile } from "../word-file.js";
import { runOf } from "../write/text.js";
import { passagesIn } from "./passage.js";
import type { Tracker } from "./tracker.js";

/** What a document's fields may cite. */
interface Outline {
  /** By bookmark: its paragraph's number alone, as "(a)", and with those above it, as "4.2(a)". */
  numbers: Map<string, string[]>;
  headings: string;
}

function outlineOf(word: WordFile): Outline {
  const [lists, numbers, headings] = [new Lists(word), new Map<string, string[]>(), [] as string[]];
  let above: string[] = [];
  for (const passage of passagesIn(word, word.body)) {
    const label = lists.label(passage.last).trim().replace(/\.$/, "");
    const depth = Number(word.styles.paragraphValue(passage.last, "w:numPr", "w:ilvl") ?? 0);
    const parent = above.slice(0, depth).findLast(Boolean) ?? "";
    const full = label.startsWith(parent) ? label : parent + label;
    if (label) above = Object.assign(above.slice(0, depth), { [depth]: full });
    if (word.styles.headingLevel(passage.last)) headings.push(label + passage.text);
    for (const { attributes } of passage.paragraphs.flatMap((each) => each.descendants("w:bookmarkStart"))) {
      numbers.set(attributes["w:name"] ?? "", [label, full]);
    }
  }
  return { numbers, headings: headings.join("\n") };
}

/** Keeps "see clause 4.2" true when an edit renumbers the clauses. Word itself only does so when it is asked to. */
export class CrossReferences {
  private readonly word: WordFile;
  private readonly before: Outline | undefined;

  constructor(word: WordFile) {
    this.word = word;
    this.before = this.fields().length > 0 ? outlineOf(word) : undefined;
  }

  update(tracker: Tracker, warnings: Set<string>): void {
    if (!this.before) return;
    const now = outlineOf(this.word);
    for (const field of this.fields()) {
      const [instruction, { result }] = [instructionOf(field), field];
      if (/^toc/i.test(instruction)) {
        if (now.headings !== this.before.headings)
          warnings.add(
            "the headings changed, and the table of contents still shows the old ones until it is updated in Word (F9).",
          );
        continue;
      }
      const [name = "", shown] = [
        instruction.split(/\s+/)[1],
        result
          .map(plainText)
          .join("")
          .replace(/[\u200e\u200f]/g, ""),
      ];
      const [old, numbers] = [this.before.numbers.get(name), now.numbers.get(name)];
      const last = result.at(-1);
      if (!old || !last) continue;
      const isGone = !numbers?.[0] && !!old[0];
      const number = isGone ? undefined : numbers?.[old.indexOf(shown)];
      if (isGone) warnings.add(`the text still refers to ${shown}, which was deleted.`);
      else if (number === undefined && `${old}` !== `${numbers}`)
        warnings.add(`check the reference to ${shown}: that paragraph is now ${numbers?.[1]}.`);
      if (number === undefined || number === shown) continue;
      const run = runOf(number, untrackedFormatting(last.child("w:rPr")));
      tracker.place(last, "after", run);
      for (const each of result) tracker.markAll(each, "w:del");
      tracker.markAll(run, "w:ins");
    }
    tracker.flush();
  }

  private fields(): WordField[] {
    const all = this.word.stories.flatMap(({ part }) => fieldsIn(everyShown(part.xml, "w:p")));
    return all.filter((field) => /^(?:toc\b|ref\s.*\\[rnw]\b)/i.test(instructionOf(field)));
  }
}
