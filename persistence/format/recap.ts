// A commit repeats what collection needs of the few before it, so that collection reads one commit in twelve.
import { sumBy } from "../../src/support/lists.js";
import { type Blob, isBlob, isCount, type PackUse } from "./blob.js";
import { isPackName } from "./names.js";
import { isListOf, isString } from "./rows.js";

/** A version that is a multiple of this recaps as many before it. The next one starts afresh. */
export const RECAPPED_VERSIONS = 12;
/** Every open and every save carries the recap, so a large save is left out of it. */
const MOST_RECAPPED_USES = 200;
const PARENT_DIGITS = 12;

/** `pack` holds the commit, and `parent` is how its parent's hash starts. */
export type CommitDigest = readonly [
  seq: number,
  time: number,
  pack: string,
  parent: string | null,
  uses: readonly PackUse[],
];

export interface Recap {
  /** From the parent backwards. */
  readonly commits: readonly CommitDigest[];
  /** The commit before those. */
  readonly before: Blob | null;
}

interface Recapped {
  readonly seq: number;
  readonly time: number;
  readonly parent: Blob | null;
  readonly uses?: readonly PackUse[];
  readonly recap?: Recap | undefined;
}

export function digestOf({ pack }: Blob, { seq, time, parent, uses = [] }: Recapped): CommitDigest {
  return [seq, time, pack, parent?.hash.slice(0, PARENT_DIGITS) ?? null, uses];
}

/** The recap for the commit that follows one. */
export function recapAfter(blob: Blob, header: Recapped): Recap | undefined {
  const fresh = { commits: [digestOf(blob, header)], before: header.parent };
  const kept = header.seq % RECAPPED_VERSIONS === 0 ? undefined : header.recap;
  const longer = kept ? [{ ...kept, commits: [...fresh.commits, ...kept.commits] }] : [];
  return [...longer, fresh].find(
    ({ commits }) => sumBy(commits, ([, , , , uses]) => uses.length) <= MOST_RECAPPED_USES,
  );
}

export function isChangeOfUse(use: unknown): use is PackUse {
  return Array.isArray(use) && isPackName(use[0]) && Number.isSafeInteger(use[1]);
}

export function isRecap(value: unknown): value is Recap {
  const { commits, before } = (value ?? {}) as Partial<Recap>;
  return isListOf(commits, isDigest) && (before === null || isBlob(before));
}

function isDigest(value: unknown): value is CommitDigest {
  const [seq, time, pack, parent, uses] = Array.isArray(value) ? value : [];
  const hasParts = isPackName(pack) && (parent === null || isString(parent)) && isListOf(uses, isChangeOfUse);
  return isCount(seq) && isCount(time) && hasParts;
}
