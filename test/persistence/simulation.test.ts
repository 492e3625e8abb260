// The real code, from its source so that a rule can be weakened, on a network whose every move comes from a seed.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Contents } from "../../persistence/protocol/contents.js";
import { Locations } from "../../persistence/protocol/locations.js";
import { Repository } from "../../persistence/protocol/repository.js";
import { verify } from "../../persistence/protocol/verify.js";
import { openWorkspace } from "../../persistence/workspace.js";
import { appended } from "../../src/vfs/append.js";
import { Content } from "../../src/vfs/content.js";
import { seeded } from "../support/random.js";
import { putFixture } from "./support/fixtures.js";
import { Network } from "./support/network.js";
import { LONG, writeTexts } from "./support/stores.js";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date", "performance"] });
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const textAt = async (fs, path) => Buffer.from(await fs.read(path)).toString();
const hashOf = (text) => Content.copyOf(text).hash();

async function simulate(seed: number) {
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  vi.spyOn(Math, "random").mockImplementation(random);
  const network = new Network(random);
  /** For each path that one writer owns, what may be there: what was last acknowledged, or anything after it. */
  const allowed = new Map<string, Array<string | undefined>>();
  /** Hashes of acknowledged writes to the shared file, and of those that a writer replaced after seeing them. */
  const [shared, replaced] = [new Set<string>(), new Set<string>()];
  const records = new Map<string, string>();
  /** For each writer's log, which is kept in chunks, what was last acknowledged. */
  const logs = new Map<string, string>();
  let count = 0;

  const write = async (workspace, name) => {
    const { fs } = workspace;
    let log = "";
    for (let save = 0; save < 4; save++) {
      const id = `${name}.${save}`;
      // Few texts, so that a writer often has one that is already stored, or was.
      const own = { [`/keep/${id}`]: id, [`/${name}/${pick([1, 2])}`]: pick(["x", "y", "z"]).repeat(2000) };
      const doomed = `/${name}/${pick([1, 2, 3])}`;
      for (const [path, text] of Object.entries({ ...own, [doomed]: undefined })) {
        allowed.set(path, [...(allowed.get(path) ?? [undefined]), own[path], text]);
      }
      await writeTexts(fs, own);
      await fs.apply({ files: [{ op: "rm", path: doomed }] });
      const sharing = random() < 0.5;
      if (sharing && (await fs.exists("/shared"))) replaced.add(await (await fs.open("/shared")).content.hash());
      if (sharing) await writeTexts(fs, { "/shared": `shared ${id}` });
      // Each is too short to be joined to the one before, so a log's chunks are in several packs.
      const more = `${pick(["a", "b"])}\n`.repeat([6000, 1000, 200, 900][save]);
      const start = log ? (await fs.open(`/logs/${name}`)).content : Content.copyOf("");
      const entry = { content: await appended(start, Buffer.from(more)), mtime: 0 };
      await fs.apply({ files: [{ op: "write", path: `/logs/${name}`, entry }] });
      log += more;
      const held = pick(["x", "y", "z", "undone"]).repeat(2000);
      await fs.apply({
        records: [{ shelf: "steps", key: id, record: { value: id, contents: [Content.copyOf(held)] } }],
      });
      try {
        await workspace.flush();
      } catch (error: any) {
        if (error.code === "unavailable") continue;
        throw error;
      }
      for (const [path, text] of Object.entries({ ...own, [doomed]: undefined })) allowed.set(path, [text]);
      if (sharing) shared.add(await hashOf(`shared ${id}`));
      records.set(id, held);
      logs.set(`/logs/${name}`, log);
      await network.pause();
    }
  };
  const read = async ({ fs }) => {
    const kept = (await fs.files()).filter((path) => path.startsWith("/keep/"));
    for (let reads = 0; reads < 6 && kept.length > 0; reads++) {
      await network.pause();
      const path = pick(kept);
      expect(`/keep/${await textAt(fs, path)}`).toBe(path);
    }
    for (const { contents } of (await fs.records("steps")).values()) await contents[0].bytes();
  };
  const collect = async (workspace) => {
    for (let round = 0; round < 3; round++) await workspace.collect({ retentionMs: pick([0, 0, 300]) });
  };
  const live = async (role) => {
    for (let life = 0; life < 3; life++) {
      const { store, crashed } = network.client();
      const session = async () => {
        const workspace = await openWorkspace(store, "w");
        await role(workspace, `p${count++}`);
      };
      await Promise.race([crashed, session()]).catch((error) => {
        if (error.code !== "unavailable") throw error;
      });
    }
  };

  // Some begin in format 1, which the writers race to upgrade, and some with enough files for several pages.
  if (seed % 4 === 2) await putFixture("format-1-history", network.direct());
  const start = await openWorkspace(network.direct(), "w");
  for (let n = 0; n < (seed % 4 === 0 ? 260 : 3); n++) await writeTexts(start.fs, { [`/keep/${n}`]: `${n}` });
  await start.close();
  await network.run(Promise.all([write, write, write, read, collect, collect].map(live)), async () => {
    expect((await verify(await Repository.open(network.direct(), "w"))).problems).toEqual([]);
  });

  const fs: any = (await openWorkspace(network.direct(), "w")).fs;
  for (const [path, texts] of allowed) {
    expect(texts, path).toContain((await fs.exists(path)) ? await textAt(fs, path) : undefined);
  }
  for (const [path, log] of logs) expect((await textAt(fs, path)).startsWith(log), path).toBe(true);
  const versions = (await fs.files()).filter((path) => path.startsWith("/shared"));
  const present = await Promise.all(versions.map(async (path) => hashOf(await textAt(fs, path))));
  expect([...shared].filter((hash) => !replaced.has(hash) && !present.includes(hash))).toEqual([]);
  for (const [key, text] of records) {
    expect(Buffer.from(await (await fs.record("steps", key)).contents[0].bytes()).toString()).toBe(text);
  }
  vi.clearAllTimers();
  return { ...network.faults, acknowledged: records.size };
}

test("no schedule loses a write or leaves a reference dangling", { timeout: 3_600_000 }, async () => {
  const totals: Record<string, number> = {};
  for (let seed = 1; seed <= (LONG ? 500 : 6); seed++) {
    const counts = await simulate(seed).catch((cause) => {
      throw new Error(`schedule ${seed} failed`, { cause });
    });
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
  }
  expect(Math.min(...Object.values(totals))).toBeGreaterThan(0);
  if (LONG) console.log(totals);
});

test("the simulation fails when a writer may refer to a pack below the floor", async () => {
  vi.spyOn(Locations.prototype, "isRetained").mockReturnValue(true);
  // Reading a stored copy before relying on it would hide all but the closest races.
  vi.spyOn(Contents.prototype, "isSoundCopy").mockResolvedValue(true);
  const schedules = async () => {
    // The ninth schedule finds it at present, and the others are for when the order of requests changes.
    for (let seed = 9; seed <= 30; seed++) await simulate(seed);
  };
  const failure = await schedules().catch((error) => error);
  expect(JSON.stringify([failure?.message, failure?.actual])).toContain("is missing");
});
