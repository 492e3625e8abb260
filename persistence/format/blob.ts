import { sumBy } from "../../src/support/lists.js";
import { isPackName } from "./names.js";

/** Where some bytes are, and what they must hash to. */
export interface Blob {
  /** Of what a reader gets: a whole file's, even if it is compressed or in chunks. */
  readonly hash: string;
  /** Empty for no bytes, which would otherwise keep a pack from being collected. */
  readonly pack: string;
  readonly offset: number;
  /** The bytes in the pack. */
  readonly size: number;
  /** The bytes that a reader gets. Only a blob that is compressed or in chunks has it. */
  readonly length?: number;
  /** Only for a file in chunks. What is in the pack is then the list of them. */
  readonly list?: {
    /** Of the list's bytes in the pack. */
    readonly hash: string;
    /** The packs that hold its chunks, and their bytes in each, so that collection need not read the list. */
    readonly uses: readonly PackUse[];
  };
}

export type PackUse = readonly [pack: string, bytes: number];

/** A blob as a row spells it. */
export type Spelled = [
  hash: string,
  pack: string,
  offset: number,
  size: number,
  ...more: Array<number | string | PackUse>,
];

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isBlob(value: unknown): value is Blob {
  const { hash, pack, offset, size, length, list } = (value ?? {}) as Partial<Blob>;
  return (
    typeof hash === "string" &&
    isCount(offset) &&
    isCount(size) &&
    (size === 0 || isPackName(pack)) &&
    (length === undefined ? !list : isCount(length) && size > 0) &&
    (!list || (typeof list.hash === "string" && Array.isArray(list.uses) && list.uses.every(isPackUse)))
  );
}

function isPackUse(value: unknown): boolean {
  return Array.isArray(value) && isPackName(value[0]) && isCount(value[1]);
}

/** The size of the file, as against the room that its blob takes. */
export function lengthOf({ length, size }: Blob): number {
  return length ?? size;
}

export function lengthOfAll(chunks: readonly Blob[]): number {
  return sumBy(chunks, lengthOf);
}

export function placeOfBlob({ pack, offset }: Blob): string {
  return `${pack}@${offset}`;
}

/** Every pack that must stay for a blob to be read. */
export function packsOf({ pack, list }: Blob): readonly string[] {
  return list ? [pack, ...list.uses.map(([name]) => name)] : [pack];
}

/** The room that a blob takes: first its own, then its chunks'. A pack may come twice. */
export function usesOf({ pack, size, list }: Blob): readonly PackUse[] {
  return [[pack, size], ...(list?.uses ?? [])];
}

export function spelled({ hash, pack, offset, size, length, list }: Blob): Spelled {
  if (length === undefined) return [hash, pack, offset, size];
  return [hash, pack, offset, size, length, ...(list ? [list.hash, ...list.uses] : [])];
}

/** Neighbours share a pack, so they can share its name too. */
let lastPack: unknown;

/** Undefined unless it is as `spelled` writes it. */
export function blobFrom(items: readonly unknown[]): Blob | undefined {
  if (lastPack !== items[1]) lastPack = items[1];
  const plain = { hash: items[0], pack: lastPack, offset: items[2], size: items[3] };
  const list = items.length > 5 && { list: { hash: items[5], uses: items.slice(6) } };
  const blob = items.length > 4 ? { ...plain, length: items[4], ...list } : plain;
  return isBlob(blob) ? blob : undefined;
}
