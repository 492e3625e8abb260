import { type PDFDict, type PDFDocument, PDFNumber, type PDFRef } from "@cantoo/pdf-lib";
import { key, numbersAt } from "../syntax/objects.js";
import type { Copier } from "./copier.js";
import { type Bookmark, destinationArray, destinationSlot, type PageDestination } from "./destinations.js";

/** A bookmark of the file being made. */
export interface CopiedBookmark {
  dict: PDFDict;
  isOpen: boolean;
  /** The first page that it or its children lead to. */
  page: number;
  children: CopiedBookmark[];
}

/** The bookmarks that lead to pages that are kept, and the headings over them. A lost parent's children move up. */
export function copiedBookmarks(
  all: readonly Bookmark[],
  moved: (destination: PageDestination | undefined) => PageDestination | undefined,
  { doc, copier, isWhole }: { doc: PDFDocument; copier: Copier; isWhole: boolean },
): CopiedBookmark[] {
  const byLevel: CopiedBookmark[][] = [];
  for (const { level, item, destination } of all.toReversed()) {
    const children = byLevel
      .splice(level + 1)
      .flat()
      .reverse();
    const [target, leadsOut] = [moved(destination), !destinationSlot(item)];
    const siblings = byLevel[level] ?? [];
    byLevel[level] = siblings;
    if (!target && !(leadsOut && (isWhole || children.length > 0))) {
      for (const child of children.reverse()) siblings.push(child);
      continue;
    }
    const dict = doc.context.obj({});
    for (const name of ["Title", "C", "F", ...(leadsOut ? ["A"] : [])].map(key)) {
      const value = item.get(name);
      if (value) dict.set(name, copier.copy(value));
    }
    if (target) dict.set(key("Dest"), destinationArray(doc, target));
    const page = target?.page ?? children[0]?.page ?? Infinity;
    siblings.push({ dict, isOpen: (numbersAt(item, "Count")[0] ?? 0) > 0, page, children });
  }
  return (byLevel[1] ?? []).reverse();
}

export function writeBookmarks(doc: PDFDocument, bookmarks: readonly CopiedBookmark[]): void {
  if (bookmarks.length === 0) return;
  const { context } = doc;
  /** Gives how many bookmarks show under the parent. */
  const link = (parent: PDFDict, ref: PDFRef, children: readonly CopiedBookmark[], isOpen: boolean): number => {
    const refs = children.map(({ dict }) => context.register(dict));
    let count = children.length;
    for (const [at, child] of children.entries()) {
      const neighbours = { Parent: ref, Prev: refs[at - 1], Next: refs[at + 1] };
      for (const [name, value] of Object.entries(neighbours)) if (value) child.dict.set(key(name), value);
      if (child.children.length > 0) count += link(child.dict, refs[at] as PDFRef, child.children, child.isOpen);
    }
    parent.set(key("First"), refs[0] as PDFRef);
    parent.set(key("Last"), refs.at(-1) as PDFRef);
    parent.set(key("Count"), PDFNumber.of(isOpen ? count : -count));
    return isOpen ? count : 0;
  };
  const root = context.obj({ Type: "Outlines" });
  const ref = context.register(root);
  doc.catalog.set(key("Outlines"), ref);
  link(root, ref, bookmarks, true);
}
