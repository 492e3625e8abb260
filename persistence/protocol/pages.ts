// Reading a table's pages.
import { messageOf } from "../../src/support/errors.js";
import { mapPaced, remembered } from "../../src/support/pace.js";
import type { MapPage, PageLink } from "../../src/vfs/paged-map.js";
import { damagedObject } from "../errors.js";
import { linksFrom, type StoredPageLink } from "../format/page.js";
import { type Blob, type Document, decodeDocument, type ListRow } from "../format/rows.js";
import type { Packs } from "./packs.js";

export interface TablePage extends MapPage<ListRow> {
  readonly links: readonly TableLink[];
}

export interface TableLink extends StoredPageLink, PageLink<ListRow> {
  load(): Promise<TablePage>;
}

export const NO_ROWS: TablePage = { rows: new Map(), links: [] };

export function decodedAt(packs: Packs, blob: Blob, bytes: Uint8Array): Promise<Document<unknown>> {
  return decodeDocument(bytes).catch((cause: unknown) => {
    throw damagedObject(
      packs.where(blob),
      `the rows at offset ${blob.offset} can't be read (${messageOf(cause)})`,
      cause,
    );
  });
}

/** A table's page out of the commit or the page at `blob`. */
export function pageIn(
  packs: Packs,
  blob: Blob,
  table: string,
  spelledLinks: unknown,
  { tables }: Document<unknown>,
): TablePage {
  const [links, rows] = [linksFrom(spelledLinks), tables.get(table) ?? new Map<string, ListRow>()];
  if (!links || [...rows.values()].includes(null)) {
    throw damagedObject(packs.where(blob), `the page at offset ${blob.offset} is malformed`);
  }
  const read = async ({ blob: at }: StoredPageLink): Promise<TablePage> => {
    const document = await decodedAt(packs, at, await packs.readContent(at));
    return pageIn(packs, at, table, document.header, document);
  };
  return {
    rows: rows as ReadonlyMap<string, ListRow>,
    links: links.map((link) => ({ ...link, id: link.blob.hash, load: remembered(() => read(link)) })),
  };
}

/** Visits a page and those below it, a level at a time, but for any whose link `isPassed`. */
export async function eachPage(
  root: TablePage,
  visit: (page: TablePage) => unknown,
  isPassed: (link: TableLink) => boolean = () => false,
): Promise<void> {
  for (let pages = [root]; pages.length > 0; ) {
    for (const page of pages) await visit(page);
    const links = pages.flatMap((page) => page.links).filter((link) => !isPassed(link));
    pages = await mapPaced(links, (link) => link.load());
  }
}
