import { shown } from "../../src/support/arguments.js";
import type { HeldLimits } from "../../src/support/held-limits.js";
import { sumBy } from "../../src/support/lists.js";
import { formatBytes } from "../../src/support/sizes.js";
import { EnvLimitError } from "../../src/workspace/limits.js";
import { distinctNames, namedByGlob } from "../calls/unpack.js";
import { passwordNeeded } from "../formats/damage.js";
import type { Listed } from "./archive.js";
import { faultOf } from "./entries.js";

const LEAVE_OUT = "Nothing was extracted. Choose other entries with { include } or { exclude }.";

/** What to tell a model whose glob may not have meant what it matched. */
export async function globAdvice(
  glob: string,
  names: ReadonlyArray<{ name: string }>,
  place: string,
): Promise<string[]> {
  const found = (await namedByGlob(glob, names)).length;
  const deeper = glob.includes("/") ? 0 : (await namedByGlob(`**/${glob}`, names)).length - found;
  if (deeper > 0)
    return [`${shown(glob)} leaves out ${deeper} file(s) in subfolders of ${place}. "**/${glob}" takes them.`];
  return found > 0
    ? []
    : [`${shown(glob)} matches nothing in ${place}, which holds ${shown(names.map(({ name }) => name))}.`];
}

export async function selectEntries(
  entries: Listed[],
  options: { include?: string | undefined; exclude?: string | undefined },
): Promise<Listed[]> {
  const excluded = new Set(options.exclude ? await namedByGlob(options.exclude, entries) : []);
  return (options.include ? await namedByGlob(options.include, entries) : entries).filter(
    (entry) => !excluded.has(entry),
  );
}

/** Throws unless the entries are safe to extract, and would fit in an empty tree. It expands nothing. */
export function requireExtractable(
  entries: readonly Listed[],
  path: string,
  limits: HeldLimits & { hasSql?: boolean },
): void {
  for (const entry of entries) {
    const fault = faultOf(entry);
    if (fault) throw new Error(`${shown(entry.name)} in ${path} ${fault}. ${LEAVE_OUT}`);
    if (entry.encrypted) throw passwordNeeded(path);
    if (entry.bytes > limits.file.bytes) {
      const limit = `the limit for one file (${limits.file.name}, ${formatBytes(limits.file.bytes)})`;
      const way =
        /\.zip$/i.test(path) && /\.([ct]sv|json\w?|parquet)$/i.test(entry.name) && limits.hasSql
          ? " Or query it where it is, by the zip's path, with env:sql."
          : "";
      const message = `${shown(entry.name)} in ${path} expands to ${formatBytes(entry.bytes)}, over ${limit}. ${LEAVE_OUT}${way}`;
      throw new EnvLimitError(message, limits.file.name);
    }
  }
  const total = sumBy(entries, ({ bytes }) => bytes);
  if (total > limits.total.bytes) {
    const limit = `${limits.total.name === "maxVfsBytes" ? "the tree's limit" : "what one call may hold"} (${limits.total.name}, ${formatBytes(limits.total.bytes)})`;
    throw new EnvLimitError(`${path} expands to ${formatBytes(total)}, over ${limit}. ${LEAVE_OUT}`, limits.total.name);
  }
}

/** An archive may hold two files of one name. Both are kept. */
export function renamedApart(files: readonly Listed[], warnings: string[]): Listed[] {
  const names = distinctNames(files.map(({ name }) => name));
  const renamed = names.filter((name, index) => name !== files[index]?.name);
  if (renamed.length > 0)
    warnings.push(`${renamed.length} file(s) repeat a name, and got a number: ${shown(renamed)}.`);
  return files.map((file, index) => ({ ...file, name: names[index] ?? file.name }));
}
