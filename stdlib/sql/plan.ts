import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { sheetOption, sourceOptions, tableOptions } from "../formats/table/options.js";
import type { SqlCall, SqlPlan } from "./job.js";
import { tendKeptCopies } from "./kept-copies.js";
import { MAX_SQL_CHARACTERS } from "./likely-paths.js";
import { readStatement } from "./statement.js";

const fileOptions = {
  sheet: sheetOption,
  ...sourceOptions,
  ...tableOptions,
  raw: z.optional(z.boolean()),
  entry: z.optional(z.string()),
};
const single = z.union([z.string(), z.number(), z.bigint(), z.boolean(), z.date(), z.null()]);
const param = z.union([...single.def.options, z.array(single)]);
const queryOptions = optionsOf({
  tables: z.optional(
    z.record(z.string(), z.union([pathArgument, z.strictObject({ path: pathArgument, ...fileOptions })])),
  ),
  params: z.optional(z.union([z.array(param), z.record(z.string(), param)])),
  output: z.optional(
    z
      .string()
      .check(z.refine((path) => /\.(csv|tsv|parquet|xlsx)$/i.test(path), "a .csv, .tsv, .parquet or .xlsx path")),
  ),
});

async function planQuery(args: unknown[]): Promise<SqlPlan> {
  const { sql, options } = checkArguments(
    `query("select * from '/inbox/a.csv' join b using (id) where day > $day", { tables: { b: records }, params: { day } })`,
    args,
    { sql: z.string().check(z.maxLength(MAX_SQL_CHARACTERS)), options: queryOptions },
  );
  const { tables = {}, params, output } = options;
  const { paths, ...statement } = await readStatement(sql);
  const named = Object.entries(tables).map(([name, table]) => {
    const { path, entry, ...rest } = typeof table === "string" ? { path: table, entry: undefined } : table;
    return { name, path, entry, options: rest };
  });
  const quoted = paths
    .filter((path) => !Object.hasOwn(tables, path))
    .map((path) => ({ name: path, path, options: {} }));
  if (output !== undefined && /[*?]/.test(output))
    throw new TypeError(`output must be one file, got ${shown(output)}.`);
  return { ...statement, sources: [...named, ...quoted], params, output };
}

function planDescribe(args: unknown[]): SqlPlan {
  const { path, options } = checkArguments('describe("/inbox/orders.parquet")', args, {
    path: pathArgument,
    options: optionsOf(fileOptions),
  });
  const { entry, ...rest } = options;
  const sources = [{ name: path, path, entry, options: rest }];
  return { sql: "", sources, isPreview: true };
}

/** Checks a call's arguments, and says which files it needs. */
export async function plan(name: SqlCall, args: unknown[]): Promise<SqlPlan> {
  tendKeptCopies();
  return name === "query" ? planQuery(args) : planDescribe(args);
}
