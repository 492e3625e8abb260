// What passes between the host and the engine. The engine first plans a call, the host puts the files that the plan
// names into a scratch folder, and the engine then does the job there.
import type { Sought } from "../../src/support/findings.js";
import type { RecordOptions } from "../formats/table/records.js";

export interface SqlPlan {
  sql: string;
  /** The tables that are files, each by the name that the query has for it. */
  sources: Array<{ name: string; path: string; entry?: string | undefined; options: RecordOptions }>;
  params?: Record<string, unknown> | unknown[] | undefined;
  output?: string | undefined;
  /** Where the host may keep copies of large files for later queries. */
  keepIn?: string;
  /** It only shows a table's first rows. */
  isPreview: boolean;
  namesFilename?: boolean;
  /** It may put values from several expressions in one column. */
  mixesColumns?: boolean;
  multiplies?: boolean;
  sought?: Sought;
}

export interface FileCopy {
  /** In the tree. */
  path: string;
  /** On the host's disk. */
  file: string;
  size: number;
}

export interface SqlJob extends SqlPlan {
  folder: string;
  /** Those of each source. */
  files: FileCopy[][];
  records: Array<{ name: string; rows: unknown[]; columns: unknown }>;
  limits: { maxFileBytes: number; maxWholeFileBytes: number; spillBytes: number };
}

/** The result's file in the job's folder, if the plan has an `output`. */
export const OUTPUT_FILE = "output";
