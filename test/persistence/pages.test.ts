// From the source, to look at the pages themselves. Long names make a table deep with few rows.

import { expect, test } from "vitest";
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

test("a ledger that catches up in steps knows exactly which packs each floor needs", async () => {
  const random = seeded(2);
  const store = new Network(random).direct();
  const workspace = await openWorkspace(store, "w");
  // Too few versions for a step of collection to come by itself.
  for (const saves of [3, 8]) {
    for (let n = 0; n < saves; n++) {
      await (workspace.fs as any).apply(changesBy(random, 12));
      await workspace.fs.write("/replaced", Buffer.from(`${saves} ${n}`));
      await workspace.flush();
    }
    const repository = await Repository.open(store, "w");
    for (let isDone = false; !isDone; ) {
      const ledger = await Ledger.read(repository, 2);
      isDone = await ledger.extend(repository.tip);
      await ledger.write(0);
    }
    const [ledger, needed] = [await Ledger.read(repository, 0), new Set<string>()];
    const packs = [...(await repository.packs.list()).keys()].sort();
    for await (const version of history(repository.packs, repository.tip.version, 0)) {
      needed.add(version.commit.blob.pack);
      await version.eachBlob(repository.packs, new Set(), ({ pack }) => needed.add(pack));
      expect(packs.filter((pack) => ledger.isUsed(pack, version.seq))).toEqual([...needed].sort());
    }
    await workspace.fs.rm("/a");
  }
  await workspace.close();
});
