// What has been learnt of a large file stays for as long as this process does, since its kept copy is queried again.
import type { RecordOptions } from "../../formats/table/records.js";
import type { FileCopy } from "../job.js";
import { keptIdentity } from "../kept-copies.js";
import type { Sample } from "./sample.js";
import type { Verdict } from "./verdict.js";

export interface KnownFile {
  sample?: Sample;
  /** DuckDB finds the same cells in it as we do. */
  isReadAlike?: boolean;
  /** Its amounts cancel out, and a row may be the sum of others. */
  hasSums?: boolean;
  verdict?: Verdict;
}

const FILES_KNOWN = 16;
/** The least recently used first. */
const known = new Map<string, KnownFile>();

export function knownOf({ path, file }: FileCopy, options: RecordOptions): KnownFile {
  const identity = keptIdentity(file);
  if (!identity) return {};
  const key = JSON.stringify([identity, path, options]);
  const facts = known.get(key) ?? {};
  known.delete(key);
  known.set(key, facts);
  for (const [oldest] of known) if (known.size > FILES_KNOWN) known.delete(oldest);
  return facts;
}
