import { RULES_RECORD } from "../../src/vfs/access/stored-rules.js";
import type { TreeState } from "../../src/vfs/changes.js";
import { wholeState } from "../../src/vfs/nodes.js";
import { hasCode } from "../errors.js";
import { history } from "../protocol/history.js";
import type { Repository } from "../protocol/repository.js";
import { latestReadable } from "../protocol/salvage.js";
import { shelfAt, stateAt } from "../protocol/states.js";
import { withChanges } from "./replica.js";

/** By default, the latest. */
export function stateOfVersion(repository: Repository, wanted: number | undefined): Promise<TreeState> {
  return repository.atTip(async (tip) => {
    if (wanted === undefined) return wholeState(stateAt(repository, tip.version));
    const { head, damage } = tip;
    const oldest = Math.max(head.floor, head.epoch + 1);
    if (Number.isInteger(wanted) && wanted >= oldest && wanted <= head.seq) {
      const latest = await latestReadable(repository, tip);
      for await (const version of history(repository.packs, latest, wanted)) {
        if (version.seq === wanted) return wholeState(stateAt(repository, version));
      }
      if (damage) throw damage;
    }
    const kept = head.commit ? `It keeps versions ${oldest} to ${head.seq}.` : "Nothing has been saved in it.";
    throw new RangeError(`${repository.name} has no version ${JSON.stringify(wanted)}. ${kept}`);
  });
}

/** An old or foreign state with the access rules that are stored now, which going back must not lift. */
export async function withRules(repository: Repository, state: TreeState): Promise<TreeState> {
  const { shelf, key } = RULES_RECORD;
  const record = await repository
    .atTip(async (tip) => shelfAt(repository, await latestReadable(repository, tip), shelf).get(key))
    .catch((error: unknown) => (hasCode(error, "damaged") ? undefined : Promise.reject(error)));
  return record ? withChanges(state, [], [{ shelf, key, record }]) : state;
}
