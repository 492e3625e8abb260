import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { findInPackage } from "../../src/support/find-program.js";
import { settleLimits } from "../../src/support/options.js";
import types from "./api.d.ts?raw";
import { SqlCalls } from "./bindings.js";
import docs from "./README.md?raw";
import largeFile from "./skills/query-a-large-file.md?raw";

export interface SqlOptions {
  /** The most that one query may put on disk when it runs out of memory: 8 GB by default. */
  spillBytes?: number;
}

const PACKAGE = "@duckdb/node-api";
const PARQUET = { extensions: [".parquet"], magic: [{ bytes: "PAR1\x15" }] };

/**
 * `env:sql`: queries CSV, Parquet, JSON and workbooks by their paths in the tree. It needs the optional package
 * `@duckdb/node-api`.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [spreadsheets(), sql()] });
 */
export function sql(options: SqlOptions = {}): Adapter {
  const { spillBytes } = settleLimits("sql", { ...options }, { limits: { spillBytes: 8 * 1024 ** 3 } });
  return defineAdapter({
    name: "sql",
    description: "SQL over CSV, Parquet, JSON and workbooks of any size",
    types,
    docs,
    skills: [
      { name: "query-a-large-file", summary: "Total, join and export a file too large to read", body: largeFile },
    ],
    handles: PARQUET,
    handlesLarge: { ...PARQUET, extensions: [".parquet", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".gz", ".zip"] },
    repeatable: true,
    ...(!findInPackage(import.meta.url, PACKAGE) && {
      unavailable: `it needs an optional package. Install with: npm install ${PACKAGE}`,
    }),
    create: (fs, ctx) => new SqlCalls(fs, ctx, spillBytes).bindings(),
    condense: (path, sought, fs, ctx) => new SqlCalls(fs, ctx, spillBytes).condense(path, sought),
  });
}
