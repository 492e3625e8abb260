import { didYouMean, shown } from "../../../../src/support/arguments.js";
import type { XmlElement } from "../../xml/element.js";
import type { WordFile } from "../word-file.js";
import { type Change, changesIn } from "./list.js";
import { allMarks, markKind, marksIn, splitFrom } from "./marks.js";
import { settleRevisions } from "./settle.js";

/** Which changes are meant. With neither, all are. */
interface Selection {
  author?: string | undefined;
  id?: number | number[] | undefined;
}

function selected(changes: readonly Change[], { author, id }: Selection): Change[] {
  const ids = id === undefined ? undefined : [id].flat();
  const stray = ids?.find((each) => !changes.some((change) => change.id === each));
  if (stray !== undefined) throw new Error(`no tracked change has the id ${stray}. docx.revisions lists them.`);
  const authors = [...new Set(changes.map((change) => change.author))];
  const isTheirs = (name: string): boolean =>
    author === undefined || name.trim().toLowerCase() === author.toLowerCase();
  if (author !== undefined && !authors.some(isTheirs)) {
    const others = authors.length > 0 ? `Its changes are by ${shown(authors)}.` : "The document has none.";
    throw new Error(`no tracked change is by ${shown(author)}.${didYouMean(author, authors)} ${others}`);
  }
  return changes.filter((change) => isTheirs(change.author) && (ids?.includes(change.id) ?? true));
}

/** The marks in the notes that a mark's text refers to, which came or went with it. */
function marksInNotes(word: WordFile, mark: XmlElement): XmlElement[] {
  const notes = mark
    .descendants("w:footnoteReference", "w:endnoteReference")
    .flatMap((each) => word.noteOf(each) ?? []);
  const isSame = (other: XmlElement): boolean =>
    markKind(other) === markKind(mark) && other.attributes["w:author"] === mark.attributes["w:author"];
  return notes.flatMap((note) => marksIn(note)).filter(isSame);
}

/** Accepts or rejects changes, and gives how many. Ids are looked up in `listed`, as the caller last saw them. */
export function settleChanges(
  word: WordFile,
  verdict: "accept" | "reject",
  selection: Selection,
  listed: readonly Change[],
): number {
  const changes = selected(selection.id === undefined ? changesIn(word) : listed, selection);
  const own = changes.flatMap(({ marks }) => marks);
  const marks = new Set([...own, ...own.flatMap((mark) => marksInNotes(word, mark))]);
  const isAll = selection.author === undefined && selection.id === undefined;
  settleRevisions(
    allMarks(word).filter((mark) => isAll || marks.has(mark) || marks.has(splitFrom.get(mark) as XmlElement)),
    verdict,
  );
  return changes.length;
}
