import type { SaveNotice } from "../vfs/keeper.js";
import type { Parts } from "./assemble.js";
import { tell } from "./options.js";

/** Joins the environment to the tree's keeper, if it has one by now. */
export function followKeeper(parts: Parts): void {
  const keeper = parts.gateway.tree.findKeeper();
  if (keeper) keeper.writer = parts.gateway;
  parts.unfollow ??= keeper?.onNotice((notice) => report(parts, notice));
}

function report({ conflicts, warn, callbacks }: Parts, notice: SaveNotice): void {
  tell(callbacks.onSave, notice);
  if (notice.type === "failed") warn(`a save failed, and will be tried again: ${notice.message}`);
  if (notice.type === "conflict") conflicts.hear(notice);
}
