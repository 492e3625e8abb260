// One GROUP BY in a fresh process. Both sides load DuckDB within the time.
import { existsSync, statSync } from "node:fs";
import { statusOf, timed, workbench } from "../tools.js";

/** They make 300 MB of CSV. */
const ROWS = 5_250_000;
const HOST_MB = 250;
const NO_DOWNLOADS = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
/** Ten times the rows need a larger file and more time, but no more memory. */
const LARGE = { runTimeoutMs: 600_000, maxFileBytes: 4 * 1024 ** 3, maxVfsBytes: 16 * 1024 ** 3 };

const groupBy = (path) => `select region, count(*) as n, sum(amount) as total from '${path}' group by region`;
const counted = (rows) => rows.reduce((sum, { n, total }) => sum + (total > 0 ? Number(n) : 0), 0);

async function plainDuckDb(sql) {
  const { DuckDBInstance } = await import("@duckdb/node-api");
  const connection = await (await DuckDBInstance.create(":memory:", NO_DOWNLOADS)).connect();
  return (await connection.runAndReadAll(sql)).getRowObjectsJS();
}

async function storedTree(store, scale) {
  const { directoryStore, openWorkspace } = await import("foundry-workbench/persistence");
  const { sql } = await import("foundry-workbench/stdlib");
  const workspace = await openWorkspace(directoryStore(store), "w");
  const options = { filesystem: workspace.fs, stdlib: [sql()], ...(scale > 1 && { limits: LARGE }) };
  return { workspace, ...(await workbench(options)) };
}

/**
 * With `isAgain`, each side has run the query once before. With `isMounted`, our side has just mounted the file and
 * saved it, and neither is timed.
 */
function rowFor(title, extension, { isAgain, isMounted } = {}) {
  const placesOf = ({ cache, scale }) => ({
    file: `${cache}/orders-${scale}.${extension}`,
    store: `${cache}/orders-${scale}-${extension}`,
  });
  const path = `/inbox/orders.${extension}`;
  const measured = async (work) => {
    if (isAgain) await work();
    return timed(work);
  };
  return {
    title,
    target: { against: "plain", ratio: 1.5 },
    scales: true,
    answer: (scale) => ROWS * scale,
    async prepare(given) {
      const { file, store } = placesOf(given);
      if (existsSync(file)) return {};
      await plainDuckDb(`copy (
        select i as id, date '2024-01-01' + (i % 365)::int as day, ['North', 'South', 'East', 'West'][i % 4 + 1] as region,
          'Customer ' || hash(i) % 50000 as customer, 'SKU-' || i % 997 as sku, i % 17 as units,
          (hash(i + 1) % 1000000 / 100)::decimal(18, 2) as amount
        from range(${ROWS * given.scale}) t(i)) to '${file}'`);
      const { workspace, env } = await storedTree(store, given.scale);
      await env.mount(file, path);
      await env.close();
      await workspace.close();
      return {};
    },
    async ours(given) {
      const { file, store } = placesOf(given);
      const { script, env, workspace } = await storedTree(isMounted ? `${given.dir}/store` : store, given.scale);
      if (isMounted) await env.mount(file, path).then(() => workspace.flush());
      const run = await script(`import { query } from "env:sql"; export default ({ sql }) => query(sql);`);
      const figures = await measured(async () => counted((await run({ sql: groupBy(path) })).rows));
      const hostMb = Math.round(statusOf(process.pid, "VmHWM") / 1024);
      const detail = `${Math.round(statSync(file).size / 1e6)} MB, with the host at ${hostMb} MB`;
      return { ...figures, detail, missed: hostMb >= HOST_MB && `the host is over ${HOST_MB} MB` };
    },
    plain: (given) => measured(async () => counted(await plainDuckDb(groupBy(placesOf(given).file)))),
  };
}

export const SQL_ROWS = {
  sqlCsv: rowFor("Group a 300 MB CSV by SQL, fetching it from the store (plain: DuckDB, on a file)", "csv"),
  sqlCsvAgain: rowFor("The same query again, in a later run", "csv", { isAgain: true }),
  sqlCsvMounted: rowFor("The first query of that CSV in the process that mounted it", "csv", { isMounted: true }),
  sqlParquet: rowFor("Group the same rows as Parquet, fetching them from the store", "parquet"),
  sqlParquetAgain: rowFor("The same query again, in a later run", "parquet", { isAgain: true }),
  sqlParquetMounted: rowFor("The first query of that Parquet file in the process that mounted it", "parquet", {
    isMounted: true,
  }),
};
