import type { AdapterContext } from "../../src/modules/types.js";
import type { CondensedTable, Sought } from "../../src/support/findings.js";
import { shown } from "../../src/support/options.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import type { Outcome } from "../calls/engine-call.js";
import { inPathOrder } from "../calls/path-turns.js";
import type * as Api from "./api.js";
import { type FileCopy, OUTPUT_FILE, type SqlJob, type SqlPlan } from "./job.js";

const ENGINE = new URL("./sql.offload.js", import.meta.url);
/** Each is copied and opened by itself. */
const MAX_FILES = 2000;
/** A smaller file is copied again in no time. */
const MIN_KEPT_BYTES = 1024 * 1024;

/** A file whose name only looks like a glob, as `report [1].csv` does, is that file. */
async function pathsOf(fs: EnvFs, pattern: string): Promise<string[]> {
  const stat = await fs.stat(pattern);
  if (stat?.kind === "dir") {
    throw new TypeError(`${pattern} is a folder. Name its files with a glob, such as '${pattern}/*.csv'.`);
  }
  if (stat || !/[*?[{]/.test(pattern)) return [pattern];
  const paths = await fs.glob(pattern);
  if (paths.length === 0) throw new RangeError(`no file matches ${shown(pattern)}. Use ls to see what is there.`);
  if (paths.length <= MAX_FILES) return paths;
  throw new RangeError(
    `${shown(pattern)} matches ${paths.length} files, and a table may have ${MAX_FILES}. Write parts of them to Parquet with { output }, and query those.`,
  );
}

/** Takes a script's records out of the options, so that they are copied to the engine only once. */
function withoutRecords(options: unknown): { rest: unknown; records: SqlJob["records"] } {
  const { tables } = Object(options);
  if (typeof tables !== "object" || tables === null || Array.isArray(tables)) return { rest: options, records: [] };
  const records: SqlJob["records"] = [];
  const files = Object.entries(tables).filter(([name, table]) => {
    const { rows, columns, headers } = Array.isArray(table) ? { rows: table } : Object(table);
    if (Array.isArray(rows)) records.push({ name, rows, columns: columns ?? headers });
    return !Array.isArray(rows);
  });
  return { rest: { ...Object(options), tables: Object.fromEntries(files) }, records };
}

/** One environment's calls of the engine. */
export class SqlCalls {
  private readonly fs: EnvFs;
  private readonly ctx: AdapterContext;
  private readonly spillBytes: number;

  constructor(fs: EnvFs, ctx: AdapterContext, spillBytes: number) {
    this.fs = fs;
    this.ctx = ctx;
    this.spillBytes = spillBytes;
  }

  bindings(): typeof Api {
    return {
      query: (...args: unknown[]): Promise<never> => {
        const { rest, records } = withoutRecords(args[1]);
        return this.call("query", [args[0], rest, ...args.slice(2)], records);
      },
      describe: (...args) => this.call("describe", args, []),
    };
  }

  async condense(path: string, sought: Sought): Promise<CondensedTable> {
    return this.perform("condense", { ...(await this.plan("describe", [path])), sought }, []);
  }

  private plan(name: string, args: unknown[]): Promise<SqlPlan> {
    return this.ctx.offload(ENGINE, "plan", [name, args]);
  }

  private async call<Result>(name: string, args: unknown[], records: SqlJob["records"]): Promise<Result> {
    const plan = await this.plan(name, args);
    const paths = [plan.output, ...plan.sources.map(({ path }) => path)];
    return inPathOrder(this.ctx, paths, () => this.perform<Result>(name, plan, records));
  }

  private perform<Result>(name: string, plan: SqlPlan, records: SqlJob["records"]): Promise<Result> {
    const { fs, ctx, spillBytes } = this;
    return ctx.offloadInFolder(ENGINE, name, async (folder, run) => {
      const { maxFileBytes, maxWholeFileBytes } = fs.limits;
      const limits = { maxFileBytes, maxWholeFileBytes, spillBytes };
      const job: SqlJob = { ...plan, folder, files: await this.fetched(plan, folder), records, limits };
      const { result, warnings = [] } = (await run([job])) as Outcome<Result>;
      if (plan.output !== undefined) await ctx.fromDisk(`${folder}/${OUTPUT_FILE}`, plan.output);
      for (const warning of warnings) ctx.warn(warning);
      return result;
    });
  }

  private async fetched({ sources, keepIn }: SqlPlan, folder: string): Promise<FileCopy[][]> {
    const { fs, ctx } = this;
    const copies = new Map<string, FileCopy>();
    const copy = async (path: string): Promise<FileCopy> => {
      const file = `${folder}/input-${copies.size}`;
      const size = Number((await fs.stat(path))?.size);
      await ctx.toDisk(path, file, size < MIN_KEPT_BYTES ? {} : { keepIn });
      return { path, file, size };
    };
    const files: FileCopy[][] = [];
    for (const source of sources) {
      const paths = await pathsOf(fs, source.path);
      for (const path of paths) if (!copies.has(path)) copies.set(path, await copy(path));
      files.push(paths.map((path) => copies.get(path) as FileCopy));
    }
    return files;
  }
}
