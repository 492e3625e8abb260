import type { TreeState } from "../../src/vfs/changes.js";
import { collectIfDue } from "../protocol/collect.js";
import type { Repository } from "../protocol/repository.js";
import { Save } from "../protocol/save.js";
import { stateAt } from "../protocol/states.js";
import type { Home } from "./home.js";
import type { KeepSettings } from "./settings.js";

/** A workspace in a store. `replacing` is a damaged version, whose place the first save takes. */
export function homeIn(repository: Repository, { retentionMs }: KeepSettings, replacing?: number): Home {
  return {
    name: repository.name,
    isWhole: false,
    prepare: (difference, author) => new Save(repository, difference, author, replacing),
    tend: (version) => collectIfDue(repository, version, retentionMs),
  };
}

/** The latest version known. A page that is collected or repaired before it is read comes from the latest by then. */
export function latestState(repository: Repository): Promise<{ state: TreeState; version: number }> {
  return repository.atTip(async ({ version }) => {
    const state = stateAt(repository, version, { follows: true });
    // So that a list of files whose root is damaged fails now.
    await state.beneath?.root();
    return { state, version: version.seq };
  });
}
