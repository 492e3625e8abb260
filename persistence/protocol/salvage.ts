// A commit is found from the one after it. So when the latest is damaged, the one before has to be looked for.

import { pace } from "../../src/support/pace.js";
import { sha256 } from "../../src/vfs/content.js";
import { hasCode } from "../errors.js";
import { isCommitHeader } from "../format/commit.js";
import { isPackName } from "../format/names.js";
import { type Blob, decodeDocument } from "../format/rows.js";
import { history } from "./history.js";
import type { Packs } from "./packs.js";
import type { Repository, Tip } from "./repository.js";
import { stateAt } from "./states.js";
import { type Committed, Version } from "./version.js";

/** A commit ends its pack, and carries about 12 KB of text at most for each table. */
const SEARCHED_BYTES = 256 * 1024;
/** How a Brotli stream with the default window begins, in the low bits of its first byte. */
const BROTLI_START = 0b1011;

/** Whether the latest version's commit, its list of files or one of its shelves can't be read. */
export async function isDamaged(repository: Repository): Promise<boolean> {
  return !(await succeeds(
    repository.atTip(({ version }) => readTables(repository, version)),
    "damaged",
  ));
}

/** The latest kept version whose tables can all be read. */
export async function latestSound(repository: Repository, tip: Tip): Promise<Committed | undefined> {
  let found: Committed | undefined;
  const search = async (): Promise<void> => {
    for await (const version of history(repository.packs, await latestReadable(repository, tip), tip.head.floor)) {
      found = (await succeeds(readTables(repository, version), "damaged", "collected")) ? version : undefined;
      if (found) return;
    }
  };
  await succeeds(search(), "damaged", "collected");
  return found;
}

async function readTables(repository: Repository, version: Version): Promise<void> {
  const { beneath, shelves } = stateAt(repository, version);
  for (const table of [beneath, ...shelves.values()]) await table?.load();
}

function succeeds(work: Promise<void>, ...failures: string[]): Promise<boolean> {
  return work.then(
    () => true,
    (error: unknown) => (hasCode(error, ...failures) ? false : Promise.reject(error)),
  );
}

/** The tip's version or, if its commit is damaged, the latest before it that can be found. That may be none. */
export async function latestReadable(repository: Repository, tip: Tip): Promise<Version> {
  if (!tip.damage) return tip.version;
  const { packs } = repository;
  const { seq: latest, floor, epoch } = tip.head;
  const listed = Array.from(await packs.list(), ([pack, size]) => ({ pack, size, seq: Number.parseInt(pack, 10) + 1 }));
  const kept = listed.filter(({ pack, seq }) => isPackName(pack) && seq >= Math.max(floor, epoch + 1) && seq < latest);
  for (const seq of [...new Set(kept.map((each) => each.seq))].sort((a, b) => b - a)) {
    const found: Version[] = [];
    for (const { pack, size } of kept.filter((each) => each.seq === seq)) {
      const blob = await commitEnding(packs, pack, size, seq);
      if (blob) found.push(await Version.read(packs, blob));
    }
    // Of rivals for one number, nothing tells which one landed.
    if (found.length === 1) return found[0] as Version;
  }
  return new Version(0);
}

async function commitEnding(packs: Packs, pack: string, size: number, seq: number): Promise<Blob | null> {
  const tail = size > 0 && (await packs.tail(pack, size, SEARCHED_BYTES));
  if (!tail) return null;
  for (let at = tail.length - 1; at >= 0; at--) {
    if (((tail[at] as number) & 0b1111) !== BROTLI_START) continue;
    await pace();
    const bytes = tail.subarray(at);
    const header = (await decodeDocument(bytes).catch(() => undefined))?.header;
    if (isCommitHeader(header) && header.seq === seq) {
      return { hash: await sha256(bytes), pack, offset: size - bytes.length, size: bytes.length };
    }
  }
  return null;
}
