// From the source, to look at the pages themselves. Long names make a table deep with few rows.

import { expect, onTestFinished, test, vi } from "vitest";
import { history } from "../../persistence/protocol/history.js";
import { Ledger } from "../../persistence/protocol/ledger.js";
import { PackUses } from "../../persistence/protocol/pack-uses.js";
import { Repository } from "../../persistence/protocol/repository.js";
import { openWorkspace } from "../../persistence/workspace.js";
import { Content } from "../../src/vfs/content.js";
import { inMemoryFs } from "../../src/vfs/memory.js";
import { overviewOf } from "../../src/vfs/overview.js";
import { walk } from "../../src/vfs/tree.js";
import { seeded } from "../support/random.js";
import { Network } from "./support/network.js";
import { LONG, textsOf } from "./support/stores.js";

const PADDING = "x".repeat(1500);
const DIRS = ["/a", "/a/b", "/a b", "/a-", "/c", ""];

function changesBy(random, count) {
  const { below, pick } = random;
  const name = () => `${pick(DIRS)}/${below(60)}${PADDING}`;
  const content = () => Content.copyOf("text".repeat(below(9)) + below(500));
  const write = () => ({ op: "write", path: name(), entry: { content: content(), mtime: below(1e9) } });
  const removal = () => ({ op: "rm", path: below(12) === 0 ? pick(DIRS.slice(0, -1)) : name() });
  const record = () => (below(3) === 0 ? null : { value: { ts: below(1e9) }, contents: [content()] });
  return {
    files: Array.from({ length: count }, () => (below(4) === 0 ? removal() : write())),
    records: Array.from({ length: count }, () => ({ shelf: "s", key: name(), record: record() })),
  };
}

/** The sums come first, while they must be had from the upper pages. */
async function seenIn(tree, dir) {
  const shelf = await tree.shelf("s");
  const sums = [
    await tree.usage(),
    (await tree.exists(dir)) && (await overviewOf(tree, dir, 3)),
    await shelf.totals(dir),
  ];
  const oldest = (await shelf.byTime("oldest").next()).value?.[0];
  const entries = (await walk(tree, "/")).sort((a, b) => (a.path < b.path ? -1 : 1));
  const records = Array.from(await shelf.load(), ([key, { value }]) => [key, value]);
  return JSON.parse(JSON.stringify({ sums, oldest, entries, records: records.sort() }).replaceAll(PADDING, ""));
}

const depthOf = async (page) => (page.links[0] ? 1 + (await depthOf(await page.links[0].load())) : 0);

test("a stored tree answers as one in memory does, and the ledger's counts are those of its pages", {
  timeout: 3_600_000,
}, async () => {
  let deepest = 0;
  for (let seed = 1; seed <= (LONG ? 30 : 1); seed++) {
    const random = seeded(seed);
    const [network, model] = [new Network(random), inMemoryFs()];
    // It holds the first version's pages, which are collected under it.
    const watcher = await openWorkspace(network.direct(), "w");
    for (let round = 1; round <= (LONG ? 110 : 26); round++) {
      const workspace = await openWorkspace(network.direct(), "w", { retentionMs: round % 2 });
      const changes: any = changesBy(random, round % 13 === 1 ? 200 : 1 + random.below(8));
      const dir = random.pick(DIRS.slice(0, -1));
      await Promise.all([model, workspace.fs as any].map((tree) => tree.apply(changes)));
      expect(await seenIn(workspace.fs, dir), `seed ${seed}, round ${round}`).toEqual(await seenIn(model, dir));
      await workspace.close();
      if (round % 5 === 0) await watcher.refresh();
      const { version } = (await Repository.open(network.direct(), "w")).tip;
      deepest = Math.max(deepest, await depthOf(await version.root("files")));
    }
    const repository = await Repository.open(network.direct(), "w");
    const [ledger, uses] = [await Ledger.read(repository, Infinity), new PackUses()];
    await ledger.extend(repository.tip);
    for (const table of repository.tip.version.tableNames)
      await uses.addTable(await repository.tip.version.root(table));
    const packs = [...(await repository.packs.list()).keys()];
    expect(packs.map((pack) => ledger.bytesUsed(pack))).toEqual(packs.map((pack) => uses.bytes.get(pack)));
    await watcher.refresh();
    expect(await textsOf(watcher.fs)).toEqual(await textsOf(model));
    expect((await watcher.verify()).problems).toEqual([]);
    await watcher.close();
  }
  expect(deepest).toBeGreaterThan(1);
});

