import type { Part } from "../../opc/package.js";
import { propertyTexts } from "../../text/properties.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { unbind } from "../edit/controls.js";
import { renewIds } from "../edit/copies.js";
import { Tracker } from "../edit/tracker.js";
import { fieldsIn } from "../fields.js";
import { Lists } from "../lists.js";
import { containerOf, everyShown, valAt, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { removeBlock, removeRow, removeWithHolders } from "../revisions/removal.js";
import type { WordFile } from "../word-file.js";
import { runOf } from "../write/text.js";
import { fillControl, fillFormField } from "./form.js";
import { filledAddress } from "./links.js";
import { mergedText } from "./merge-fields.js";
import { takeSection } from "./repeats.js";
import { PLACEHOLDER, type Tag, Tags } from "./tags.js";
import { isRecord, type ValueScope, Values } from "./values.js";

/** Over 400 pages of table rows, and within the default memory limit. */
const MAX_COPIES = 20_000;

function discard(each: XmlElement): void {
  if (each.name === "w:tr") removeRow(each);
  else if (each.name === "w:p" || each.name === "w:tbl") removeBlock(each);
  else removeWithHolders(each);
}

function namesOf(control: XmlElement): string[] {
  return ["w:tag", "w:alias"].flatMap((name) => valAt(control, "w:sdtPr", name) || []);
}

/** Fills a template's placeholders, sections, merge fields, content controls and form fields from one object. */
export class Filler {
  /** How many places have been given a value. */
  count = 0;
  readonly values: Values;
  private readonly word: WordFile;
  private readonly tracker: Tracker;
  private readonly lists: Lists;
  private readonly tags = new Tags();
  /** Controls, links and form fields that an inner section has dealt with. */
  private readonly done = new WeakSet<XmlElement>();
  private copies = 0;
  /** The one that is being filled. */
  private part: Part;

  constructor(word: WordFile, data: Record<string, unknown>) {
    [this.word, this.part, this.values] = [word, word.main, new Values(data)];
    [this.tracker, this.lists] = [new Tracker(word, undefined), new Lists(word)];
  }

  fill(): void {
    const { word, values } = this;
    for (const { part } of word.stories) this.tags.mark(this.tracker, part.xml);
    for (const { part } of word.stories) {
      this.part = part;
      this.fillIn(part.xml, values.top);
    }
    for (const each of propertyTexts(word.file)) {
      each.text = each.text.replace(PLACEHOLDER, (whole, sign: string, name: string) =>
        sign ? whole : values.text(name, values.top),
      );
    }
    values.requireAll();
    if (this.count === 0 && this.tags.count === 0) {
      const names = new Set(
        word.stories
          .flatMap(({ part }) => everyShown(part.xml, "w:sdt"))
          .flatMap((control) => namesOf(control)[0] ?? []),
      );
      const cure =
        names.size > 0
          ? `Its content controls are named ${[...names].slice(0, 20).join(", ")}.`
          : "To change other text, such as [Name], use docx.replaceText.";
      throw new Error(
        `${word.file.path} has no {{placeholder}} or merge field, and no control that the data names, so nothing was written. ${cure}`,
      );
    }
    // Word would otherwise ask for the merge's data source on opening.
    const settings = word.main.related("settings");
    settings?.xml.removeAll("w:mailMerge");
    if (settings?.changed) settings.unlinkUnused("mailMergeSource", "mailMergeHeaderSource", "recipientData");
  }

  private fillIn(root: XmlElement, scope: ValueScope, isInline = false): void {
    const { tags } = this;
    for (let runs = tags.runsIn(root); ; runs = tags.runsIn(root)) {
      const at = runs.findIndex((run) => tags.of(run)?.sign);
      if (at === -1) break;
      this.section(runs[at] as XmlElement, tags.closing(runs.slice(at)), scope, isInline);
    }
    this.controls(root, scope);
    this.links(root, scope);
    for (const run of tags.runsIn(root)) {
      const { name, field } = tags.of(run) as Tag;
      const textOf = (each: string): string => this.values.text(each, scope);
      run.replaceWith(
        runOf(
          field ? mergedText(field, textOf, valAt(this.word.styles.runProperty(run, "w:lang")) ?? "") : textOf(name),
          untrackedFormatting(run.child("w:rPr")),
        ),
      );
      this.count++;
    }
    for (const field of fieldsIn(isInline ? [root] : everyShown(root, "w:p"))) {
      const name = valAt(field.form, "w:name");
      const value = name && field.form && !this.done.has(field.form) ? this.values.find(name, scope) : undefined;
      if (!name || !field.form || value === undefined) continue;
      fillFormField(this.tracker, field, name, value, this.values.text(name, scope));
      this.done.add(field.form);
      this.count++;
    }
    this.tracker.flush();
  }

  private links(root: XmlElement, scope: ValueScope): void {
    for (const link of root.descendants("w:hyperlink").filter((each) => !this.done.has(each))) {
      this.done.add(link);
      const stored = this.part.relationship(link.attributes["r:id"])?.target ?? "";
      const address = filledAddress(stored, (name) => this.values.text(name, scope));
      if (address === undefined) continue;
      link.set({ "r:id": this.part.link("hyperlink", address).id });
      this.count++;
    }
  }

  private section(open: XmlElement, close: XmlElement, scope: ValueScope, isInline: boolean): void {
    const { sign, name } = this.tags.of(open) as Tag;
    const value = this.values.need(name, scope);
    // A table that was read as text spells it out.
    const isOff = typeof value === "string" ? /^(false)?$/i.test(value) : !value && value !== 0;
    const items: unknown[] = Array.isArray(value) ? value : isOff ? [] : [value];
    const scopes = sign === "^" ? (items.length > 0 ? [] : [scope]) : this.scopesOf(items, name, scope);
    const { span, spent } = takeSection(
      open,
      close,
      (paragraph) => !isInline && (scopes.length === 0 || !!this.lists.kindOf(paragraph)),
    );
    this.repeat(span, scopes, spent);
  }

  private scopesOf(items: readonly unknown[], name: string, scope: ValueScope): ValueScope[] {
    const path = [scope[0]?.path, name].filter(Boolean).join(".");
    return items.map((value, at) => (value === true ? scope : [{ value, path: `${path}[${at}]` }, ...scope]));
  }

  /** Puts a filled copy of some neighbours in their place for each scope. */
  private repeat(span: readonly XmlElement[], scopes: readonly ValueScope[], spent: readonly XmlElement[] = []): void {
    this.copies += scopes.length;
    if (this.copies > MAX_COPIES)
      throw new RangeError(
        `the data repeats the template's sections over ${MAX_COPIES} times. Summarise, and put the detail in a workbook.`,
      );
    const [first, model] = [span[0] as XmlElement, span.filter((each) => !spent.includes(each))];
    const parent = first.parent as XmlElement;
    const { name } = containerOf(first);
    const isInline = first.ancestor("w:p", "w:txbxContent")?.name === "w:p";
    const made = scopes.flatMap((scope, at) => {
      // Filled apart from the document, so that each copy costs only its own size.
      const holder = element(isInline ? "w:p" : name).append(...model.map((each) => each.clone()));
      if (at > 0) this.renew(holder);
      if (scopes.length > 1) for (const control of holder.descendants("w:sdt")) unbind(control);
      // A last paragraph is never removed, so one stands by to be the last.
      const guard = element("w:p");
      if (!isInline && name !== "w:tbl") holder.append(guard);
      this.fillIn(holder, scope, isInline);
      guard.remove();
      return holder.children.slice();
    });
    const at = parent.children.indexOf(first);
    parent.setChildren([...parent.children.slice(0, at), ...made, ...parent.children.slice(at)]);
    for (const each of span) discard(each);
  }

  /** A second copy needs its own ids, and its own footnotes. */
  private renew(copy: XmlElement): void {
    for (const reference of renewIds(this.word, copy).descendants("w:footnoteReference", "w:endnoteReference")) {
      const [note, id] = [this.word.noteOf(reference), { "w:id": this.word.newId() }];
      note?.parent?.append(renewIds(this.word, note.clone()).set(id));
      reference.set(id);
    }
  }

  private controls(parent: XmlElement, scope: ValueScope): void {
    for (const control of within(parent, "w:sdt").filter((each) => !this.done.has(each))) {
      this.done.add(control);
      const [names, content] = [namesOf(control), control.ensure("w:sdtContent")];
      const name = names.find((each) => this.values.find(each, scope) !== undefined);
      const value = name === undefined ? undefined : this.values.find(name, scope);
      const items = control.child("w:sdtPr", "w15:repeatingSection") ? content.all("w:sdt") : [];
      if (name && Array.isArray(value) && items[0]) {
        for (const each of [control, ...items[0].descendants("w:sdt")]) unbind(each);
        for (const item of items.slice(1)) item.remove();
        this.repeat([items[0]], this.scopesOf(value, name, scope));
      } else if (name && !isRecord(value)) {
        fillControl(this.tracker, control, name, value, this.values.text(name, scope));
        this.tracker.flush();
        this.count++;
      } else {
        const isBlank =
          control.child("w:sdtPr", "w:showingPlcHdr") &&
          !control.child("w:sdtPr", "w:picture") &&
          within(content, "w:sdt").length === 0;
        if (names[0] && isBlank && this.tags.runsIn(content).length === 0) this.values.need(names[0], scope);
        this.controls(content, name ? [{ value, path: name }, ...scope] : scope);
      }
    }
  }
}
