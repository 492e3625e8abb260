import { shown } from "../../../../src/support/arguments.js";
import type { Inputs } from "../../inputs.js";
import type { XmlElement } from "../../xml/element.js";
import { blocksIn, everyShown, isOn, within } from "../markup.js";
import { type Change, changesIn } from "../revisions/list.js";
import { settleChanges } from "../revisions/verdicts.js";
import type { Story, WordFile } from "../word-file.js";
import { BlockWriter } from "../write/blocks.js";
import { addComment, addReply, deleteComment, resolveComment } from "./comments.js";
import { CrossReferences } from "./cross-references.js";
import { Finder, locatedIn, struckIn, type TextMatch } from "./find.js";
import { restyle } from "./format.js";
import { shiftLastMarks } from "./last-marks.js";
import type { OperationOf, WordOperation } from "./operations.js";
import { blocksBetween, deleteBlocks, insertBlocks, roomAt } from "./paragraphs.js";
import { passagesIn, splitRun } from "./passage.js";
import { remainsOf } from "./replace-text.js";
import { Neighbours } from "./surroundings.js";
import { cellNamed, insertRows, lastAboveTotals, rowNamed, rowsAround, setCell, tableNamed } from "./tables.js";
import { Tracker } from "./tracker.js";
import { deleteWords, insertWords, replaceWords, spacedAt, withSpace } from "./words.js";

/** Of comments and comparisons, when the call names none. */
export const DEFAULT_AUTHOR = "Assistant";

/** Applies `docx.edit`'s operations to an open file. */
export class WordEditor {
  readonly warnings = new Set<string>();
  private readonly word: WordFile;
  private readonly inputs: Inputs;
  private readonly tracker: Tracker;
  private listed: readonly Change[] = [];

  constructor(word: WordFile, inputs: Inputs, track: string | undefined) {
    this.word = word;
    this.inputs = inputs;
    this.tracker = new Tracker(word, track);
  }

  /** Gives a line on what each did. */
  async apply(operations: readonly WordOperation[]): Promise<string[]> {
    const { word, tracker, warnings } = this;
    const isVerdict = ({ op }: WordOperation): boolean => op === "accept" || op === "reject";
    if (operations.some(isVerdict)) this.listed = changesIn(word);
    const references = operations.every(isVerdict) ? undefined : new CrossReferences(word);
    const done: string[] = [];
    for (const [index, operation] of operations.entries()) {
      try {
        done.push(await this.perform(operation));
      } catch (cause) {
        throw new Error(`operations[${index}] (${operation.op}): ${(cause as Error).message} Nothing was written.`, {
          cause,
        });
      }
      tracker.flush();
    }
    references?.update(tracker, warnings);
    const gone = operations.flatMap((each) =>
      each.op === "replace" && each.all && !each.in && !each.with.includes(each.find) ? each.find : [],
    );
    if (gone.length > 0) for (const warning of remainsOf(word, gone)) warnings.add(warning);
    if (tracker.author !== undefined) shiftLastMarks(tracker);
    else if (tracker.marks.size > 0 && isOn(word.main.related("settings")?.xml.child("w:trackRevisions"))) {
      warnings.add(
        'the document has Track Changes on, and this edit was not tracked. Give { track: "Name" } if its readers expect a redline.',
      );
    }
    return done;
  }

  private get finder(): Finder {
    return new Finder(locatedIn(this.word));
  }

  private async perform(operation: WordOperation): Promise<string> {
    const { word, tracker } = this;
    const author = ("author" in operation && operation.author) || (tracker.author ?? DEFAULT_AUTHOR);
    switch (operation.op) {
      case "replace":
        return this.onWords("replaced", operation.find, operation, (match) => this.replace(match, operation));
      case "insert":
        return this.insert(operation);
      case "delete":
        return this.delete(operation);
      case "style":
        return this.onWords("styled", operation.on, operation, (match) => restyle(tracker, match, operation));
      case "insertRows": {
        const { table, after, before, rows } = operation;
        const named = after ?? before;
        const row = named === undefined ? lastAboveTotals(tableNamed(word, table)) : rowNamed(word, table, named);
        insertRows(tracker, row as XmlElement, before === undefined ? "after" : "before", rows);
        return `inserted ${rows.length} row(s)`;
      }
      case "deleteRows": {
        const first = rowNamed(word, operation.table, operation.row);
        const rows = rowsAround(first).slice(rowsAround(first).indexOf(first));
        if (rows.length < operation.count)
          throw new Error(`count is ${operation.count}, and the table has only ${rows.length} row(s) from there.`);
        for (const row of rows.slice(0, operation.count)) tracker.markAll(row, "w:del");
        return `deleted ${operation.count} row(s)`;
      }
      case "setCell":
        setCell(tracker, cellNamed(rowNamed(word, operation.table, operation.row), operation.column), operation.text);
        return `set a cell to ${shown(operation.text)}`;
      case "comment": {
        const stories = word.stories.filter(({ kind }) => kind !== "header" && kind !== "footer");
        const kept = new Finder(locatedIn(word, stories), "the body or notes (a header or footer can have no comment)");
        const struck = kept.has(operation.on) ? undefined : new Finder(struckIn(word, stories), "the deleted text");
        const finder = struck?.has(operation.on) ? struck : kept;
        return `added comment ${addComment(tracker, finder.one(operation.on, operation), author, operation.text)}`;
      }
      case "reply":
        return `added comment ${addReply(tracker, operation.to, author, operation.text)} as a reply`;
      case "resolve":
        resolveComment(word, operation.id);
        return `resolved comment ${operation.id}`;
      default:
        return `${operation.op}ed ${settleChanges(word, operation.op, operation, this.listed)} change(s)`;
    }
  }

