import { createWorkingEnvironment } from "foundry-workbench";
import { listWorkspaces, openWorkspace } from "foundry-workbench/persistence";
import { expect, test } from "vitest";
import { folderOf } from "../../persistence/format/names.js";
import { decodeDocument, encodeDocument } from "../../persistence/format/rows.js";
import { copyFixture } from "./support/fixtures.js";
import { KINDS, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();

const ID = "agent:acme:analyst:a1";

test("rows come back as they were written, with a content that is in two packs", async () => {
  const [here, there] = ["1-a", "2-b"].map((pack) => ({ hash: "same", pack, offset: 0, size: 4 }));
  const rows = new Map([
    ["/a\n", { value: 1, blobs: [here, there, here] }],
    ["/b", { value: null, blobs: [] }],
    ["/c", null],
  ]);
  const document = { header: { seq: 3 }, tables: new Map([["files", rows]]) };
  expect(await decodeDocument(await encodeDocument(document))).toEqual(document);
});

test.for(KINDS)("format 1 opens, and takes more changes, on the %s store", async (kind, context) => {
  const place = await fresh(kind, context);
  await copyFixture("format-1", place);
  expect(await listWorkspaces(place.store())).toEqual([ID]);
  const workspace = await place.open(ID);
  const many = Array.from({ length: 260 }, (_, n) => [`/many/${n}.txt`, `file ${n % 4}`]);
  const texts = { ...Object.fromEntries(many.slice(1)), "/out/résumé.md": "second draft", "/empty.txt": "" };
  expect(await textsOf(workspace.fs)).toEqual(texts);
  expect(await workspace.fs.list("/hollow")).toEqual([]);
  expect((await workspace.versions()).map(({ reason }) => reason)).toEqual(["save", "repack", "save", "save"]);
  expect(await textsOf(await workspace.openVersion(1))).toMatchObject({ "/out/résumé.md": "first draft" });
  const { value, contents } = await workspace.fs.record("drafts", "d1");
  expect([value, Buffer.from(await contents[0].bytes()).toString()]).toEqual([{ n: 1 }, "first draft"]);
  expect((await workspace.fs.records("counts")).size).toBe(260);

  await writeTexts(workspace.fs, { "/new": "new" });
  await workspace.collect({ retentionMs: 0 });
  expect((await workspace.verify()).problems).toEqual([]);
  expect(await textsOf((await place.open(ID)).fs)).toEqual({ ...texts, "/new": "new" });
});

const formatIn = async (place) =>
  JSON.parse(Buffer.from((await place.store().readTagged(`${folderOf("w")}head`)).bytes).toString()).format;

/** Uses all that the two fixtures with a history have: versions, provenance, the run log, undo steps and a checkpoint. */
async function expectHistory(place) {
  const workspace = await place.open();
  expect((await workspace.verify()).problems).toEqual([]);
  expect(await textsOf(workspace.fs)).toMatchObject({ "/keep/259": "259", "/out/n.txt": "4", "/out/plan.md": "third" });
  expect(Object.keys(await textsOf(await workspace.openVersion(1)))).toHaveLength(260);
  const env = await createWorkingEnvironment({ filesystem: workspace.fs });
  const call = async (verb, input) => {
    const { data, message } = await env.tools.find(({ name }) => name === verb).do(input);
    return data ?? message;
  };
  expect(await call("history", {})).toContain("/scripts/double.js");
  expect(await call("history", { path: "/out/n.txt" })).toMatch(/\/scripts\/double\.js.*\/inbox\/n\.txt/s);
  await call("undo", { path: "/out/plan.md" });
  expect(await env.fs.readFile("/out/plan.md")).toBe("second");
  expect(await call("history", { path: "/out/plan.md" })).toContain("2 to undo, 1 to redo");
  await call("checkpoint", { action: "restore", name: "early" });
  expect(await env.fs.readFile("/out/plan.md")).toBe("first");
  await env.close();
  await workspace.collect({ retentionMs: 0 });
  expect((await workspace.verify()).problems).toEqual([]);
}

test.for(KINDS)("format 1 keeps its history, and becomes format 2 only with a save, on %s", async (kind, context) => {
  const place = await copyFixture("format-1-history", await fresh(kind, context));
  await textsOf((await place.open()).fs);
  expect(await formatIn(place)).toBe(1);
  await expectHistory(place);
  expect(await formatIn(place)).toBe(2);
});

test.for([0, 1, 2])(
  "a process that dies after %i of the upgrade's two writes loses nothing",
  async (writes, context) => {
    const place = await copyFixture("format-1-history", await fresh("directory", context));
    const store = place.store();
    let left = writes;
    await new Promise((died) => {
      for (const name of ["put", "swap"]) {
        const write = store[name].bind(store);
        store[name] = async (...args) => {
          const result = left > 0 && (await write(...args));
          return --left > 0 ? result : new Promise(() => died(null));
        };
      }
      void openWorkspace(store, "w").then(({ fs }) => writeTexts(fs, { "/new": "new" }));
    });
    expect([await formatIn(place), await (await place.open()).fs.exists("/new")]).toEqual(
      writes < 2 ? [1, false] : [2, true],
    );
    await expectHistory(place);
  },
);

test.for(KINDS)("format 2 opens with its history, its pages and its chunks, on %s", async (kind, context) => {
  const place = await copyFixture("format-2", await fresh(kind, context));
  const { fs } = await place.open();
  const lines = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n % 50}\n`).join("");
  expect(await textsOf(fs)).toMatchObject({
    "/data/compressed.txt": lines(1000, "row"),
    "/data/chunked.log": lines(80_000, "entry") + lines(12, "appended"),
    "/data/empty": "",
    // The first is in a page, and the last in the root, in the gap after it.
    "/keep/100-1": "series 1",
    "/keep/100-3": "series 3",
  });
  expect(await fs.list("/deep")).toHaveLength(100);
  await expectHistory(place);
});
