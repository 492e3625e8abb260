import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { sql } from "foundry-workbench/stdlib";
import { inMemoryFs, withAccess } from "foundry-workbench/vfs";
import { expect, onTestFinished, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { tempDir } from "../../support/temp.js";

const FILES = { "/inbox/a.csv": "id,amount\n1,5\n" };

test("no file of the host's is read or written, and no server is called", async () => {
  const folder = tempDir();
  const [file, target] = [join(folder, "own.csv"), join(folder, "new.csv")];
  writeFileSync(file, "word\nplanted\n");
  let requests = 0;
  const server = createServer((_request, response) => response.end(`n\n${++requests}\n`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await new Promise((resolve) => server.once("listening", resolve));
  const url = `http://127.0.0.1:${(server.address() as any).port}/a.csv`;
  const { run } = await withModule(sql(), FILES);
  const refused: Array<[string, RegExp]> = [
    [`from '${file}'`, /no such file/i],
    [`from read_csv('${file}')`, /no such file/i],
    [`from system.main."READ_TEXT" /* */ ('${file}')`, /not available here/],
    // These are not taken for paths of the tree, so DuckDB's own settings refuse them.
    [`from $$${file}$$`, /only files of the tree|path in single quotes|syntax/],
    [`from histogram('${file}', word)`, /only files of the tree/],
    [`from glob('${folder}/*')`, /only files of the tree/],
    [`from histogram('${url}', n)`, /only files of the tree|not available here/],
    [`from '${url}'`, /no network/],
    [`copy (select 1) to '${target}'`, /one SELECT/],
    [`with c as (copy (select 1) to '${target}') from c`, /must be at the top level/],
    [`with c as (select 1) insert into t from c`, /syntax error/],
    ["select 1) union all (select 2", /syntax error/],
    ["select 1; set enable_external_access = true", /one SELECT/],
    [`install httpfs from '${url}'`, /one SELECT/],
    ["from query('select 1')", /not available here/],
  ];
  for (const [text, message] of refused) expect.soft((await run("query", text)).error, text).toMatch(message);
  expect([requests, readdirSync(folder)]).toEqual([0, ["own.csv"]]);
  const names = [
    "autoinstall_known_extensions",
    "autoload_known_extensions",
    "enable_external_access",
    "lock_configuration",
  ];
  const { result } = await run("query", `select [${names.map((name) => `current_setting('${name}')`)}] as values`);
  expect(result.rows).toEqual([{ values: [false, false, false, true] }]);
});

test("every table function of this DuckDB is refused, or known to touch nothing", async () => {
  const off = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
  const connection = await (await DuckDBInstance.create(":memory:", off)).connect();
  const listed = await connection.runAndReadAll(
    "select distinct function_name from duckdb_functions() where function_type like 'table%' order by 1",
  );
  const { script } = await withModule(sql());
  // The call is left unclosed, so that one which is let through is only a syntax error.
  const allowed = await script(
    `import { query } from "env:sql";
     export default async ({ names }) => {
       const allowed = [];
       for (const name of names) await query("from " + name + "(").catch((e) => /not available/.test(e.message) || allowed.push(name));
       return allowed.join(" ");
     };`,
    { names: listed.getRows().flat() },
  );
  expect(allowed).toBe(
    "check_peg_parser generate_series glob histogram histogram_values icu_calendar_names json_each json_tree " +
      "pg_timezone_names range repeat repeat_row sql_tokenize summary test_all_types test_vector_types unnest",
  );
});

test("access rules and zones hold for what it reads and writes", async () => {
  const files = inMemoryFs();
  await files.write("/inbox/a.csv", Buffer.from("id\n1\n"));
  await files.write("/inbox/pay.csv", Buffer.from("id\n2\n"));
  const filesystem = withAccess(files, { rules: [{ path: "/inbox/pay.csv", access: "none" }] });
  const { call } = await withModule(sql(), {}, { filesystem });
  expect((await call("query", "from '/inbox/*.csv'")).rows).toEqual([{ id: 1 }]);
  await expect(call("query", "from '/inbox/pay.csv'")).rejects.toThrow(/pay\.csv/);
  await expect(call("query", "select 1", { output: "/std/a.csv" })).rejects.toThrow(/read-only/);
});

test("a result, a file and the scratch space each have a limit, and say what to do", async () => {
  const options = { limits: { maxFileBytes: 1_000_000 }, execution: { memoryMb: 256 } };
  const { call } = await withModule(sql({ spillBytes: 1_000_000 }), {}, options);
  const roomy = await withModule(sql());
  await expect(roomy.call("query", "select repeat('x', 10000) from range(1e12::bigint)")).rejects.toThrow(/\{ output:/);
  await expect(call("query", "from range(1e12::bigint)", { output: "/out/a.csv" })).rejects.toThrow(/maxFileBytes/);
  const sort = "select repeat('x', 200) || range as text from range(1e9::bigint) order by hash(range)";
  await expect(call("query", sort, { output: "/out/a.parquet" })).rejects.toThrow(/976.6 KB of scratch space/);
});

test.each(["a cancel", "a kill of the host"])("%s stops the query, and leaves no scratch folder", async (how) => {
  const folder = tempDir();
  const script = `import { query } from "env:sql";
    export default () => query("select range from '/inbox/a.csv', range(1e15::bigint) where hash(range) = 1", { output: "/out/a.csv" });`;
  const program = `import { createWorkingEnvironment } from "foundry-workbench";
    import { sql } from "foundry-workbench/stdlib";
    const env = await createWorkingEnvironment({ stdlib: [sql()] });
    await env.fs.writeFile("/inbox/a.csv", "id,amount\\n1,2\\n");
    await env.fs.writeFile("/scripts/long.js", ${JSON.stringify(script)});
    const cancel = new AbortController();
    process.stdin.on("data", () => cancel.abort());
    const { message } = await env.runScript("/scripts/long.js", {}, { signal: cancel.signal }).then(({ error }) => ({ message: error }), (error) => error);
    console.log(JSON.stringify([message, await env.fs.exists("/out/a.csv")]));`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", program], {
    env: { ...process.env, TMPDIR: folder },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void host.kill("SIGKILL"));
  const left = () => readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /call-/.test(name));
  await expect.poll(() => left().join(), { timeout: 30_000 }).toContain("output");
  if (how === "a cancel") {
    host.stdin.write("cancel");
    expect(JSON.parse((await once(host.stdout, "data"))[0])).toEqual([expect.stringMatching(/cancel/i), false]);
  } else host.kill("SIGKILL");
  await expect.poll(left, { timeout: 10_000 }).toEqual([]);
});

test("without DuckDB the module is left out, and the host is given the install line", () => {
  const cwd = tempDir();
  for (const name of ["dist", "package.json"]) symlinkSync(resolve(name), join(cwd, name));
  const program = 'console.log((await import("foundry-workbench/stdlib")).sql().unavailable)';
  const output = execFileSync(process.execPath, ["--preserve-symlinks", "--input-type=module", "-e", program], {
    cwd,
    env: {},
  });
  expect(String(output)).toContain("npm install @duckdb/node-api");
});
