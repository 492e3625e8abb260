import { damaged, StoreError } from "../errors.js";
import { fingerprint, randomHex } from "./names.js";
import type { Blob } from "./rows.js";

const FORMAT = 1;
const CHECK_DIGITS = 16;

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
  /** The `seq` at which a collection last began. */
  readonly collected: number;
  /** The latest saves' ids, newest first, by which a writer that lost its reply finds that it landed. */
  readonly saves: readonly string[];
  /** Fingerprints of the servers that were seen to honour conditional writes. */
  readonly probed: readonly string[];
}

export function newHead(id: string): Head {
  return { id, seq: 0, floor: 0, commit: null, epoch: 0, collected: 0, saves: [], probed: [] };
}

/** JSON with a checksum. The nonce makes each body unique, since an ETag follows the content. */
export function seal(body: unknown): Uint8Array {
  const check = fingerprint(JSON.stringify(body), CHECK_DIGITS);
  return Buffer.from(JSON.stringify({ format: FORMAT, nonce: randomHex(8), check, body }));
}

export function unseal<T>(bytes: Uint8Array, key: string): T {
  let sealed: { format?: number; check?: string; body?: T } | null;
  try {
    sealed = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw damaged(key, "it is not JSON", cause);
  }
  const { format = 0, check, body } = sealed ?? {};
  if (format > FORMAT) {
    const message = `${key} is in format ${format}, and this release reads format ${FORMAT}. Upgrade foundry-workbench.`;
    throw new StoreError(message, "newer_format");
  }
  if (format !== FORMAT || !body || check !== fingerprint(JSON.stringify(body), CHECK_DIGITS)) {
    throw damaged(key, "it doesn't match its checksum");
  }
  return body;
}