test("names in a series, among older ones, answer as in memory, and most cost no page", async () => {
  const random = seeded(3);
  const [network, model] = [new Network(random), inMemoryFs()];
  const pathOf = (n) => `/a/${n}.txt`;
  const written = (n) => ({
    files: [{ op: "write", path: pathOf(n), entry: { content: Content.copyOf(`${n}`), mtime: n } }],
    records: [{ shelf: "s", key: `${pathOf(n)}\n1`, record: { value: { ts: n, text: "x".repeat(300) } } }],
  });
  const seeding = Array.from({ length: 300 }, (_, n) => written(n));
  const joined = (all) => ({
    files: all.flatMap(({ files }) => files),
    records: all.flatMap(({ records }) => records),
  });
  const removal = (n) => ({
    files: [{ op: "rm", path: pathOf(n) }],
    records: [{ shelf: "s", key: `${pathOf(n)}\n1`, record: null }],
  });
  let cheap = 0;
  for (let n = 999; n < 1040; n++) {
    const store = network.direct();
    const reads = vi.spyOn(store, "read");
    const workspace = await openWorkspace(store, "w");
    const tree: any = workspace.fs;
    expect((await (await tree.shelf("s")).load(`${pathOf(n)}\n`)).size).toBe(0);
    const changes: any = n === 999 ? joined(seeding) : joined([written(n), ...(n % 9 ? [] : [removal(n - 3)])]);
    if (n === 1008) changes.files.push(...written(100.5).files);
    await Promise.all([model, tree].map((each) => each.apply(changes)));
    await workspace.close();
    if (reads.mock.calls.length === 1) cheap++;
    const later: any = (await openWorkspace(network.direct(), "w")).fs;
    for (const near of [n - 3, n - 1, n, n + 1, 100.5, Math.floor(n / 10), Math.floor(n / 10) + 1]) {
      const seen = async (each) => [
        await each.exists(pathOf(near)),
        await (await each.shelf("s")).totals(`/a/${near}`),
      ];
      expect(await seen(later), `${near} after ${n}`).toEqual(await seen(model));
    }
    if (n % 8 === 7) expect(await seenIn(later, "/a")).toEqual(await seenIn(model, "/a"));
  }
  expect(cheap).toBeGreaterThan(24);
});

test("a tree that is open while its pages are collected still reads them", async () => {
  const network = new Network(seeded(1));
  const first = await openWorkspace(network.direct(), "w");
  for (let n = 0; n < 40; n++) await first.fs.write(`/a/${n}${PADDING}`, Buffer.from(`${n}`.repeat(50)));
  await first.close();
  const workspace = await openWorkspace(network.direct(), "w");
  const tree: any = workspace.fs;
  const held = await Promise.all([0, 1].map((n) => tree.open(`/a/${n}${PADDING}`)));
  await first.collect({ retentionMs: 0 });
  await tree.apply({ files: [{ op: "write", path: "/copy", entry: held[1] }] });
  expect(await textsOf(tree)).toEqual({ ...(await textsOf(first.fs)), "/copy": "1".repeat(50) });
  expect((await workspace.verify()).problems).toEqual([]);
  await workspace.close();
});

test.for([0, 7, 17])(
  "a ledger that catches up in steps knows exactly which packs each floor from %i needs",
  async (floor) => {
    const random = seeded(2);
    const store = new Network(random).direct();
    const workspace = await openWorkspace(store, "w");
    for (const saves of [3, 8, 30]) {
      for (let n = 0; n < saves; n++) {
        await (workspace.fs as any).apply(changesBy(random, n < 8 ? 6 : 1));
        await workspace.fs.write("/replaced", Buffer.from(`${saves} ${n}`));
        await workspace.flush();
      }
      await workspace.fs.rm("/a").catch(() => {});
      if (workspace.version < floor) continue;
      await workspace.refresh();
      const repository = await Repository.open(store, "w");
      const tip = { ...repository.tip, head: { ...repository.tip.head, floor } };
      if (floor > 0) await store.delete(Ledger.key(repository));
      for (let isDone = false; !isDone; ) {
        const ledger = await Ledger.read(repository, 1);
        isDone = await ledger.extend(tip);
        await ledger.write(floor);
      }
      const [ledger, needed] = [await Ledger.read(repository, 0), new Set<string>()];
      const packs = [...(await repository.packs.list()).keys()].sort();
      for await (const version of history(repository.packs, tip.version, floor)) {
        needed.add(version.commit.blob.pack);
        await version.eachBlob(repository.packs, new Set(), ({ pack }) => needed.add(pack));
        expect(packs.filter((pack) => ledger.isUsed(pack, version.seq))).toEqual([...needed].sort());
      }
    }
    await workspace.close();
  },
);

test("collection reads one commit in twelve, and waits until some of the retention has passed", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const network = new Network(seeded(1));
  const steps = new Map<number, number>();
  for (let n = 1; n <= 230; n++) {
    if (n === 210) vi.setSystemTime(9000);
    const store = network.direct();
    const reads = vi.spyOn(store, "read");
    const workspace = await openWorkspace(store, "w", { retentionMs: 8000 });
    await workspace.fs.write("/a", Buffer.from(`${n}`));
    await workspace.close();
    if (reads.mock.calls.some(([key]) => key.endsWith("ledger"))) steps.set(workspace.version, reads.mock.calls.length);
  }
  expect([...steps.keys()]).toEqual([12, 156, 216]);
  expect(steps.get(156)).toBeLessThanOrEqual(14);
  const workspace = await openWorkspace(network.direct(), "w");
  // Two of the versions are repacks.
  expect((await workspace.versions()).at(-1)?.version).toBe(211);
  expect((await network.direct().list("")).length).toBeLessThan(30);
  expect((await workspace.verify()).problems).toEqual([]);
});
