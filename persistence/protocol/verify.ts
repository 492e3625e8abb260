import { messageOf } from "../../src/support/errors.js";
import { mapPaced, pace } from "../../src/support/pace.js";
import { hasCode, MissingPack } from "../errors.js";
import type { Blob } from "../format/rows.js";
import { history } from "./history.js";
import type { Repository, Tip } from "./repository.js";
import { latestReadable } from "./salvage.js";

/** Each is held whole while it is checked. */
const CONCURRENT_PACKS = 4;

export interface Problem {
  /** The latest version that it affects. */
  version: number;
  /** The file whose contents are affected, unless it is bookkeeping or a list of files. */
  path?: string;
  message: string;
}

export interface Verified {
  versions: number;
  objects: number;
  bytes: number;
  /** Empty if all is well. */
  problems: Problem[];
}

type Needed = Map<number, { blob: Blob; where: Omit<Problem, "message"> }>;

/** Reads everything that the kept versions refer to, past the cache, and checks each hash. */
export async function verify(repository: Repository): Promise<Verified> {
  const verified = await verifyFrom(repository, await repository.refresh());
  // What a collection took meanwhile is no damage.
  const { floor } = (await repository.refresh()).head;
  return { ...verified, problems: verified.problems.filter(({ version }) => version >= floor) };
}

function note(byPack: Map<string, Needed>, blob: Blob, where: Omit<Problem, "message">): void {
  const needed: Needed = byPack.get(blob.pack) ?? new Map();
  if (blob.size > 0 && !needed.has(blob.offset)) byPack.set(blob.pack, needed.set(blob.offset, { blob, where }));
}

async function verifyFrom(repository: Repository, tip: Tip): Promise<Verified> {
  const result: Verified = { versions: 0, objects: 0, bytes: 0, problems: [] };
  const reported = new Set<string>();
  const report = (where: Omit<Problem, "message">, error: unknown): void => {
    if (!hasCode(error, "damaged", "collected")) throw error;
    const message = messageOf(error instanceof MissingPack ? error.asDamage() : error);
    // A damaged page is met twice, and a missing pack once for each of a file's chunks.
    const problem = `${where.path ?? ""} ${message}`;
    if (!reported.has(problem)) result.problems.push({ ...where, message });
    reported.add(problem);
  };
  const [packs, lists] = [new Map<string, Needed>(), new Map<string, Needed>()];
  const visited = new Set<string>();
  if (tip.damage) report({ version: tip.head.seq }, tip.damage);
  let next = tip.head.seq;
  try {
    for await (const version of history(repository.packs, await latestReadable(repository, tip), tip.head.floor)) {
      result.versions++;
      next = version.seq - 1;
      const need = (blob: Blob, path?: string): void =>
        note(blob.list ? lists : packs, blob, {
          version: version.seq,
          ...(path !== undefined && { path }),
        });
      need(version.commit.blob);
      await version
        .eachBlob(repository.packs, visited, need)
        .catch((error: unknown) => report({ version: version.seq }, error));
    }
  } catch (error) {
    report({ version: next }, error);
  }
  // In the order met, so that a chunk is noted for the latest version that has it.
  for (const { blob, where } of [...lists.values()].flatMap((needed) => [...needed.values()])) {
    const list = await repository.packs
      .readList(blob, { isFresh: true })
      .catch((error: unknown) => report(where, error));
    for (const chunk of list?.chunks ?? []) note(packs, chunk, where);
    if (!packs.has(blob.pack)) packs.set(blob.pack, new Map());
  }
  const check = async ([pack, needed]: [string, Needed]): Promise<void> => {
    const bytes = await repository.packs.whole(pack);
    result.objects++;
    result.bytes += bytes?.length ?? 0;
    for (const { blob, where } of needed.values()) {
      await pace();
      await repository.packs.slice(blob, bytes).catch((error: unknown) => report(where, error));
    }
  };
  await mapPaced([...packs], check, CONCURRENT_PACKS);
  return result;
}
