import fc from "fast-check";
import { restore } from "foundry-workbench/vfs";
import { describe, expect, test, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { KINDS, LONG, placeAt, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();

/** Writes each text, and removes each path that is given `null`. */
async function change(fs, changes) {
  for (const [path, text] of changes) {
    if (text === null) await fs.rm(path);
    else await writeTexts(fs, { [path]: text });
  }
}

async function overlapping(place, base, id = "w") {
  const first = await place.open(id);
  await writeTexts(first.fs, base);
  await first.flush();
  const second = await place.open(id);
  const notices: any[] = [];
  second.onNotice((notice) => notices.push(notice));
  return { first, second, conflicts: () => notices.filter(({ type }) => type === "conflict") };
}

const BASE = { "/a.txt": "base", "/d/x": "x" };

// biome-ignore format: one case a line
const CASES = [
  ["different files", [["/one", "1"]], [["/two", "2"]], { ...BASE, "/one": "1", "/two": "2" }, []],
  ["one file", [["/a.txt", "1"]], [["/a.txt", "2"]], { ...BASE, "/a.txt": "2", "/a.conflict.txt": "1" }, ["/a.txt"]],
  ["the same edit", [["/a.txt", "1"]], [["/a.txt", "1"]], { ...BASE, "/a.txt": "1" }, []],
  ["an edit, then a delete", [["/a.txt", "1"]], [["/a.txt", null]], { ...BASE, "/a.txt": "1" }, []],
  ["a delete, then an edit", [["/d", null]], [["/d/x", "2"]], { ...BASE, "/d/x": "2" }, []],
  ["a new file, then its directory's removal", [["/d/e/y", "1"]], [["/d", null]], { "/a.txt": "base", "/d/e/y": "1" }, []],
  ["lines apart", [["/a.txt", "1\nbase"]], [["/a.txt", "base\n2"]], { ...BASE, "/a.txt": "1\nbase\n2" }, []],
  ["a move, then an edit", [["/a.txt", null], ["/d/b.txt", "base"]], [["/a.txt", "2"]], { "/d/x": "x", "/d/b.txt": "2" }, []],
  ["an edit, then a move", [["/a.txt", "1"]], [["/a.txt", null], ["/d/b.txt", "base"]], { "/d/x": "x", "/d/b.txt": "1" }, []],
  ["two new files of one name", [["/n", "1\n"]], [["/n", "2\n"]], { ...BASE, "/n.conflict": "1\n", "/n": "2\n" }, ["/n"]],
  ["an upload, then a file of its name", [["/inbox/n", "1"]], [["/inbox/n", "2"]], { ...BASE, "/inbox/n.conflict": "2", "/inbox/n": "1" }, ["/inbox/n"]],
  ["a file, then a directory", [["/n", "1"]], [["/n/y", "2"]], { ...BASE, "/n.conflict": "1", "/n/y": "2" }, ["/n"]],
  ["a directory, then a file", [["/n/y", "1"]], [["/n", "2"]], { ...BASE, "/n.conflict/y": "1", "/n": "2" }, ["/n"]],
  ["a directory made a file, then added to", [["/d", null], ["/d", "1"]], [["/d/y", "2"]], { "/a.txt": "base", "/d.conflict": "1", "/d/y": "2" }, ["/d"]],
] as const;

describe.each(KINDS)("overlapping runs on the %s store", (kind) => {
  test.for(CASES)("%s", async ([, earlier, later, expected, conflicted], context) => {
    const place = await fresh(kind, context);
    const { first, second, conflicts } = await overlapping(place, BASE);
    await change(first.fs, earlier);
    await first.flush();
    await change(second.fs, later);
    await second.flush();
    expect(await textsOf((await place.open()).fs)).toEqual(expected);
    expect(conflicts().map(({ path }) => path)).toEqual(conflicted);
    for (const { keptAs } of conflicts()) expect(await second.fs.exists(keptAs)).toBe(true);
    await second.refresh();
    expect(await textsOf(second.fs)).toEqual(expected);
  });

  test("records merge key by key, and reach the other run", async (context) => {
    const place = await fresh(kind, context);
    const { first, second, conflicts } = await overlapping(place, BASE);
    const note = (workspace, shelf, key, value) => workspace.fs.apply({ records: [{ shelf, key, record: { value } }] });
    await note(first, "log", "r1", 1);
    await note(first, "log", "both", "first");
    await note(first, "notes", "n", { text: "hello" });
    await first.flush();
    await note(second, "log", "r2", null);
    await note(second, "log", "both", "second");
    await second.refresh();
    for (const { fs } of [second, await place.open()]) {
      const runs = { r1: { value: 1 }, r2: { value: null }, both: { value: "second" } };
      expect(Object.fromEntries(await fs.records("log"))).toEqual(runs);
      expect([...(await fs.records("notes")).keys()]).toEqual(["n"]);
    }
    expect(conflicts()).toEqual([]);
  });
});

test.for(["capture", "adopt"])("a change made just before %s survives another run's being brought in", async (step) => {
  const place = placeAt({ dir: tempDir() });
  const { first, second } = await overlapping(place, BASE);
  await writeTexts(first.fs, { "/a.txt": "theirs" });
  await first.flush();
  const original = second.fs[step].bind(second.fs);
  let calls = step === "capture" ? -1 : 0;
  vi.spyOn(second.fs, step).mockImplementation(async (...args) => {
    if (calls++ === 0) await writeTexts(second.fs, { "/a.txt": "meanwhile" });
    return original(...args);
  });
  await writeTexts(second.fs, { "/b": "b" });
  await second.refresh();
  await second.refresh();
  const expected = { ...BASE, "/a.txt": "meanwhile", "/a.conflict.txt": "theirs", "/b": "b" };
  expect(await textsOf(second.fs)).toEqual(expected);
  expect(await textsOf((await place.open()).fs)).toEqual(expected);
});

test("any two sets of changes merge into a well-formed tree that has what each side wrote", async () => {
  const place = placeAt({ dir: tempDir() });
  const path = fc
    .array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 })
    .map((names) => `/${names.join("/")}`);
  const steps = fc.array(fc.tuple(fc.constantFrom("write", "write", "rm", "mkdir"), path), { maxLength: 6 });
  let count = 0;
  const play = async ({ fs }, side, moves) => {
    // What doesn't fit the tree is refused, and changes nothing.
    for (const [op, at] of moves) await fs[op](at, Buffer.from(`${side} ${count++}`)).catch(() => {});
    return Object.values(await textsOf(fs)).filter((text) => text.startsWith(side));
  };
  const property = fc.asyncProperty(steps, steps, steps, async (base, earlier, later) => {
    const id = `w${count++}`;
    const first = await place.open(id);
    await play(first, "base", base);
    await first.flush();
    const second = await place.open(id);
    const written = [...(await play(first, "first", earlier)), ...(await play(second, "second", later))];
    await first.close();
    await second.refresh();
    const stored = await place.open(id);
    expect(Object.values(await textsOf(stored.fs))).toEqual(expect.arrayContaining(written));
    const snapshot = await stored.export();
    expect(await textsOf(second.fs)).toEqual(await textsOf(stored.fs));
    await restore(stored.fs, snapshot);
    const { version } = stored;
    await Promise.all([stored.close(), second.close()]);
    expect([stored.version, second.version]).toEqual([version, version]);
  });
  await fc.assert(property, { seed: 4, numRuns: LONG ? 1000 : 25 });
}, 1_200_000);
