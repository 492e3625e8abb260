import { damagedObject, StoreError } from "../errors.js";
import { fingerprint, randomHex } from "./names.js";
import { type Blob, isBlob, isCount, isListOf, isString } from "./rows.js";

const FORMAT = 2;
const CHECK_DIGITS = 16;

/** A writer that is further behind than this merges its save again, which repeats it at worst. */
export const REMEMBERED_SAVES = 48;

/** A workspace's one mutable object. */
export interface Head {
  readonly id: string;
  /** The latest version's number. */
  readonly seq: number;
  /** The oldest version that is kept. Packs named below it may be deleted unless a kept version refers to them. */
  readonly floor: number;
  /** `null` before the first save and after deletion. */
  readonly commit: Blob | null;
  /** The `seq` at which the workspace was last deleted, or 0. */
  readonly epoch: number;
  /** The `seq` at which `floor` was last raised. */
  readonly collected: number;
  /** The latest saves' ids, newest first, by which a writer that lost its reply finds that it landed. */
  readonly saves: readonly string[];
  /** Fingerprints of the servers that were seen to honour conditional writes. */
  readonly probed: readonly string[];
}

export function newHead(id: string): Head {
  return { id, seq: 0, floor: 0, commit: null, epoch: 0, collected: 0, saves: [], probed: [] };
}

export function isHead(value: unknown): value is Head {
  const { id, seq, floor, commit, epoch, collected, saves, probed } = value as Partial<Head>;
  return (
    isString(id) &&
    isCount(seq) &&
    [floor, epoch, collected].every((version) => isCount(version) && version <= seq) &&
    (commit === null || isBlob(commit)) &&
    [saves, probed].every((list) => isListOf(list, isString))
  );
}

/** JSON with a checksum. The nonce makes each body unique, since an ETag follows the content. */
export function seal(body: unknown): Uint8Array {
  return Buffer.from(JSON.stringify({ format: FORMAT, nonce: randomHex(8), check: checksumOf(body), body }));
}

function checksumOf(body: unknown): string {
  return fingerprint(JSON.stringify(body), CHECK_DIGITS);
}

export function unseal<T>(bytes: Uint8Array, key: string, isSound: (body: unknown) => body is T): T {
  let sealed: { format?: unknown; check?: unknown; body?: unknown } | null;
  let expected: string;
  try {
    sealed = JSON.parse(new TextDecoder().decode(bytes));
    expected = checksumOf(sealed?.body ?? null);
  } catch (cause) {
    throw damagedObject(key, "it is not JSON", cause);
  }
  const { format, check, body } = sealed ?? {};
  if (isCount(format) && format > FORMAT) {
    const message = `${key} is in format ${format}, and this release reads up to format ${FORMAT}. Upgrade foundry-workbench.`;
    throw new StoreError(message, "newer_format");
  }
  if (!isCount(format) || format < 1 || check !== expected) throw damagedObject(key, "it doesn't match its checksum");
  if (!body || !isSound(body)) throw damagedObject(key, "it lacks a field, or has a malformed one");
  return body;
}
