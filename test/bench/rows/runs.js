import { readFileSync, writeFileSync } from "node:fs";
import { justBash, range, roomFor, timed, warm, workbench } from "../tools.js";

const ROOTS = (count) => `let sum = 0; for (let n = 0; n < ${count}; n++) sum += Math.sqrt(n);`;
const KILOBYTE = "x".repeat(1024);

export const warmRun = {
  title: "Warm trivial run",
  target: { against: "justBash", ratio: 1 / 20 },
  answer: () => 2,
  async ours() {
    return warm(100, await (await workbench()).script("export default () => 1 + 1"));
  },
  async justBash() {
    const run = await justBash({ "/job.js": "console.log(1 + 1)" });
    return warm(5, async () => Number(await run("js-exec /job.js")));
  },
};

export const roots = {
  title: "5 million `Math.sqrt` calls",
  target: { against: "plain", ratio: 1.5 },
  scales: true,
  answer: (scale) => Math.round(new Function(`${ROOTS(5e6 * scale)} return sum`)()),
  async ours({ scale }) {
    const run = await (await workbench(roomFor(scale))).script(
      `export default ({ idle }) => { if (idle) return; ${ROOTS(5e6 * scale)} return Math.round(sum) }`,
    );
    await run({ idle: true });
    return timed(run);
  },
  plain: ({ scale }) => timed(new Function(`${ROOTS(5e6 * scale)} return Math.round(sum)`)),
  async justBash({ scale }) {
    const run = await justBash({ "/job.js": `${ROOTS(5e6 * scale)} console.log(Math.round(sum))` });
    await run('js-exec -c "1"');
    return timed(async () => Number(await run("js-exec /job.js")));
  },
};

export const reads = {
  title: "A script reads 2,000 files of 1 KB in turn",
  scales: true,
  answer: (scale) => 2000 * scale * 1024,
  async ours({ scale }) {
    const { env, script } = await workbench(roomFor(scale));
    for (const n of range(2000 * scale)) await env.mount({ text: KILOBYTE }, `/inbox/${n}`);
    const run = await script(`import { readFile } from "env:fs";
      export default async ({ count }) => { let size = 0; for (let n = 0; n < count; n++) size += (await readFile("/inbox/" + n)).length; return size }`);
    await run({ count: 0 });
    return timed(() => run({ count: 2000 * scale }));
  },
  plain({ scale, dir }) {
    const paths = range(2000 * scale).map((n) => `${dir}/${n}`);
    for (const path of paths) writeFileSync(path, KILOBYTE);
    return timed(() => paths.reduce((size, path) => size + readFileSync(path, "utf8").length, 0));
  },
  async justBash({ scale }) {
    const job = `const fs = require("fs"); let size = 0; for (let n = 0; n < ${2000 * scale}; n++) size += fs.readFileSync("/inbox/" + n, "utf8").length; console.log(size)`;
    const run = await justBash({
      "/job.js": job,
      ...Object.fromEntries(range(2000 * scale).map((n) => [`/inbox/${n}`, KILOBYTE])),
    });
    await run('js-exec -c "1"');
    return timed(async () => Number(await run("js-exec /job.js")));
  },
};

const CSV_ROWS = 400_000;
const csvOf = (scale) =>
  Buffer.concat([
    Buffer.from("id,date,region,product,amount\n"),
    ...range(scale).map(() =>
      Buffer.from(
        range(CSV_ROWS)
          .map(
            (n) =>
              `${1e6 + n},2026-01-${10 + (n % 18)},Region ${n % 7},Product name ${100 + (n % 50)},${100 + (n % 10)}\n`,
          )
          .join(""),
      ),
    ),
  ]);

export const csv = {
  title: "Group a 20 MB CSV after `csv.parse`",
  target: { against: "plain", ratio: 2.5 },
  scales: true,
  answer: (scale) => CSV_ROWS * scale * 104.5,
  async ours({ scale }) {
    const { env, script } = await workbench(roomFor(scale));
    await env.mount(csvOf(scale), "/inbox/a.csv");
    const run = await script(`import { readFile } from "env:fs"; import { csv } from "env:std";
      export default async () => {
        const totals = {};
        for (const row of csv.parse(await readFile("/inbox/a.csv"))) totals[row.region] = (totals[row.region] ?? 0) + Number(row.amount);
        return Object.values(totals).reduce((a, b) => a + b);
      }`);
    return timed(run);
  },
  plain({ scale, dir }) {
    writeFileSync(`${dir}/a.csv`, csvOf(scale));
    return timed(() => {
      const totals = {};
      const rows = readFileSync(`${dir}/a.csv`, "utf8")
        .split("\n")
        .slice(1, -1)
        .map((line) => line.split(","));
      for (const [, , region, , amount] of rows) totals[region] = (totals[region] ?? 0) + Number(amount);
      return Object.values(totals).reduce((a, b) => a + b);
    });
  },
  async justBash({ scale }) {
    const job = `const totals = {};
      for (const line of require("fs").readFileSync("/a.csv", "utf8").split("\\n").slice(1, -1)) {
        const [, , region, , amount] = line.split(",");
        totals[region] = (totals[region] ?? 0) + Number(amount);
      }
      console.log(Object.values(totals).reduce((a, b) => a + b))`;
    const run = await justBash({ "/job.js": job, "/a.csv": csvOf(scale) });
    return timed(async () => Number(await run("js-exec /job.js")));
  },
};
