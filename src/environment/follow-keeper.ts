import type { SaveNotice } from "../vfs/keeper.js";
import type { Parts } from "./assemble.js";
import { tell } from "./options.js";

/** Passes on what the tree's keeper says, if it has one by now. */
export function followKeeper(parts: Parts): void {
  parts.unfollow ??= parts.workspace.tree.findKeeper()?.onNotice((notice) => report(parts, notice));
}

function report({ notices, warn, callbacks }: Parts, notice: SaveNotice): void {
  tell(callbacks.onSave, notice);
  if (notice.type === "failed") warn(`a save failed, and will be tried again: ${notice.message}`);
  if (notice.type !== "conflict") return;
  const text = `Another run changed ${notice.path} too, and its version is kept as ${notice.keptAs}.`;
  warn(text);
  notices.addOnce(`${text} Compare the two, and remove the one that isn't needed.`, [notice.path, notice.keptAs]);
}
