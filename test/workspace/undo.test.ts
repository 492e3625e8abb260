import fc from "fast-check";
import { fromSnapshot } from "foundry-workbench";
import { directoryStore } from "foundry-workbench/persistence";
import { cachedRemote, inMemoryFs, mountFs } from "foundry-workbench/vfs";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { bytes, open, text } from "../support/workbench.js";

const contents = async (env) =>
  Object.fromEntries((await env.export("/{out,tmp}/**")).map((file) => [file.path, text(file.bytes)]));

describe("undo and redo", () => {
  test("follow a simple model of per-file stacks, also across snapshots", async () => {
    const step = fc.tuple(
      fc.constantFrom("write", "append", "rm", "undo", "undo", "redo", "reopen"),
      fc.constantFrom("/out/a", "/out/b"),
    );
    for (const steps of fc.sample(fc.array(step, { minLength: 30, maxLength: 40 }), { seed: 3, numRuns: 15 })) {
      const limits = { maxVersionsPerFile: 4 };
      let workbench = await open({ limits });
      const model = {
        "/out/a": { now: undefined, undo: [], redo: [] },
        "/out/b": { now: undefined, undo: [], redo: [] },
      };
      for (const [index, [action, path]] of steps.entries()) {
        const file = model[path];
        const change = (next, from, to) =>
          Object.assign(file, { [to]: [...file[to], file.now].slice(-4), [from]: [], now: next });
        if (action === "reopen") {
          workbench = await open({
            limits,
            filesystem: fromSnapshot(JSON.parse(JSON.stringify(await workbench.env.snapshot()))),
          });
        } else if (action === "undo" || action === "redo") {
          const kept = file[action];
          expect((await workbench.call(action, { path })).status).toBe(kept.length > 0 ? "success" : "error");
          if (kept.length > 0) change(kept.pop(), action, action === "undo" ? "redo" : "undo")[action] = kept;
        } else if (action === "rm") {
          if ((await workbench.call("rm", { path })).status === "success") change(undefined, "redo", "undo");
        } else {
          await workbench.ok("write_file", { path, content: `${index},`, append: action === "append" });
          change(`${action === "append" ? (file.now ?? "") : ""}${index},`, "redo", "undo");
        }
        expect(await contents(workbench.env)).toEqual({ "/out/a": model["/out/a"].now, "/out/b": model["/out/b"].now });
      }
    }
  });

  test("a run id reverts the whole run, and redo makes it again", async () => {
    const { env, fs, ok, save } = await open();
    await fs.writeFile("/out/changed", "old");
    await fs.writeFile("/out/dir/removed", "old");
    const before = await contents(env);
    const path = await save(`await fs.writeFile("/out/changed", "1"); await fs.writeFile("/out/changed", "2");
      await fs.rm("/out/dir"); await fs.writeFile("/out/dir", "a file now"); await fs.writeFile("/out/new/deep/a", "new")`);
    const [run_id] = /run_\w+/.exec(await ok("run_script", { path }));
    const after = await contents(env);
    await ok("undo", { run_id });
    expect([await contents(env), await fs.exists("/out/new")]).toEqual([before, false]);
    await ok("redo", { path: run_id });
    expect(await contents(env)).toEqual(after);
  });

  test("a run is not undone over a later change", async () => {
    const { env, fs, ok, refused, save } = await open();
    const { runId: run_id } = await env.runScript(
      await save('await fs.writeFile("/out/a", "1"); await fs.writeFile("/out/b", "1")'),
    );
    await fs.writeFile("/out/b", "later");
    expect(await refused("undo", { run_id })).toMatch(/changed since.*\/out\/b$/);
    expect(await contents(env)).toEqual({ "/out/a": "1", "/out/b": "later" });
    await ok("undo", { path: "/out/b" });
    await ok("undo", { run_id });
    expect(await contents(env)).toEqual({});
  });

  test("a run whose versions are no longer all kept is not half undone", async () => {
    const { env, fs, refused, save } = await open({ limits: { maxVersionsPerFile: 1 } });
    const { runId: run_id } = await env.runScript(
      await save('await fs.writeFile("/out/a", "1"); await fs.writeFile("/out/b", "1")'),
    );
    await fs.writeFile("/out/b", "later");
    expect(await refused("undo", { run_id })).toMatch(/can't be undone whole/);
    expect(await fs.exists("/out/a")).toBe(true);
  });

  test("a removed directory comes back by its path, and half a move says what is left", async () => {
    const { env, fs, ok } = await open();
    await fs.writeFile("/out/d/a", "a");
    await fs.writeFile("/out/d/e/b", "b");
    await fs.rm("/out/d");
    await ok("undo", { path: "/out/d" });
    expect(await contents(env)).toEqual({ "/out/d/a": "a", "/out/d/e/b": "b" });
    await fs.mv("/out/d/a", "/out/c");
    expect(await ok("undo", { path: "/out/c" })).toMatch(/removed \/out\/c\. The same change touched \/out\/d\/a/);
  });
});

describe("bounds", () => {
  test("rm makes room in a full tree, whatever undo data and checkpoints hold", async () => {
    const { env, fs, call, ok, refused } = await open({ limits: { maxVfsBytes: 1000 } });
    for (let round = 0; round < 30; round++) {
      await ok("write_file", { path: `/tmp/${round}`, content: String(round % 10).repeat(990 - round) });
      expect(await refused("write_file", { path: "/out/a", content: "x".repeat(500) })).toMatch(/maxVfsBytes.*rm/);
      await call("checkpoint", { action: "fork", name: `c${round}` });
      await ok("rm", { path: `/tmp/${round}` });
    }
    expect(await ok("checkpoint")).toMatch(/^c0: .*\nc1: .*$/);
    const blobs = (await env.snapshot()).files.filter(({ path }) => !path.endsWith(".json"));
    expect(blobs.reduce((sum, { data }) => sum + Buffer.from(data, "base64").length, 0)).toBeLessThanOrEqual(3000);
    await ok("undo", { path: "/tmp/29" });
    expect(await fs.readFile("/tmp/29")).toBe("9".repeat(961));
  });

  test("a tree that is already over its limit can still shrink", async () => {
    const filesystem = inMemoryFs();
    await filesystem.write("/out/a", new Uint8Array(3000));
    const { fs } = await open({ filesystem, limits: { maxVfsBytes: 1000 } });
    await fs.writeFile("/out/a", "x".repeat(2000));
    await fs.mv("/out/a", "/out/b");
    await expect(fs.appendFile("/out/b", "x")).rejects.toMatchObject({ name: "EnvLimitError", limit: "maxVfsBytes" });
    await fs.rm("/out/b");
    expect(await filesystem.totalSize()).toBe(0);
  });

  test("there are at most 20 checkpoints", async () => {
    const { ok, refused } = await open();
    for (let index = 0; index < 20; index++) await ok("checkpoint", { action: "fork", name: `c${index}` });
    expect(await refused("checkpoint", { action: "fork", name: "more" })).toMatch(/20 checkpoints.*Drop one/);
    expect(await ok("checkpoint", { action: "fork", name: "c3" })).toMatch(/^replaced/);
    await ok("checkpoint", { action: "drop", name: "c0" });
    await ok("checkpoint", { action: "fork", name: "more" });
  });
});

describe("checkpoints", () => {
  test("restore puts back files, kinds and empty directories, and can itself be undone", async () => {
    const { env, fs, ok } = await open();
    await fs.writeFile("/out/a", "a");
    await fs.writeFile("/out/d/b", "b");
    await fs.mkdir("/out/empty");
    await ok("checkpoint", { action: "fork", name: "c" });
    await fs.rm("/out");
    await fs.writeFile("/out/a/x", "x");
    await fs.writeFile("/out/d", "d");
    await fs.writeFile("/tmp/newer/n", "n");
    await ok("checkpoint", { action: "restore", name: "c" });
    expect(await contents(env)).toEqual({ "/out/a": "a", "/out/d/b": "b" });
    expect([await fs.exists("/out/empty"), await fs.exists("/tmp/newer")]).toEqual([true, false]);
    await ok("undo", { path: "/tmp/newer/n" });
    expect(await fs.readFile("/tmp/newer/n")).toBe("n");
  });

  test("a checkpoint, a copy and an undo step cost no file bytes", async () => {
    const { env, fs, ok } = await open();
    await fs.writeFile("/out/a", "x".repeat(300_000));
    await ok("checkpoint", { action: "fork", name: "one" });
    await ok("checkpoint", { action: "fork", name: "two" });
    await fs.mv("/out/a", "/out/b");
    expect(JSON.stringify(await env.snapshot()).length).toBeLessThan(410_000);
  });

  test("restore leaves shared mounts, read-only mounts and read-only paths alone", async () => {
    const [shared, library] = [await cachedRemote(directoryStore(tempDir())), inMemoryFs()];
    const filesystem = mountFs([
      { at: "/", fs: inMemoryFs() },
      { at: "/shared", fs: shared },
      { at: "/library", fs: library, access: "read" },
    ]);
    const { env, fs, ok } = await open({ filesystem, readOnlyPaths: ["/inbox"] });
    const writeAll = async (label) => {
      for (const name of ["a", label]) {
        await Promise.all([fs.writeFile(`/out/${name}`, label), fs.writeFile(`/shared/${name}`, label)]);
        await Promise.all([library.write(`/${name}`, bytes(label)), env.mount({ text: label }, `/inbox/${name}`)]);
      }
    };
    await writeAll("old");
    await ok("checkpoint", { action: "fork", name: "c" });
    await writeAll("new");
    await ok("checkpoint", { action: "restore", name: "c" });
    expect(await contents(env)).toEqual({ "/out/a": "old", "/out/old": "old" });
    for (const dir of ["/shared", "/library", "/inbox"]) {
      expect([await fs.readFile(`${dir}/a`), await fs.readFile(`${dir}/new`)]).toEqual(["new", "new"]);
    }
  });
});
