import { PathError } from "../support/errors.js";
import { looksBinary } from "../support/text.js";
import { type Content, EDGE_BYTES } from "../vfs/content.js";
import type { Gateway } from "./gateway.js";
import { fileAt } from "./overlay.js";

/**
 * A model remembers a file from an earlier message, but the next message opens the latest tree. So it may not replace a
 * text that another conversation has changed during its own until it has read it again. `hasRead` asks its history.
 */
export async function assertNotOutdated(
  gateway: Gateway,
  path: string,
  ours: Content,
  hasRead?: () => Promise<boolean>,
): Promise<void> {
  const { conversation, tree } = gateway;
  const theirs = conversation.isNamed ? (await fileAt(tree, path))?.content : undefined;
  // What a refresh brought in is merged.
  if (!theirs || theirs.isShown || theirs.incoming) return;
  const change = (await gateway.undoLog([path])).versions(path).at(-1);
  if (!change || conversation.owns(change) || (await ours.equals(theirs))) return;
  if (looksBinary(await theirs.slice(0, EDGE_BYTES))) return;
  const hadBegun = await conversation.wroteBefore(tree, change.key);
  if (!hadBegun && !(await hasRead?.())) return;
  throw new PathError(
    `another conversation has changed ${path}, and writing it would lose that. Read it again, then write it.`,
    "changed",
  );
}