  /** From the last match to the first, so that the offsets of those still to come hold. */
  private onWords(verb: string, words: string, choice: object, change: (match: TextMatch) => void): string {
    const matches = this.finder.words(words, choice);
    for (const match of matches.toReversed()) change(match);
    return `${verb} ${shown(words)}${matches.length > 1 ? ` ${matches.length} times` : ""}`;
  }

  private replace({ story, passage, start, end }: TextMatch, { find, with: text }: OperationOf<"replace">): void {
    const url = story.part.relationship(passage.runAt(start)?.ancestor("w:hyperlink")?.attributes["r:id"])?.target;
    if (url?.toLowerCase().includes(find.toLowerCase()))
      this.warnings.add(`a link's words changed, and it still leads to ${url}.`);
    replaceWords(this.tracker, passage, start, end, text, find);
  }

  private async insert(operation: OperationOf<"insert">): Promise<string> {
    const { word, tracker, finder, inputs, warnings } = this;
    const { after, before, at, text, like } = operation;
    const [anchor, side] = [after ?? before, before !== undefined || at === "start" ? "before" : "after"] as const;
    if (text !== undefined && typeof anchor === "string") {
      const { passage, start, end } = finder.one(anchor, operation);
      const offset = side === "after" ? end : start;
      const words = spacedAt(passage.text, offset, text);
      if (words) insertWords(tracker, passage, offset, words, side);
      return `inserted ${shown(words)}`;
    }
    const match = typeof anchor === "string" ? finder.paragraph(anchor, operation) : undefined;
    const table = typeof anchor === "object" ? tableNamed(word, anchor.table) : undefined;
    const end = side === "after" ? -1 : 0;
    const block = match?.passage.paragraphs.at(end) ?? table ?? blocksIn(word.body).at(end) ?? word.body.ensure("w:p");
    const { part } =
      match?.story ?? (word.stories.find((story) => story.part.xml.descendants(block.name).includes(block)) as Story);
    const around = new Neighbours(
      word,
      passagesIn(word, part.xml),
      block,
      side,
      like === undefined ? undefined : finder.paragraph(like).passage,
    );
    const content = operation.content ?? [{ text: [{ text: text ?? "" }] }];
    const writer = new BlockWriter({ word, part, room: roomAt(word, block), inputs, warnings, around });
    insertBlocks(tracker, block, side, await writer.write(content, true));
    return `inserted ${content.length} block(s)`;
  }

  private delete(operation: OperationOf<"delete">): string {
    const { word, tracker } = this;
    const { find, paragraph, through, picture, comment } = operation;
    if (find !== undefined) {
      return this.onWords("deleted", find, operation, ({ passage, start, end }) => {
        const hasObjects = passage.paragraphs.some(
          (each) => within(each, "w:drawing", "w:pict", "w:object", "m:oMath").length > 0,
        );
        const isWhole = !hasObjects && (passage.text.slice(0, start) + passage.text.slice(end)).trim() === "";
        if (isWhole) deleteBlocks(tracker, passage.paragraphs);
        else deleteWords(tracker, passage, ...withSpace(passage.text, start, end));
      });
    }
    if (paragraph !== undefined) {
      const places = locatedIn(word);
      const { passage } = new Finder(places).paragraph(paragraph, operation);
      const later = new Finder(
        places.slice(places.findIndex((place) => place.passage === passage)),
        "the text from that paragraph on",
      );
      const blocks = blocksBetween(
        passage.first,
        through === undefined ? passage.last : later.paragraph(through).passage.last,
      );
      deleteBlocks(tracker, blocks);
      return `deleted ${blocks.length} paragraph(s) or table(s)`;
    }
    if (comment !== undefined) deleteComment(word, comment);
    else if (picture !== undefined) this.deletePicture(picture);
    else deleteBlocks(tracker, [tableNamed(word, operation.table)]);
    return `deleted a ${comment !== undefined ? "comment" : picture ? "picture" : "table"}`;
  }

  private deletePicture(number: number): void {
    const pictures = everyShown(this.word.body, "w:r").filter((run) =>
      within(run, "w:txbxContent", "a:blip", "v:imagedata", "c:chart", "cx:chart").some(
        ({ name }) => name !== "w:txbxContent",
      ),
    );
    const run = pictures[number - 1];
    if (!run) throw new Error(`there is no picture ${number}: the body has ${pictures.length}, counting its charts.`);
    const content = run.children.filter(({ name }) => name !== "w:rPr");
    const at = content.findIndex(({ name }) => /^(w:(drawing|pict|object)|mc:AlternateContent)$/.test(name));
    splitRun(this.word, run, "before", content.slice(0, at));
    splitRun(this.word, run, "after", content.slice(at + 1));
    const paragraph = run.ancestor("w:p") as XmlElement;
    if (within(paragraph, "w:r", "m:oMath").length === 1) deleteBlocks(this.tracker, [paragraph]);
    else this.tracker.markAll(run, "w:del");
  }
}
