import { PathError } from "../../support/errors.js";
import { Turns } from "../../support/slots.js";
import { hasMeta } from "../../vfs/meta/capabilities.js";
import { assertPatch, relinked } from "../../vfs/meta/record.js";
import { rebase } from "../../vfs/paths.js";
import { movePath } from "../../vfs/transfer.js";
import { filesAt, type Tree } from "../../vfs/tree.js";
import { edited, encodeBody } from "./body.js";
import { readResource } from "./reading.js";
import type { ResourceScope } from "./scope.js";
import type { Resources } from "./types.js";

const NO_METADATA = "this tree keeps no metadata. Its host can add that with withMeta(tree).";

type Writing = Pick<Resources, "write" | "edit" | "mkdir" | "move" | "remove" | "setMetadata" | "replaceLinkTarget">;

export function writingMethods(scope: ResourceScope): Writing {
  // A model often sends several edits of one file at once.
  const edits = new Turns();
  return {
    async write(path, body, metadata = {}, provenance = undefined) {
      const [tree, file] = [await scope.tree(), scope.path(path)];
      assertPatch(metadata);
      const isGiven = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : value !== undefined);
      if (!hasMeta(tree) && Object.values(metadata).some(isGiven))
        throw new Error(`${NO_METADATA} Nothing was written: put the summary and tags in the text.`);
      await tree.write(file, encodeBody(body));
      if (!hasMeta(tree)) return;
      const cleared = Object.keys((await tree.getMeta(file))?.metadata ?? {}).map((key) => [key, undefined]);
      await tree.setMeta(file, { ...Object.fromEntries(cleared), ...metadata }, provenance);
    },
    edit: (path, oldText, newText, provenance) =>
      edits.take(async () => {
        const [tree, file] = [await scope.tree(), scope.path(path)];
        await tree.write(file, encodeBody(edited(path, await readResource(tree, file), oldText, newText)));
        if (hasMeta(tree)) await tree.setMeta(file, {}, provenance);
      }),
    mkdir: async (path) => (await scope.tree()).mkdir(scope.path(path)),
    move: (from, to, provenance) =>
      edits.take(async () => {
        const [tree, source, target] = [await scope.tree(), scope.path(from), scope.path(to)];
        await assertVacant(tree, source, target);
        await movePath(tree, source, target, provenance);
      }),
    async remove(path, recursive = false) {
      const [tree, target] = [await scope.tree(), scope.path(path)];
      if (!recursive && (await tree.lookup(target))?.kind === "dir" && (await tree.children(target)).length > 0) {
        throw new PathError(
          `${target} is not empty. Pass recursive to remove it with everything in it.`,
          "is_directory",
        );
      }
      await tree.rm(target);
    },
    async setMetadata(path, patch, provenance) {
      const [tree, target] = [await scope.tree(), scope.path(path)];
      if (!hasMeta(tree)) throw new Error(NO_METADATA);
      await tree.setMeta(target, patch, provenance);
    },
    async replaceLinkTarget(kind, from, to, provenance) {
      const tree = await scope.tree();
      if (!hasMeta(tree)) return { updated: 0 };
      const paths = new Set((await tree.linksFor(kind, from)).map(({ path }) => path));
      const inside = [...paths].filter((path) => scope.has(path));
      if (inside.length === paths.size) return { updated: await tree.replaceLinkTarget(kind, from, to, provenance) };
      for (const path of inside) await tree.assertWritable(path);
      for (const path of inside) {
        const links = (await tree.getMeta(path))?.metadata.links ?? [];
        await tree.setMeta(path, { links: relinked(links, kind, from, to) }, provenance);
      }
      return { updated: inside.length };
    },
  };
}

async function assertVacant(tree: Tree, source: string, target: string): Promise<void> {
  if (source === target || !(await tree.lookup(source))) return;
  for (const file of await filesAt(tree, source)) {
    const taken = rebase(file, source, target);
    if ((await tree.lookup(taken))?.kind === "file")
      throw new PathError(`${taken} exists, and the move would replace it. Choose another path, or remove it first.`);
  }
}
