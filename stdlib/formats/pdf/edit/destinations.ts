// A destination is a place in a file: a page and a view of it. Links and bookmarks give one, or a name for one.
import {
  PDFArray,
  type PDFDict,
  type PDFDocument,
  PDFHexString,
  PDFName,
  PDFNumber,
  type PDFObject,
  PDFString,
} from "@cantoo/pdf-lib";
import { dictAt, dictOf, key, listAt, objectText, textAt } from "../syntax/objects.js";

/** `page` counts from 1, and `view` is how it is shown, such as `/XYZ 0 700 null`. */
export interface PageDestination {
  page: number;
  view: PDFObject[];
}

export interface Bookmark {
  level: number;
  item: PDFDict;
  destination: PageDestination | undefined;
}

/** The dictionary and key under which a link or bookmark has its destination, if it leads within its file. */
export function destinationSlot(owner: PDFDict): [PDFDict, PDFName] | undefined {
  const action = dictAt(owner, "A");
  if (owner.has(key("Dest"))) return [owner, key("Dest")];
  return action && textAt(action, "S") === "GoTo" ? [action, key("D")] : undefined;
}

/** A file's named destinations and bookmarks. */
export class Destinations {
  readonly named = new Map<string, PageDestination>();
  readonly bookmarks: Bookmark[] = [];
  private readonly doc: PDFDocument;
  private readonly pages: Map<PDFObject, number>;

  constructor(doc: PDFDocument) {
    this.doc = doc;
    this.pages = new Map(doc.getPages().map(({ ref }, at) => [ref, at + 1]));
    const pairs: PDFObject[][] = dictAt(doc.catalog, "Dests")?.entries() ?? [];
    const nodes = new Set([dictAt(dictAt(doc.catalog, "Names"), "Dests")]);
    for (const node of nodes) {
      const names = listAt(node, "Names");
      for (let at = 0; at + 1 < names.length; at += 2) pairs.push(names.slice(at, at + 2));
      for (const kid of listAt(node, "Kids")) nodes.add(dictOf(doc.context.lookup(kid)));
    }
    for (const [name, value] of pairs) {
      const [text, destination] = [objectText(doc.context.lookup(name)), this.explicit(doc.context.lookup(value))];
      if (text !== undefined && destination) this.named.set(text, destination);
    }
    const seen = new Set<PDFDict>();
    const waiting = [{ level: 1, item: dictAt(dictAt(doc.catalog, "Outlines"), "First") }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { level, item } = next;
      if (!item || seen.has(item)) continue;
      seen.add(item);
      this.bookmarks.push({ level, item, destination: this.of(item) });
      waiting.push({ level, item: dictAt(item, "Next") }, { level: level + 1, item: dictAt(item, "First") });
    }
  }

  private explicit(value: PDFObject | undefined): PageDestination | undefined {
    const list = value instanceof PDFArray ? value : dictOf(value)?.lookup(key("D"));
    if (!(list instanceof PDFArray)) return undefined;
    const [target, ...view] = list.asArray();
    const page = target instanceof PDFNumber ? target.asNumber() + 1 : target && this.pages.get(target);
    return page ? { page, view: view.flatMap((each) => this.doc.context.lookup(each) ?? []) } : undefined;
  }

  /** The name by which a link or bookmark gives its destination. */
  nameIn(owner: PDFDict): string | undefined {
    const [holder, name] = destinationSlot(owner) ?? [];
    return name && objectText(holder?.lookup(name));
  }

  of(owner: PDFDict): PageDestination | undefined {
    const [holder, slot] = destinationSlot(owner) ?? [];
    const name = this.nameIn(owner);
    return name === undefined ? slot && this.explicit(holder?.lookup(slot)) : this.named.get(name);
  }
}

export function destinationArray(doc: PDFDocument, { page, view }: PageDestination): PDFArray {
  return doc.context.obj([doc.getPage(page - 1).ref, ...view]);
}

export function destinationName(name: string): PDFHexString | PDFString {
  return /^[ -'*-[\]-~]*$/.test(name) ? PDFString.of(name) : PDFHexString.fromText(name);
}

/** Makes these the file's only named destinations. */
export function writeNamed(doc: PDFDocument, named: ReadonlyMap<string, PageDestination>): void {
  const { catalog, context } = doc;
  catalog.delete(PDFName.of("Dests"));
  dictAt(catalog, "Names")?.delete(key("Dests"));
  if (named.size === 0) return;
  const pairs = Array.from(
    named,
    ([name, destination]) => [destinationName(name), destinationArray(doc, destination)] as const,
  );
  pairs.sort(([one], [other]) => Buffer.compare(one.asBytes(), other.asBytes()));
  const names = dictAt(catalog, "Names") ?? context.obj({});
  names.set(key("Dests"), context.register(context.obj({ Names: pairs.flat() })));
  catalog.set(key("Names"), names);
}
