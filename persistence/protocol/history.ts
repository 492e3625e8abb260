import { recapOf } from "../format/commit.js";
import type { Blob } from "../format/rows.js";
import type { Packs } from "./packs.js";
import { type Committed, Version } from "./version.js";

/** How many commits are fetched at once. A shorter walk doesn't repay the listing that this needs. */
const COMMITS_AHEAD = 20;
/** A commit is seldom larger than the one after it by more than this. */
const SLACK_BYTES = 1024;

/** Versions from `start` back to `oldest`. A caller that will probably stop sooner says where, as `likely`. */
export async function* history(
  packs: Packs,
  start: Version,
  oldest: number,
  likely: number = oldest,
): AsyncGenerator<Committed> {
  const last = Math.max(oldest, likely);
  const tails = new Tails(packs, start.seq - last > COMMITS_AHEAD ? await packs.list() : new Map());
  for (let version = start; version.commit; ) {
    yield version as Committed;
    const { parent } = version.commit.header;
    if (!parent || version.seq <= oldest) return;
    for (let seq = version.seq - 1; seq >= Math.max(last, version.seq - COMMITS_AHEAD); seq--) {
      tails.fetch(seq, parent.size + SLACK_BYTES);
    }
    version = await Version.read(packs, parent, await tails.take(parent));
  }
}

/** The same without the versions that a later one recaps. The caller stops it before it passes `oldest`. */
export async function* recappedHistory(
  packs: Packs,
  start: Version,
  oldest: number,
  likely: number,
): AsyncGenerator<Committed> {
  let version = start;
  while (version.commit && !version.isFormat1) {
    yield version as Committed;
    const { before } = recapOf(version.commit.header);
    if (!before) return;
    version = await Version.read(packs, before);
  }
  yield* history(packs, version, oldest, likely);
}

/**
 * Only a commit says where its parent is, which would make a walk one round trip for each version. But a commit ends
 * its pack, which is named for the version before, so the ends of those packs are fetched on a guess.
 */
class Tails {
  private readonly packs: Packs;
  /** By version, the smallest pack that its save may have made: a large save's others are full. */
  private readonly guesses = new Map<number, { pack: string; size: number }>();
  private readonly fetched = new Map<string, { offset: number; bytes: Promise<Uint8Array | null> }>();

  constructor(packs: Packs, sizes: ReadonlyMap<string, number>) {
    this.packs = packs;
    for (const [pack, size] of sizes) {
      const seq = Number.parseInt(pack, 10) + 1;
      if (size > 0 && size < (this.guesses.get(seq)?.size ?? Number.POSITIVE_INFINITY)) {
        this.guesses.set(seq, { pack, size });
      }
    }
  }

  fetch(seq: number, length: number): void {
    const guess = this.guesses.get(seq);
    if (!guess) return;
    this.guesses.delete(seq);
    const bytes = this.packs.tail(guess.pack, guess.size, length).catch(() => null);
    this.fetched.set(guess.pack, { offset: Math.max(0, guess.size - length), bytes });
  }

  /** A blob's bytes, unchecked, if a guess covered them. */
  async take({ pack, offset, size }: Blob): Promise<Uint8Array | undefined> {
    const tail = this.fetched.get(pack);
    this.fetched.delete(pack);
    if (!tail || offset < tail.offset) return undefined;
    return (await tail.bytes)?.subarray(offset - tail.offset, offset - tail.offset + size);
  }
}
