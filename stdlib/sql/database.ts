import { availableParallelism } from "node:os";
import {
  type DuckDBConnection,
  DuckDBInstance,
  DuckDBScalarFunction,
  type DuckDBValue,
  INTEGER,
  VARCHAR,
} from "@duckdb/node-api";
import type { SqlJob } from "./job.js";

/** Is given a batch of texts, and returns one for each. Throwing stops the query. */
export type Callback = (texts: Array<string | null>) => Array<string | null>;

const NO_EXTENSIONS = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  allow_community_extensions: "false",
  allow_persistent_secrets: "false",
};
const MIB = 1024 * 1024;
/** `execution.memoryMb`, with which the offload process was started. */
export const MEMORY_BYTES = Number(/--max-old-space-size=(\d+)/.exec(process.execArgv.join())?.[1]) * MIB;
/** What DuckDB asks for each thread. */
const THREAD_BYTES = 125 * MIB;
export const CALLBACK = "workbench_callback";

export const quotedName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const quotedText = (text: string): string =>
  text.includes("\0")
    ? `(${text.split("\0").map(quotedText).join(" || chr(0) || ")})`
    : `'${text.replaceAll("'", "''")}'`;

/** A database that can reach no file at all. */
export async function openParser(): Promise<DuckDBConnection> {
  const options = { ...NO_EXTENSIONS, enable_external_access: "false", threads: "1" };
  return (await DuckDBInstance.create(":memory:", options)).connect();
}

/** One job's own database, which can reach that job's folder and nothing else. */
export class Database {
  private static next: Promise<Database> | undefined;
  readonly connection: DuckDBConnection;
  private readonly instance: DuckDBInstance;
  private readonly callbacks: Callback[] = [];
  private tables = 0;

  private constructor(instance: DuckDBInstance, connection: DuckDBConnection) {
    this.instance = instance;
    this.connection = connection;
    const callback = DuckDBScalarFunction.create({
      name: CALLBACK,
      parameterTypes: [INTEGER, VARCHAR],
      returnType: VARCHAR,
      // So that no filter of the query is moved before ours.
      volatile: true,
      specialHandling: true,
      mainFunction: (_info, input, output) => {
        const call = this.callbacks[input.getColumnVector(0).getItem(0) as number] as Callback;
        const texts = call(input.getColumnValues(1) as Array<string | null>);
        for (const [index, text] of texts.entries()) output.setItem(index, text);
        output.flush();
      },
    });
    connection.registerScalarFunction(callback);
  }

  /** Starts the next job's database, which takes as long as a small query does. */
  static prepare(): void {
    Database.next ??= Database.create();
    Database.next.catch(() => {});
  }

  private static async create(): Promise<Database> {
    // DuckDB's own limit is soft, so it gets half.
    const memory = MEMORY_BYTES / 2;
    const instance = await DuckDBInstance.create(":memory:", {
      ...NO_EXTENSIONS,
      memory_limit: `${memory}B`,
      threads: String(Math.max(1, Math.min(availableParallelism(), Math.floor(memory / THREAD_BYTES)))),
    });
    const connection = await instance.connect();
    await connection.run(
      "set TimeZone = 'UTC'; set ieee_floating_point_ops = false; set error_on_division_by_zero = false",
    );
    return new Database(instance, connection);
  }

  static async open({ folder, limits }: SqlJob): Promise<Database> {
    const opening = Database.next ?? Database.create();
    Database.next = undefined;
    const database = await opening;
    const spill = Number.isFinite(limits.spillBytes) ? `set max_temp_directory_size = '${limits.spillBytes}B';` : "";
    await database.connection.run(
      `set temp_directory = ${quotedText(`${folder}/spill`)}; ${spill} set allowed_directories = [${quotedText(folder)}];
       set enable_external_access = false; set lock_configuration = true`,
    );
    return database;
  }

  async rows<Row = DuckDBValue[]>(sql: string): Promise<Row[]> {
    return (await this.connection.runAndReadAll(sql)).getRows() as Row[];
  }

  /** Gives the SQL that passes an expression's text through `callback`. */
  register(callback: Callback): (expression: string) => string {
    const id = this.callbacks.push(callback) - 1;
    return (expression) => `${CALLBACK}(${id}, ${expression})`;
  }

  /** Makes a table of texts, whose columns are `c0`, `c1` and so on, and gives its name. */
  async load(width: number, height: number, textAt: (row: number, column: number) => string | null): Promise<string> {
    const name = `workbench_table_${this.tables++}`;
    await this.connection.run(`create table ${name} (${Array.from({ length: width }, (_, at) => `c${at} varchar`)})`);
    const appender = await this.connection.createAppender(name);
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const text = textAt(row, column);
        if (text === null) appender.appendNull();
        else appender.appendVarchar(text);
      }
      appender.endRow();
    }
    appender.closeSync();
    return name;
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
    setImmediate(Database.prepare);
  }
}
