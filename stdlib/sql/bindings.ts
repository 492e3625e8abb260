import type { AdapterContext } from "../../src/modules/types.js";
import type { CondensedTable, Sought } from "../../src/support/findings.js";
import { shown } from "../../src/support/options.js";
import { Turns } from "../../src/support/slots.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import type { Outcome } from "../calls/engine-call.js";
import { inPathOrder } from "../calls/path-turns.js";
import type * as Api from "./api.js";
import { type FileCopy, keptBeside, OUTPUT_FILE, type SqlCall, type SqlJob, type SqlPlan } from "./job.js";
import { likelyPaths } from "./likely-paths.js";

const ENGINE = new URL("./sql.offload.js", import.meta.url);
/** Each is copied and opened by itself. */
const MAX_FILES = 2000;
/** A smaller file is copied again in no time. */
const MIN_KEPT_BYTES = 1024 * 1024;

type Copier = (path: string) => Promise<FileCopy>;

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

  condense(path: string, sought: Sought): Promise<CondensedTable> {
    return this.call("condense", [path], [], sought);
  }

  private call<Result>(name: SqlCall, args: unknown[], records: SqlJob["records"], sought?: Sought): Promise<Result> {
    const { fs, ctx, spillBytes } = this;
    const { named, read } = likelyPaths(name, args);
    const use = async (folder: string, step: (args: unknown[]) => Promise<unknown>): Promise<Result> => {
      const copy = this.copier(folder);
      // A large file takes longer to fetch than the engine does to start. If either fails, the plan says so.
      for (const path of read) void this.fetchAhead(path, copy).catch(() => {});
      const plan = (await step(["plan", name, args])) as SqlPlan;
      const files: FileCopy[][] = [];
      for (const source of plan.sources) {
        const own: FileCopy[] = [];
        for (const path of await pathsOf(fs, source.path)) own.push(await copy(path));
        files.push(own);
      }
      const { maxFileBytes, maxWholeFileBytes } = fs.limits;
      const limits = { maxFileBytes, maxWholeFileBytes, spillBytes };
      const job: SqlJob = { ...plan, folder, files, records, limits, sought };
      const { result, warnings = [] } = (await step([name, job])) as Outcome<Result>;
      if (plan.output !== undefined) await ctx.fromDisk(`${folder}/${OUTPUT_FILE}`, plan.output);
      for (const warning of warnings) ctx.warn(warning);
      return result;
    };
    return inPathOrder(ctx, named, () => ctx.offloadInFolder(ENGINE, "sqlStep", use));
  }

  private async fetchAhead(path: string, copy: Copier): Promise<void> {
    if (Number((await this.fs.stat(path))?.size) >= MIN_KEPT_BYTES) await copy(path);
  }

  /** Copies each file to the folder once, and one at a time. */
  private copier(folder: string): Copier {
    const [copies, turns] = [new Map<string, Promise<FileCopy>>(), new Turns()];
    const copy = async (path: string, file: string): Promise<FileCopy> => {
      const size = Number((await this.fs.stat(path))?.size);
      await this.ctx.toDisk(path, file, size < MIN_KEPT_BYTES ? {} : { keepIn: keptBeside(folder) });
      return { path, file, size };
    };
    return (path) => {
      const file = `${folder}/input-${copies.size}`;
      if (!copies.has(path))
        copies.set(
          path,
          turns.take(() => copy(path, file)),
        );
      return copies.get(path) as Promise<FileCopy>;
    };
  }
}
