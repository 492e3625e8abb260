// A table is a tree of pages. Its root is in the commit, and each page sums up those below it.
import { sumBy } from "../../src/support/lists.js";
import { keysBelow, keysIn } from "../../src/vfs/nodes.js";
import { addTotals, type Gauge, type PageSummary, totalsOf } from "../../src/vfs/paged-map.js";
import { timeOfRecord } from "../../src/vfs/shelves.js";
import { type Blob, blobFrom, isCount, lengthOf, packsOf, spelled } from "./blob.js";
import { FILES } from "./commit.js";
import { isString, type ListRow } from "./rows.js";

/** About what a blob, a further pack of its, and a link take as text. */
const MENTION_BYTES = 100;
const FURTHER_PACK_BYTES = 30;
const LINK_BYTES = 150;

/** Where a page is, and what it holds. */
export interface StoredPageLink extends PageSummary {
  readonly blob: Blob;
}

const sizeOf = ({ blobs: [blob] }: ListRow): number | undefined => blob && lengthOf(blob);
const FILE_ROWS: Gauge<ListRow> = { size: sizeOf, time: ({ value }) => (typeof value === "number" ? value : 0) };
const RECORD_ROWS: Gauge<ListRow> = { size: sizeOf, time: ({ value }) => timeOfRecord(value) };

export function gaugeOf(table: string): Gauge<ListRow> {
  return table === FILES ? FILE_ROWS : RECORD_ROWS;
}

/** How the keys start of the rows that every message asks for, the most wanted first. */
export function alwaysRead(table: string): string[] {
  return table === FILES ? [keysIn("/"), keysBelow("/scripts")] : [];
}

export function summaryOfRow(gauge: Gauge<ListRow>, key: string, row: ListRow): PageSummary {
  const time = gauge.time(row);
  return { first: key, last: key, oldest: time, newest: time, ...totalsOf(gauge.size(row)) };
}

/** Of one or more neighbours, in order. */
export function summaryOfAll(parts: readonly PageSummary[]): PageSummary {
  const all = {
    first: parts[0]?.first ?? "",
    last: "",
    oldest: Infinity,
    newest: -Infinity,
    count: 0,
    files: 0,
    bytes: 0,
  };
  for (const part of parts) {
    addTotals(all, part);
    all.last = part.last;
    all.oldest = Math.min(all.oldest, part.oldest);
    all.newest = Math.max(all.newest, part.newest);
  }
  return all;
}

/** Roughly a row's size before compression. */
export function rowBytes(key: string, { value, blobs }: ListRow): number {
  const mentions = sumBy(blobs, (blob) => MENTION_BYTES + (packsOf(blob).length - 1) * FURTHER_PACK_BYTES);
  return key.length + JSON.stringify(value).length + mentions;
}

export function linkBytes({ first, last }: PageSummary): number {
  return first.length + last.length + LINK_BYTES;
}

export function spelledLink({ first, last, count, files, bytes, oldest, newest, blob }: StoredPageLink): unknown[] {
  return [first, last, count, files, bytes, oldest, newest, ...spelled(blob)];
}

/** Undefined unless they are as `spelledLink` writes them, and in order. */
export function linksFrom(items: unknown): StoredPageLink[] | undefined {
  if (!Array.isArray(items)) return undefined;
  const links: StoredPageLink[] = [];
  for (const item of items) {
    const [first, last, count, files, bytes, oldest, newest, ...place] = Array.isArray(item) ? item : [];
    const [blob, before] = [blobFrom(place), links.at(-1)];
    const isInOrder = isString(first) && isString(last) && first <= last && (!before || before.last < first);
    const adds = [count, files, bytes].every(isCount) && files <= count && [oldest, newest].every(Number.isFinite);
    if (!blob || blob.length !== undefined || !isInOrder || !adds) return undefined;
    links.push({ first, last, count, files, bytes, oldest, newest, blob });
  }
  return links;
}
