import type { Content } from "../vfs/content.js";
import { extname } from "../vfs/paths.js";
import { MOUNTED, writeFile } from "./file-operations.js";
import type { Gateway } from "./gateway.js";

/** Well under the 255 bytes that a disk or an object store allows a name, with room for a number. */
const MAX_STEM_BYTES = 160;
const MAX_EXTENSION_LENGTH = 12;

/**
 * A name that someone else chose, as one plain path segment.
 *
 * @example safeName("../Q3: sales", ".csv") // "Q3_ sales.csv"
 */
export function safeName(given: string, fallbackExtension = ""): string {
  const name = (given.toWellFormed().normalize().split(/[/\\]/).findLast(Boolean) ?? "")
    // Format characters can make "fdp.exe" read as "exe.pdf".
    .replace(/[\p{Cc}\p{Cf}]/gu, "")
    .replace(/[<>:"|?*{}]/g, "_")
    .replace(/\s+/g, " ")
    .trim();
  const ending = /\.\w+$/.exec(name.slice(-MAX_EXTENSION_LENGTH))?.[0];
  const stem = name.slice(0, name.length - (ending?.length ?? 0)).replace(/^[. ]+/, "");
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES));
  return (stem.slice(0, read).trim() || "attachment") + (ending ?? fallbackExtension);
}

/**
 * Puts an upload in /inbox under a safe name, and returns its path. A different file of that name is never replaced:
 * the new one gets a number. The same file sent again keeps its path. In a stored tree, the path is claimed in the
 * store first, since an overlapping conversation may have taken it.
 */
export async function receive(gateway: Gateway, name: string, content: Content): Promise<string> {
  const extension = extname(`/${name}`);
  const stem = name.slice(0, name.length - extension.length);
  const keeper = gateway.tree.findKeeper();
  const received = await gateway.transact(MOUNTED.cause, async (session) => {
    for (let number = 1; ; number++) {
      const path = `/inbox/${stem}${number > 1 ? `-${number}` : ""}${extension}`;
      const taken = await session.lookup(path);
      const there =
        taken?.kind === "file" && taken.size === content.size ? (await session.open(path)).content : undefined;
      if (taken && !(await there?.equals(content))) continue;
      // Staged before it is claimed, so that a rule or a limit refuses it before anything is stored.
      await writeFile(session, path, content, MOUNTED.options);
      if (taken || !keeper || (await keeper.claim(path, { content, mtime: Date.now() }))) return path;
      await session.change([{ op: "rm", path }], MOUNTED.options);
    }
  });
  // It is stored already. This makes it the base of the changes that follow.
  await keeper?.flush().catch(() => {});
  return received;
}
