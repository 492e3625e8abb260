import * as z from "zod/mini";
import { notFound } from "../support/errors.js";
import { pace } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import { Content } from "../vfs/content.js";
import { isUnder } from "../vfs/paths.js";
import { filePaths, walk } from "../vfs/tree.js";
import { getCheckpoint } from "../workspace/checkpoints.js";
import { fileAt } from "../workspace/overlay.js";
import { paged } from "./reply/budget.js";
import { isBinary } from "./reply/lines.js";
import { fitted } from "./reply/spill.js";
import { defineVerb, pathInput, type VerbCall } from "./verb.js";

const ENGINE = new URL("./diff.offload.js", import.meta.url);
const NOTHING = Content.copyOf("");

export const diffVerb = defineVerb({
  name: "diff",
  description: "Compare a file with its previous version, or a file or directory with a checkpoint.",
  input: z.strictObject({ path: pathInput, checkpoint: z.optional(z.string()) }),
  mutates: false,
  async run({ path, checkpoint }, call) {
    const { gateway } = call;
    if ((await gateway.view.lookup(path))?.kind === "dir") {
      if (checkpoint === undefined)
        throw new Error(`${path} is a directory. Name a file, or give a checkpoint to compare it with.`);
      return ofDirectory(call, path, checkpoint);
    }
    if (gateway.tree.access(path) === "none") throw notFound(path);
    const now = (await fileAt(gateway.view, path))?.content ?? null;
    if (checkpoint !== undefined) {
      const old = (await getCheckpoint(gateway, checkpoint)).files.get(path) ?? null;
      return ofFile(call, { path, label: `checkpoint ${checkpoint}`, old, now });
    }
    const step = (await gateway.undoLog([path])).versions(path).at(-1);
    if (!step && now) throw new Error(`${path} has no earlier version to compare with.`);
    return ofFile(call, { path, label: "the previous version", old: step?.content ?? null, now });
  },
});

async function ofFile(
  call: VerbCall,
  file: { path: string; label: string; old: Content | null; now: Content | null },
): Promise<string> {
  const { path, label, old, now } = file;
  if (!old && !now) throw notFound(path);
  if (old && (await now?.equals(old))) return `${path} is the same as in ${label}`;
  const size = (content: Content | null): string => (content ? formatBytes(content.size) : "no file");
  const sizes = `${size(old)} in ${label}, ${size(now)} now`;
  if ([old, now].some((content) => content && call.gateway.isLarge(content)))
    return `${path} differs, and is too large to compare by lines: ${sizes}`;
  const [before, after] = await Promise.all([(old ?? NOTHING).bytes(), (now ?? NOTHING).bytes()]);
  if ([before, after].some(isBinary)) return `${path} is binary and differs: ${sizes}`;
  const hunks = await call.withAdapters(call.signal, (scope) =>
    call.modules.offload<string | null>(scope, ENGINE, "hunksBetween", [path, before, after]),
  );
  if (hunks === null)
    return `${path} differs in too many lines to show: ${sizes}. Compare the parts that matter in a script.`;
  const text = `--- ${path} (${label}${old ? "" : ": no file"})\n+++ ${path}${now ? "" : " (removed)"}\n${hunks}`;
  return fitted(call, text, "diff");
}

async function ofDirectory({ gateway, budget }: VerbCall, dir: string, name: string): Promise<string> {
  const { files } = await getCheckpoint(gateway, name);
  const present = (await gateway.tree.lookup(dir)) ? filePaths(await walk(gateway.tree, dir)) : [];
  const lines: string[] = [];
  for (const path of [...new Set([...present, ...files.keys()])].sort()) {
    await pace();
    if (!isUnder(path, dir) || !gateway.isRewindable(path)) continue;
    const [old, now] = [files.get(path), (await fileAt(gateway.tree, path))?.content];
    if (!old || !now) lines.push(`${old ? "removed" : "added"} ${path}`);
    else if (!(await old.equals(now))) lines.push(`changed ${path}`);
  }
  return (
    paged(lines, budget, (left) => `${left} more; name a directory further down`) ||
    `${dir} is the same as in checkpoint ${name}`
  );
}
