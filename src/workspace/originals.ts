// An original is an Office file that a person brought, and that a run's output may be an edit of. The output's
// provenance keeps it, since an edit in place leaves it nowhere else.
import type { SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import type { Tree } from "../vfs/tree.js";
import { originRecord } from "./origins.js";

export interface Original {
  /** Where it was when a run read it. */
  path: string;
  content: Content;
}

/** A run that reads more files of its output's format is gathering from them, not editing one. */
const MAX_ORIGINALS = 4;

function formatOf(path: string): string | undefined {
  return /\.(?:(x)l[st]|(d)o[ct]|(p)(?:pt|ot|ps))[xm]$/.exec(path.toLowerCase())?.slice(1).join("");
}

/** A provenance record's first content is its details, and the rest are its originals. */
export function originalsIn({ value, contents = [] }: SystemRecord): Original[] {
  const { originals = [] } = value as { originals?: string[] };
  return originals.flatMap((path, index) => contents.slice(index + 1, index + 2).map((content) => ({ path, content })));
}

/** The originals of a file that a run wrote, from the files that it read and their own originals. */
export async function originalsFor(
  tree: Tree,
  output: string,
  read: ReadonlyMap<string, Content>,
): Promise<Original[]> {
  const format = formatOf(output);
  if (!format) return [];
  const sources = read.has(output) ? [output] : [...read.keys()].filter((path) => formatOf(path) === format);
  if (sources.length > MAX_ORIGINALS) return [];
  const records = await Promise.all(sources.map((path) => originRecord(tree, path)));
  const originals = sources.flatMap((path, at) => {
    const record = records[at];
    return record ? originalsIn(record) : { path, content: read.get(path) as Content };
  });
  return originals.slice(0, MAX_ORIGINALS);
}
