import { createWorkingEnvironment } from "foundry-workbench";
import { directoryStore, openWorkspace } from "foundry-workbench/persistence";
import { inMemoryFs, mountFs, withAccess } from "foundry-workbench/vfs";
import { expect, onTestFinished, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { bytes, text, verbsOf } from "../support/workbench.js";

/** A stored workspace with some files, and a way to open a message on it. */
async function stored(files: Record<string, string> = {}) {
  const dir = tempDir();
  async function message(conversation?: string, { wrap = (fs) => fs, ...options }: any = {}) {
    const workspace = await openWorkspace(directoryStore(dir), "w");
    const env = await createWorkingEnvironment({ filesystem: wrap(workspace.fs), conversation, ...options });
    const close = () => env.close().then(() => workspace.close());
    onTestFinished(close);
    return { workspace, env, fs: env.fs, close, ...verbsOf(env) };
  }
  async function all() {
    const { fs } = await openWorkspace(directoryStore(dir), "w");
    const entries = (await fs.files()).map(async (path) => [path.replace(/-\w{8}/, ""), text(await fs.read(path))]);
    return Object.fromEntries(await Promise.all(entries));
  }
  /** One whole message. */
  async function send(conversation, work: (opened: Awaited<ReturnType<typeof message>>) => Promise<unknown>) {
    const opened = await message(conversation);
    const result = await work(opened);
    await opened.close();
    return result;
  }
  await send("setup", async ({ fs }) => {
    for (const [path, content] of Object.entries(files)) await fs.writeFile(path, content);
  });
  return { message, send, all };
}

test("a message's files stay as it found them, until it refreshes", async () => {
  const { message, send } = await stored({ "/a": "1\n" });
  const ann = await message("ann");
  await send("bob", ({ fs }) => fs.appendFile("/a", "bob\n"));
  await ann.fs.appendFile("/a", "ann\n");
  await ann.workspace.flush();
  await ann.workspace.versions();
  expect(await ann.fs.readFile("/a")).toBe("1\nann\n");
  await ann.workspace.refresh();
  expect(await ann.fs.readFile("/a")).toBe("1\nbob\nann\n");
});

test("two appends are both kept, even of the same line to a new file", async () => {
  const { message, all } = await stored();
  const both = [await message("ann"), await message("bob")];
  for (const { fs } of both) await fs.appendFile("/paid.csv", "10\n");
  for (const { close } of both) await close();
  expect(await all()).toEqual({ "/paid.csv": "10\n10\n" });
});

test.for(["the environment", "the tree"])(
  "a refresh between a read and a write through %s moves no base",
  async (way) => {
    const { message, send, all } = await stored({ "/a": "1\n" });
    const ann = await message("ann");
    const { fs } = ann.workspace;
    const read = () => (way === "the tree" ? fs.read("/a") : ann.ok("read_file", { path: "/a" }));
    const write = (data) => (way === "the tree" ? fs.write("/a", bytes(data)) : ann.fs.writeFile("/a", data));
    await read();
    await send("bob", (bob) => bob.fs.writeFile("/a", "bob\n1\n"));
    await ann.workspace.refresh();
    await ann.ok("grep", { pattern: "zzz" });
    await write("1\nann\n");
    await ann.workspace.refresh();
    expect(await all()).toEqual({ "/a": "bob\n1\nann\n" });
    await read();
    await write("ann alone\n");
    await ann.close();
    expect(await all()).toEqual({ "/a": "ann alone\n" });
  },
);

test("a merged script must still parse", async () => {
  const script = (extra = "") => `${extra}export default () => 1;\n`;
  const { message, all } = await stored({ "/scripts/a.js": script(), "/scripts/b.js": script() });
  for (const [n, { fs, close }] of [await message("ann"), await message("bob")].entries()) {
    await fs.writeFile("/scripts/a.js", script(`const a${n} = 1;\n`));
    await fs.writeFile("/scripts/b.js", script(`const twice = ${n};\n`));
    await close();
  }
  expect(await all()).toEqual({
    "/scripts/a.js": script("const a0 = 1;\nconst a1 = 1;\n"),
    "/scripts/b.js": script("const twice = 1;\n"),
    "/scripts/b.conflict.js": script("const twice = 0;\n"),
  });
});

test("edits follow a file that was moved and changed, but not into a fenced place", async () => {
  const { message, send, all } = await stored({ "/a.md": "1\n2\n3\n", "/b.md": "b\n" });
  const ann = await message("ann", { wrap: (fs) => withAccess(fs, { rules: [{ path: "/hr", access: "none" }] }) });
  await send("bob", async ({ fs }) => {
    await fs.mv("/a.md", "/out/moved.md");
    await fs.appendFile("/out/moved.md", "bob\n");
    await fs.mv("/b.md", "/hr/b.md");
  });
  for (const path of ["/a.md", "/a.md", "/b.md"]) {
    await ann.fs.appendFile(path, "ann\n");
    await ann.workspace.flush();
  }
  expect(await all()).toEqual({ "/out/moved.md": "1\n2\n3\nbob\nann\nann\n", "/hr/b.md": "b\n", "/b.md": "b\nann\n" });
});

test("both sides hear of a conflict, even if one has settled it before the other's next message", async () => {
  const { message, send } = await stored({ "/a.md": "1" });
  const bob = await message("bob");
  await send("ann", ({ fs }) => fs.writeFile("/a.md", "ann"));
  await bob.fs.writeFile("/a.md", "bob");
  await bob.workspace.flush();
  const copy = /kept as (\S+)\. /.exec(await bob.ok("ls"))[1];
  expect(await bob.fs.readFile(copy)).toBe("ann");
  const heard = (name) => send(name, ({ ok }) => ok("ls"));
  expect(await heard("ann")).toContain(`kept as ${copy}`);
  await bob.fs.rm(copy);
  await bob.close();
  expect(await heard("ann")).toContain("copy has since been removed");
  expect(`${await heard("ann")}${await heard("cat")}`).not.toContain("Another run");
});

test("undo takes back the caller's own change, and nobody else's", async () => {
  const { send, all } = await stored({ "/log": "1\n" });
  await send("ann", ({ fs }) => fs.appendFile("/log", "ann\n").then(() => fs.writeFile("/new", "ann")));
  await send("bob", ({ fs }) => fs.appendFile("/log", "bob\n").then(() => fs.writeFile("/new", "bob")));
  await send("ann", async ({ ok, refused }) => {
    await ok("undo", { path: "/log" });
    expect(await refused("undo", { path: "/log" })).toContain("only another conversation has changed it");
    expect(await refused("undo", { path: "/new" })).toContain("that would be lost");
  });
  expect(await all()).toEqual({ "/log": "1\nbob\n", "/new": "bob" });
});

test.for([["ann", "bob"], []])("a restore leaves what others saved since, and says so: %j", async ([one, other]) => {
  const { message, send, all } = await stored({ "/log": "1\n", "/own": "good" });
  const ann = await message(one, { limits: { maxVersionsPerFile: 0 } });
  await ann.ok("checkpoint", { action: "fork", name: "safe" });
  await ann.fs.writeFile("/own", "bad");
  await ann.workspace.flush();
  await send(other, ({ fs, env }) => fs.appendFile("/log", "bob\n").then(() => env.mount({ text: "b" }, "/inbox/b")));
  await ann.workspace.refresh();
  await ann.fs.appendFile("/log", "ann\n");
  await ann.fs.writeFile("/made/by/ann", "");
  expect(await ann.ok("checkpoint", { action: "restore", name: "safe" })).toMatch(/left what another.*\/inbox\/b/);
  await ann.close();
  expect(await all()).toEqual({ "/log": "1\nbob\n", "/own": "good", "/inbox/b": "b" });
});

test("one conversation's checkpoint is not another's to replace, restore, or drop by mistake", async () => {
  const { send, all } = await stored();
  const checkpoint = (action, name = "safe") => ({ action, name });
  await send("ann", ({ ok, fs }) => ok("checkpoint", checkpoint("fork")).then(() => fs.writeFile("/ann", "")));
  await send("bob", async ({ ok, refused }) => {
    expect(await ok("checkpoint", checkpoint("fork"))).toMatch(/^saved/);
    await ok("checkpoint", checkpoint("drop"));
    for (const action of ["drop", "restore"])
      expect(await refused("checkpoint", checkpoint(action))).toContain("another");
  });
  await send("ann", ({ ok }) => ok("checkpoint", checkpoint("restore")));
  expect(await all()).toEqual({});
  await send("bob", async ({ ok }) => ok("checkpoint", checkpoint("drop", /^[^:]+/.exec(await ok("checkpoint"))[0])));
});

test("the rules that the application last ran with bind whoever obeys them, through mounts and restores", async () => {
  const { message, send } = await stored({ "/hr/pay": "900", "/team/a.key": "k", "/team/a": "a", "/docs/a": "a" });
  const obeying = await message("client", { storedRules: "obey" });
  const team = withAccess(inMemoryFs(), { rules: [{ path: "*.key", access: "none" }] });
  const wrap = (fs) => {
    const mounted = mountFs([
      { at: "/", fs },
      { at: "/team", fs: team },
    ]);
    return withAccess(mounted, { rules: [{ path: "/hr", access: "none" }] });
  };
  await (await message("app", { wrap, readOnlyPaths: ["/docs"] })).close();
  const operator = await message("operator", { storedRules: "ignore" });
  await operator.workspace.restore(1);
  expect(await operator.fs.readFile("/hr/pay")).toBe("900");

  await obeying.workspace.refresh();
  for (const path of ["/hr/pay", "/team/a.key"])
    expect(await obeying.refused("read_file", { path })).toContain("not readable");
  expect(await obeying.refused("rm", { path: "/docs/a" })).toContain("read-only");
  await obeying.ok("rm", { path: "/team/a" });
  await send("app", async () => {});
  await obeying.workspace.refresh();
  await obeying.ok("read_file", { path: "/hr/pay" });
});
