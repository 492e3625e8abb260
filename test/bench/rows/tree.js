import { readFileSync, writeFileSync } from "node:fs";
import { justBash, median, range, roomFor, timed, workbench } from "../tools.js";

const LINES = range(100)
  .map((n) => `${n} the quick brown fox jumps over the lazy dog again`)
  .join("\n")
  .slice(0, 4980);
const textOf = (n) => (n % 1000 === 999 ? `${LINES}\nneedle-${n}\n` : `${LINES}\n`);

async function bigTree(scale) {
  const bench = await workbench(roomFor(scale));
  for (const n of range(10_000 * scale)) await bench.env.mount({ text: textOf(n) }, `/inbox/${n % 100}/${n}.txt`);
  return bench;
}

function grepFromDisk({ scale, dir }) {
  const paths = range(10_000 * scale).map((n) => `${dir}/${n}.txt`);
  for (const [n, path] of paths.entries()) writeFileSync(path, textOf(n));
  return timed(
    () =>
      paths.flatMap((path) =>
        readFileSync(path, "utf8")
          .split("\n")
          .filter((line) => /needle-\d+/.test(line)),
      ).length,
  );
}

export const grep = {
  title: "`grep` 10,000 files, 50 MB",
  target: { against: "plain", ratio: 1 },
  scales: true,
  answer: (scale) => 10 * scale,
  async ours({ scale }) {
    const { verb } = await bigTree(scale);
    return timed(
      async () => (await verb("grep", { pattern: "needle-\\d+", path: "/inbox", max_matches: 200 })).split("\n").length,
    );
  },
  plain: grepFromDisk,
  async justBash({ scale }) {
    const run = await justBash(
      Object.fromEntries(range(10_000 * scale).map((n) => [`/inbox/${n % 100}/${n}.txt`, textOf(n)])),
    );
    return timed(async () => (await run("grep -rE 'needle-[0-9]+' /inbox")).split("\n").length);
  },
};

export const checkpoint = {
  title: "Checkpoint of that tree (plain: that `grep`)",
  target: { against: "plain", ratio: 0.1 },
  scales: true,
  answer: (scale) => 10 * scale,
  async ours({ scale }) {
    const { verb } = await bigTree(scale);
    const before = process.memoryUsage().arrayBuffers;
    const figures = await timed(() => verb("checkpoint", { action: "fork", name: "a" }));
    const missed = process.memoryUsage().arrayBuffers - before > 2 ** 20 && "it copied bytes";
    return { ...figures, answer: /\((\d+) files/.exec(figures.answer)[1] / 1000, missed };
  },
  plain: grepFromDisk,
};

export const bigCommit = {
  title: "A script writes 10,000 files (the target is for the stall)",
  target: { most: 50, of: "stallMs" },
  scales: true,
  answer: (scale) => 10_000 * scale,
  async ours({ scale }) {
    const { env, script } = await workbench(roomFor(scale));
    const run = await script(`import fs from "fs";
      export default ({ count }) => { for (let n = 0; n < count; n++) fs.writeFileSync("/tmp/" + n, "text " + n) }`);
    const figures = await timed(() => run({ count: 10_000 * scale }));
    return { ...figures, answer: (await env.fs.readdir("/tmp")).length };
  },
};

/** The median time of the 21 writes up to the nth. */
async function nthWrite(count, write, list) {
  const times = [];
  for (const n of range(count)) {
    const start = performance.now();
    await write(`/out/${n}.txt`, "some text");
    times.push(performance.now() - start);
  }
  return { value: median(times.slice(-21)), answer: (await list("/out")).length === count };
}

async function ourNthWrite(count, scale) {
  const { env, verb } = await workbench(roomFor(scale));
  return nthWrite(count, (path, content) => verb("write_file", { path, content }), env.fs.readdir);
}

export const writes = {
  title: "The 10,000th `write_file` (plain: the 100th)",
  target: { against: "plain", ratio: 2 },
  scales: true,
  answer: () => true,
  ours: ({ scale }) => ourNthWrite(10_000 * scale, scale),
  plain: ({ scale }) => ourNthWrite(100, scale),
  async justBash() {
    const { fs } = await justBash({});
    return nthWrite(10_000, fs.writeFile.bind(fs), fs.readdir.bind(fs));
  },
};
