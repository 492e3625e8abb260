import { formatBytes } from "../support/sizes.js";
import { EnvLimitError, type Limits } from "./limits.js";

const TABLE = /\.(csv|tsv|json|jsonl|ndjson|parquet)(\.gz)?$/i;
const NOT_TEXT =
  /\.(parquet|pdf|(do[ct]|xl[st]|p(pt|ot|ps))[xmb]?|od[stp]|zip|t?gz|tar|png|jpe?g|tiff?|mp[34]|mov|wav|webm)$/i;

/** What works on a file that is too large to hold. */
export function waysToStream(path: string, { mayBeText, hasSql }: { mayBeText: boolean; hasSql: boolean }): string {
  const ways = [
    ...(hasSql && TABLE.test(path) ? ["query it by its path with env:sql"] : []),
    ...(hasSql && /\.zip$/i.test(path) ? ["query a table in it with env:sql, by the zip's path"] : []),
    ...(!mayBeText || NOT_TEXT.test(path)
      ? []
      : [
          "search it with grep",
          "read some lines with read_file",
          "go through it in a script with readline over createReadStream from node:fs",
        ]),
  ];
  if (ways.length === 0)
    return "It can still be copied, moved and presented. To work on it, ask the user for it in smaller parts.";
  return `Instead, ${new Intl.ListFormat("en", { type: "disjunction" }).format(ways)}.`;
}

export function tooLargeToHold(path: string, size: number, { maxWholeFileBytes }: Limits, way: string): EnvLimitError {
  const limit = `maxWholeFileBytes, ${formatBytes(maxWholeFileBytes)}`;
  return new EnvLimitError(
    `${path} is ${formatBytes(size)}, too large to hold whole (${limit}). ${way}`,
    "maxWholeFileBytes",
  );
}
