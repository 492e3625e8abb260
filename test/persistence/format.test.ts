import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listWorkspaces } from "foundry-workbench/persistence";
import { expect, test } from "vitest";
import { decodeDocument, encodeDocument } from "../../persistence/format/rows.js";
import { KINDS, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();

/** A directory store that release 0.1.0 wrote. Never make it again: every later release must read these bytes. */
const FIXTURE = fileURLToPath(new URL("../fixtures/format-1", import.meta.url));
const ID = "agent:acme:analyst:a1";

async function copyFixture(place) {
  if (place.spec.dir) return cpSync(FIXTURE, place.spec.dir, { recursive: true });
  for (const path of readdirSync(FIXTURE, { recursive: true, encoding: "utf8" })) {
    const key = /^(.*\/head)\/\d|^(.*\/(?:packs\/.+|ledger))$/.exec(path);
    if (key) await place.store().put(key[1] ?? key[2], readFileSync(join(FIXTURE, path)));
  }
}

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
  await copyFixture(place);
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
