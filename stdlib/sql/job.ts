// What passes between the host and the engine. The engine first plans a call, the host puts the files that the plan
// names into a scratch folder, and the engine then does the job there.
import type { Sought } from "../../src/support/findings.js";
import type { RecordOptions } from "../formats/table/records.js";

export type SqlCall = "query" | "describe" | "condense";

export interface SqlPlan {
  sql: string;
  /** The tables that are files, each by the name that the query has for it. */
  sources: Array<{ name: string; path: string; entry?: string | undefined; options: RecordOptions }>;
  params?: Record<string, unknown> | unknown[] | undefined;
  output?: string | undefined;
  /** It only shows a table's first rows. */
  isPreview: boolean;
  namesFilename?: boolean;
  /** It may put values from several expressions in one column. */
  mixesColumns?: boolean;
  multiplies?: boolean;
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
  /** For `condense`. */
  sought?: Sought | undefined;
  limits: { maxFileBytes: number; maxWholeFileBytes: number; spillBytes: number };
}

/** Where copies of large files stay for later queries: in the offload process's own folder, as a job's is. */
export const KEPT_FOLDER = "sql-copies";
export const keptBeside = (folder: string): string => `${folder}/../${KEPT_FOLDER}`;

/** The result's file in the job's folder, if the plan has an `output`. */
export const OUTPUT_FILE = "output";
