import type { TrackedChange } from "../../../documents/api.js";
import type { XmlElement } from "../../xml/element.js";
import { charactersOf, primaryChildren, signatureOf } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { formattingIn, markedRoots, markKind, marksIn } from "./marks.js";

/** One change as a person made it, which Word may have saved as many marks. */
export interface Change extends Omit<TrackedChange, "paragraph"> {
  marks: XmlElement[];
}

/** A run's, a paragraph's or a table's own marks are in these. */
const PROPERTIES = /^w:(?:\w+Pr|tblPrEx|tblGrid)$/;
const TABLE_FORMATTING = /^w:(?:t\w+Change|cellMerge)$/;

/** The names of the properties that differ, such as "b, color". */
function changedProperties(mark: XmlElement): string[] {
  if (mark.name === "w:cellMerge") return ["vMerge"];
  if (mark.name === "w:numberingChange") return ["numPr"];
  const [before, after] = [formattingIn(mark.children[0]), formattingIn(mark.parent)];
  const [old, now] = [before.map(signatureOf), after.map(signatureOf)];
  const differing = [
    ...after.filter((_, at) => !old.includes(now[at] ?? "")),
    ...before.filter((_, at) => !now.includes(old[at] ?? "")),
  ];
  return differing.map(({ name }) => name.slice(name.indexOf(":") + 1));
}

/** Walks a document, and joins marks of one kind and author that nothing else stands between. */
class ChangeFinder {
  readonly changes: Change[] = [];
  where = "";
  /** The changes that reach as far as the walk has come, by kind and author. */
  private open = new Map<string, Change>();
  private readonly byMark = new Map<XmlElement, Change>();
  /** Both ends of a move are one change, and so is all the formatting that one author gave a table. */
  private readonly shared = new Map<string | XmlElement, Change>();
  private moveName: string | undefined;

  visit(each: XmlElement, outer: readonly XmlElement[]): void {
    if (each.name.endsWith("RangeEnd") && each.name.startsWith("w:move")) this.moveName = undefined;
    if (markKind(each) && each.name.endsWith("RangeStart")) {
      this.moveName = each.attributes["w:name"] ?? this.moveName;
      this.changeOf(each);
      return;
    }
    const children = primaryChildren(each);
    const own = markKind(each)
      ? [each]
      : children.filter(({ name }) => PROPERTIES.test(name)).flatMap((child) => marksIn(child));
    const isParagraph = each.name === "w:p";
    // Word marks an inserted row's text too, so any of it that has no mark is someone else's.
    const covers = (mark: XmlElement): boolean =>
      !TABLE_FORMATTING.test(mark.name) && !(each.name === "w:tr" && mark.name === "w:ins");
    const inner = isParagraph || own.length === 0 ? outer : [...outer, ...own.filter(covers)];
    if (!isParagraph) for (const mark of own) this.changeOf(mark);
    if (markKind(each) === "formatting") return;
    const text = each.name === "m:t" ? each.text : charactersOf(each);
    if (text) this.reach(inner, text);
    else if (/^w:(drawing|pict|object)$/.test(each.name)) this.reach(inner, "[picture]");
    for (const child of children)
      if (!PROPERTIES.test(child.name)) this.visit(child, child.name === "w:txbxContent" ? [] : inner);
    if (isParagraph) this.reach([...outer, ...own], "\n");
  }

  /** Notes a piece of content with the marks that cover it. Every other change ends before it. */
  private reach(marks: readonly XmlElement[], text: string): void {
    if (marks.length === 0 && this.open.size === 0) return;
    const reached = new Map(marks.map((mark) => [this.keyOf(mark), this.changeOf(mark)]));
    const arrived = marks.filter((mark) => markKind(mark) !== "moveFrom").map((mark) => this.changeOf(mark));
    for (const change of new Set(arrived)) change.text += text;
    this.open = reached;
  }

  private keyOf(mark: XmlElement): string {
    return `${markKind(mark)} ${mark.attributes["w:author"]}`;
  }

  private changeOf(mark: XmlElement): Change {
    const known = this.byMark.get(mark);
    if (known) return known;
    const { "w:id": id, "w:author": author = "", "w:date": date } = mark.attributes;
    const kind = markKind(mark) ?? "formatting";
    const isMove = kind === "moveFrom" || kind === "moveTo";
    const table = TABLE_FORMATTING.test(mark.name) ? mark.ancestor("w:tbl") : undefined;
    const group = isMove ? this.moveName : table;
    let change = (group && this.shared.get(group)) || (table ? undefined : this.open.get(this.keyOf(mark)));
    // A table's grid changes in nobody's name.
    if (!change || (table && author && change.author && change.author !== author)) {
      const type = isMove ? "move" : mark.parent?.name === "w:numPr" ? "formatting" : kind;
      change = { id: Number(id), type, author, ...(date && { date }), text: "", where: this.where, marks: [] };
      this.changes.push(change);
    }
    // The range around a moved control opens before the one that names the move.
    const early = isMove ? this.open.get(this.keyOf(mark)) : undefined;
    if (early && early !== change && early.marks.every(({ name }) => name.startsWith("w:customXml")))
      change.marks.push(...early.marks.splice(0));
    change.author ||= author;
    change.marks.push(mark);
    if (kind === "formatting")
      change.properties = [...new Set([...(change.properties ?? []), ...changedProperties(mark)])];
    if (group) this.shared.set(group, change);
    if (!table) this.open.set(this.keyOf(mark), change);
    this.byMark.set(mark, change);
    return change;
  }
}

/** A document's tracked changes, in order. Each has the id of its first mark, unless an earlier change took that. */
export function changesIn(word: WordFile): Change[] {
  const finder = new ChangeFinder();
  for (const { where, root } of markedRoots(word)) {
    finder.where = where;
    if (marksIn(root).length > 0) finder.visit(root, []);
  }
  const changes = finder.changes.filter(({ marks }) => marks.length > 0);
  let last = changes.reduce((most, { id }) => Math.max(most, id || 0), 0);
  const taken = new Set<number>();
  for (const change of changes) {
    if (!Number.isInteger(change.id) || taken.has(change.id)) change.id = ++last;
    taken.add(change.id);
    if (change.marks[0]?.parent?.name === "w:trPr") change.text ||= "[row]";
  }
  return changes;
}
