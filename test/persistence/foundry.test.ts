import * as Effect from "effect/Effect";
import { createWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence, foundryDataEnvironmentPersistence, listWorkspaces } from "foundry-workbench/persistence";
import { fromSnapshot, inMemoryFs, snapshot } from "foundry-workbench/vfs";
import { describe, expect, test } from "vitest";
import { contextOf, KINDS, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();

/** A host that calls `load` and `save` itself, so nothing is saved in between. */
async function byHand(persistence, context, work = async (_fs) => {}) {
  const loaded = await persistence.load(context);
  const fs = loaded ? fromSnapshot(loaded) : inMemoryFs();
  await work(fs);
  await persistence.save(JSON.parse(JSON.stringify(await snapshot(fs))), context);
  return textsOf(fs);
}

describe.each(KINDS)("persistence on the %s store", (kind) => {
  test("loads a lazy snapshot, which counts its files and refuses to be JSON", async (context) => {
    const persistence = (await fresh(kind, context)).persistence();
    expect((await persistence.load(contextOf())).files).toEqual([]);
    await byHand(persistence, contextOf(), (fs) => writeTexts(fs, { "/a": "a" }));
    const loaded = await persistence.load(contextOf());
    expect(loaded.files).toHaveProperty("length", 1);
    expect(() => loaded.files[0].path).toThrow("snapshot(tree)");
    expect(() => JSON.stringify(loaded)).toThrow("snapshot(tree)");
  });

  test("commits a plain snapshot's difference from what was loaded, even after a cancel", async (context) => {
    const place = await fresh(kind, context);
    const persistence = place.persistence();
    await byHand(persistence, contextOf(), (fs) => writeTexts(fs, { "/old": "old", "/kept": "kept" }));
    const env = await createWorkingEnvironment({ filesystem: fromSnapshot(await persistence.load(contextOf())) });
    await byHand(place.persistence(), contextOf({ runId: "r2" }), (fs) => writeTexts(fs, { "/other": "other" }));
    await env.fs.rm("/old");
    await env.fs.writeFile("/out/new", "new");
    await persistence.save(await env.snapshot(), contextOf({ signal: AbortSignal.abort() }));
    await env.close();
    const workspace = await place.open("agent:acme:analyst:a1");
    expect(await textsOf(workspace.fs)).toEqual({ "/kept": "kept", "/other": "other", "/out/new": "new" });
    await byHand(persistence, contextOf());
    expect((await workspace.versions()).map(({ run }) => run)).toEqual(["r1", "r2", "r1"]);
  });

  test("removes nothing when it is given a snapshot that it never loaded", async (context) => {
    const place = await fresh(kind, context);
    await byHand(place.persistence(), contextOf(), (fs) => writeTexts(fs, { "/a": "a" }));
    await place
      .persistence()
      .save({ version: 1, dirs: [], files: [{ path: "/b", data: "Yg==", mtime: 1 }] }, contextOf());
    expect(await byHand(place.persistence(), contextOf())).toEqual({ "/a": "a", "/b": "b" });
  });

  test("keeps tenants apart, whatever their ids contain", async (context) => {
    const place = await fresh(kind, context);
    const long = "x".repeat(3000);
    const odd = ["A", "a", "a ", "..", "../a", "a/b", "a_b", "%3A", ":", "é", "e\u0301", "\ud800", "\ufffd", "\0"];
    const owners = [
      ...[...odd, `${long}1`, `${long}2`].map((agentId) => contextOf({ agentId })),
      contextOf({ definitionId: "a:b", agentId: "c" }),
      contextOf({ definitionId: "a", agentId: "b:c" }),
      contextOf({ workspaceId: "other", agentId: "a" }),
    ];
    const persistence = place.persistence();
    const seen = await Promise.all(
      owners.map((owner, n) => byHand(persistence, owner, (fs) => writeTexts(fs, { [`/${n}`]: "mine" }))),
    );
    expect(await Promise.all(owners.map((owner) => byHand(persistence, owner)))).toEqual(seen);
    const ids = await listWorkspaces(place.store());
    expect(ids).toHaveLength(owners.length);
    expect(ids).toEqual(expect.arrayContaining(["agent:acme:analyst:a/b", "agent:acme:a%3Ab:c"]));
  });
});

test.for([
  ["conversation", "conversation:acme:analyst:a1:c1", []],
  ["agent", "agent:acme:analyst:a1", ["conversationId"]],
  ["workspace", "workspace:acme", ["definitionId", "agentId", "conversationId"]],
] as const)("the %s scope is stored as %s", async ([scope, id, sharedAcross], context) => {
  const place = await fresh("directory", context);
  const persistence = place.persistence({ scope });
  await byHand(persistence, contextOf(), (fs) => writeTexts(fs, { "/a": "a" }));
  const sharing: string[] = [];
  for (const name of ["workspaceId", "definitionId", "agentId", "conversationId"]) {
    if ((await persistence.load(contextOf({ [name]: "another" }))).files.length > 0) sharing.push(name);
  }
  expect(sharing).toEqual(sharedAcross);
  expect(await listWorkspaces(place.store())).toEqual([id]);
});

test("two open runs with one id are not taken for each other", async (context) => {
  const place = await fresh("directory", context);
  const persistence = place.persistence();
  const early = fromSnapshot(await persistence.load(contextOf()));
  await byHand(place.persistence(), contextOf(), (fs) => writeTexts(fs, { "/other": "other" }));
  await persistence.load(contextOf());
  await writeTexts(early, { "/early": "early" });
  await persistence.save(await snapshot(early), contextOf());
  expect(await byHand(place.persistence(), contextOf())).toEqual({ "/early": "early", "/other": "other" });
});

test("excluded paths are neither saved nor restored", async (context) => {
  const place = await fresh("directory", context);
  await byHand(place.persistence(), contextOf(), (fs) => writeTexts(fs, { "/live/old": "old" }));
  const excluding = place.persistence({ exclude: ["/live/"] });
  await byHand(excluding, contextOf(), (fs) => writeTexts(fs, { "/live/new": "new", "/lively": "kept" }));
  expect(await byHand(excluding, contextOf())).toEqual({ "/lively": "kept" });
  expect(await byHand(place.persistence(), contextOf())).toEqual({ "/live/old": "old", "/lively": "kept" });
});

test("bad options and missing ids are refused", async () => {
  const dir = "never-made";
  expect(() => directoryPersistence({ dir, scope: "tenant" as any })).toThrow("scope must be one of");
  expect(() => directoryPersistence({ dir, exclude: "/a" as any })).toThrow("exclude must be a list");
  expect(() => directoryPersistence({ dir, exclude: ["/a/**"] })).toThrow("no globs");
  expect(() => directoryPersistence({ dir, retentionDays: 1 } as any)).toThrow("retentionDays");
  for (const agentId of [undefined, ""]) {
    await expect(directoryPersistence({ dir }).load(contextOf({ agentId }))).rejects.toThrow("the context's agentId");
  }
});

describe("foundryDataEnvironmentPersistence", () => {
  function dataAdapter() {
    const stored = new Map<string, string>();
    const get = (owner) => JSON.parse(stored.get(JSON.stringify(owner)) ?? "null");
    return {
      stored,
      getWorkingEnvironmentSnapshot: (owner) => Effect.promise(async () => get(owner)),
      putWorkingEnvironmentSnapshot: (owner, value) =>
        Effect.sync(() => void stored.set(JSON.stringify(owner), JSON.stringify(value))),
    };
  }

  test("runs the adapter's Effects, and stores portable snapshots", async (context) => {
    const data = dataAdapter();
    const persistence = foundryDataEnvironmentPersistence({ scope: "workspace", exclude: ["/live"] });
    const cancelled = contextOf({ data, signal: AbortSignal.abort() });
    await byHand(persistence, cancelled, (fs) => writeTexts(fs, { "/a": "a", "/live/b": "b" }));
    expect(await byHand(persistence, contextOf({ data, agentId: "a2" }))).toEqual({ "/a": "a" });
    const owner = { scope: "workspace", definitionId: "", agentId: "", conversationId: "", workspaceId: "acme" };
    expect([...data.stored.keys()].map((key) => JSON.parse(key))).toEqual([owner]);

    const elsewhere = (await fresh("directory", context)).persistence();
    await byHand(elsewhere, contextOf(), (fs) => writeTexts(fs, { "/lazy": "lazy" }));
    await persistence.save(await elsewhere.load(contextOf()), cancelled);
    expect(await byHand(persistence, cancelled)).toEqual({ "/lazy": "lazy" });
  });

  test("fails with the adapter's own error, on a damaged snapshot, and without an adapter", async () => {
    const load = (effect) =>
      foundryDataEnvironmentPersistence().load(
        contextOf({ data: { ...dataAdapter(), getWorkingEnvironmentSnapshot: () => effect } }),
      );
    const failure = new Error("the database is down");
    await expect(load(Effect.fail(failure))).rejects.toBe(failure);
    await expect(load(Effect.succeed({ version: 1, files: "none" }))).rejects.toThrow("can't be opened");
    await expect(foundryDataEnvironmentPersistence().load(contextOf())).rejects.toThrow("data adapter");
  });
});
