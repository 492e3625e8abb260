// Before anything is filled, each placeholder and merge field becomes one empty run, a tag, which copies can carry.
import { shown } from "../../../../src/support/arguments.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { passagesIn } from "../edit/passage.js";
import type { Tracker } from "../edit/tracker.js";
import { swapWords } from "../edit/words.js";
import { fieldsIn, instructionOf, type WordField } from "../fields.js";
import { everyShown } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { propertiesOf } from "../write/text.js";
import { isMerged } from "./merge-fields.js";

export const PLACEHOLDER = /\{\{\s*([#^/]?)\s*([^{}]*?)\s*\}\}/g;
/** The loops and conditions of Jinja and Handlebars. Left alone, they would print, with both of their branches. */
const FOREIGN = /\{%(?:p|tr|tc|r|-)?\s*(?:if|for)\s.*?%\}|\{\{\s*#(?:each|if|unless|with)\s[^{}]+\}\}/;
/** The attribute that makes a run a tag. */
export const TAG_NUMBER = "tag";

export interface Tag {
  /** "#" and "^" open a section, "/" closes one, and "" is a value. */
  sign: string;
  name: string;
  field?: WordField;
}

export class Tags {
  private readonly all: Tag[] = [];

  get count(): number {
    return this.all.length;
  }

  of({ attributes }: XmlElement): Tag | undefined {
    return this.all[Number(attributes[TAG_NUMBER])];
  }

  /** The runs below an element that are tags. */
  runsIn(root: XmlElement): XmlElement[] {
    return everyShown(root, "w:r").filter((run) => this.of(run));
  }

  /** The run that closes the section which the first of these opens. */
  closing(runs: readonly XmlElement[]): XmlElement {
    const open: Tag[] = [];
    for (const run of runs) {
      const tag = this.of(run) as Tag;
      if (tag.sign === "#" || tag.sign === "^") open.push(tag);
      if (tag.sign !== "/") continue;
      const last = open.pop();
      if (!last) throw new Error(`the template has {{/${tag.name}}} with no {{#${tag.name}}} before it.`);
      if (tag.name && last.name !== tag.name)
        throw new Error(`the template has {{/${tag.name}}} where ${shown(`{{/${last.name}}}`)} is due.`);
      if (open.length === 0) return run;
    }
    throw new Error(`the template has {{${open[0]?.sign}${open[0]?.name}}} with no {{/${open[0]?.name}}} after it.`);
  }

  /** Makes the tags of one part. */
  mark(tracker: Tracker, root: XmlElement): void {
    for (const field of fieldsIn(everyShown(root, "w:p")).filter(isMerged)) {
      const [, edge, name = ""] =
        /^mergefield\s+"?(?:table|begingroup|endgroup)(start|end|):([^"\s]+)/i.exec(instructionOf(field)) ?? [];
      const sign =
        edge === undefined ? "" : /^mergefield\s+"?(tableend|endgroup)/i.test(instructionOf(field)) ? "/" : "#";
      const model = field.result[0] ?? field.elements[0];
      const run = this.runFor({ sign, name, field }, untrackedFormatting(model?.child("w:rPr")));
      tracker.place(field.elements[0] as XmlElement, "before", run);
      for (const each of field.elements) tracker.markAll(each, "w:del");
    }
    tracker.flush();
    for (const passage of passagesIn(tracker.word, root)) {
      const [foreign] = FOREIGN.exec(passage.text) ?? [];
      if (foreign)
        throw new Error(
          `the template has ${shown(foreign)}, which fill doesn't read. Its sections are {{#name}}…{{/name}}, and {{^name}}…{{/name}} for the opposite. Change those tags first, with docx.replaceText.`,
        );
      for (const { index, 0: whole, 1: sign = "", 2: name = "" } of [...passage.text.matchAll(PLACEHOLDER)].reverse()) {
        swapWords(tracker, passage, index, index + whole.length, (format) => this.runFor({ sign, name }, format));
      }
    }
    tracker.flush();
  }

  private runFor(tag: Tag, format: readonly XmlElement[]): XmlElement {
    return element("w:r", { [TAG_NUMBER]: this.all.push(tag) - 1 }, propertiesOf("w:rPr", ...format));
  }
}
