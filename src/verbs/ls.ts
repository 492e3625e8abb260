import * as z from "zod/mini";
import { isStoredScript } from "../scripts/kinds.js";
import { notFound } from "../support/errors.js";
import { pace } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import { clip } from "../support/wording.js";
import { childPath } from "../vfs/paths.js";
import { sortEntries } from "../vfs/tree.js";
import type { VfsStat } from "../vfs/types.js";
import { clipLine, Page } from "./reply/budget.js";
import { defineVerb, rootByDefault, type VerbCall, wholeNumber } from "./verb.js";

const MAX_SUMMARY_CHARACTERS = 140;

type Listed = Pick<VfsStat, "kind" | "size"> & { path: string };

export const lsVerb = defineVerb({
  name: "ls",
  description: "List a directory, with sizes and what each script does.",
  input: z.strictObject({
    path: rootByDefault,
    depth: z.optional(wholeNumber(1, 10)),
    skip: z.optional(wholeNumber(0)),
  }),
  mutates: false,
  async run({ path, depth = 1, skip = 0 }, call) {
    const stat = await call.gateway.view.lookup(path);
    if (!stat) throw notFound(path);
    const entries = stat.kind === "file" ? [{ ...stat, path }] : await listed(call, path, depth, []);
    if (entries.length <= skip)
      return skip === 0 ? `(${path} is empty)` : `(${path} has only ${entries.length} entries)`;
    const page = new Page(call.budget);
    for (const entry of entries.slice(skip)) if (!page.add(clipLine(await lineFor(call, entry), call.budget))) break;
    const next = skip + page.lines.length;
    return page.text(
      next < entries.length && `${entries.length - next} more of ${entries.length}; go on with "skip":${next}`,
    );
  },
});

async function listed(call: VerbCall, dir: string, depth: number, found: Listed[]): Promise<Listed[]> {
  await pace();
  for (const { name, kind, size } of sortEntries(await call.gateway.view.children(dir))) {
    const path = childPath(dir, name);
    found.push({ path, kind, size });
    if (kind === "dir" && depth > 1) await listed(call, path, depth - 1, found);
  }
  return found;
}

async function lineFor({ gateway, outlines, reference }: VerbCall, { path, kind, size }: Listed): Promise<string> {
  const summary =
    kind === "file" && isStoredScript(path)
      ? (await outlines.of(path, (await gateway.view.open(path)).content)).summary
      : reference().summaries.get(path);
  const entry = kind === "dir" ? `${path}/` : `${path} (${formatBytes(size)})`;
  return summary ? `${entry}: ${clip(summary, MAX_SUMMARY_CHARACTERS)}` : entry;
}
