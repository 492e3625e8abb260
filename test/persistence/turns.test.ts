import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineWorkingEnvironment } from "foundry-workbench";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { cachedRemote, hostDirectory, inMemoryFs, mountFs, withMeta } from "foundry-workbench/vfs";
import { MemoryStore } from "glove-core";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { KINDS, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();
const ID = "agent:default:agent:default";
const write = (path, content) => ({ tool: "write_file", input: { path, content } });

/** One message, with a persistence of its own, as a new process would have. Returns what each call answered. */
async function turn(place, script, { options = {}, exclude = [] as string[], ...rest } = {}) {
  const model = scriptedModel(script);
  const workingEnvironment = defineWorkingEnvironment({ persistence: place.persistence({ exclude }), options });
  await runFoundryTurn({ model, workingEnvironment }, { message: "Go", ...rest });
  return model.results.map(({ data, message }) => message ?? data);
}

const stored = async (place) => textsOf((await place.open(ID)).fs);

test.for(["read", "wrote"])(
  "a conversation that %s a file in an earlier message must read another's change before it replaces it",
  async (earlier, context) => {
    const place = await fresh("directory", context);
    const [path, store] = ["/notes.md", new MemoryStore("a")];
    const read = { tool: "read_file", input: { path } };
    async function asA(script) {
      const model = scriptedModel(script);
      const workingEnvironment = defineWorkingEnvironment({ persistence: place.persistence({}) });
      const history = earlier === "read" ? { store: () => store } : {};
      await runFoundryTurn({ model, workingEnvironment, ...history }, { message: "Go", conversationId: "A" });
      return model.results.map(({ data, message }) => message ?? data);
    }
    await turn(place, [write(path, "base\n")], { conversationId: "first" });
    await asA([earlier === "read" ? read : write(path, "base\nold\n")]);
    expect(await turn(place, [write(path, "base\nfrom B\n")], { conversationId: "B" })).toEqual([
      "wrote /notes.md (12 B)",
    ]);
    const replies = await asA([write(path, "base\nfrom A\n"), read, write(path, "base\nfrom B\nfrom A\n")]);
    expect(replies.slice(-3)).toEqual([
      expect.stringMatching(/^another conversation has changed \/notes.md/),
      expect.stringContaining("from B"),
      expect.stringMatching(/^wrote/),
    ]);
    expect(await stored(place)).toMatchObject({ [path]: "base\nfrom B\nfrom A\n" });
  },
);

describe.each(KINDS)("Foundry turns on the %s store", (kind) => {
  test("carry files, scripts and undo over, and a turn that only reads writes nothing", async (context) => {
    const place = await fresh(kind, context);
    const script = `import { readFile } from "env:fs";\nexport default async () => (await readFile("/out/a.md")).length;`;
    await turn(place, [write("/out/a.md", "first"), write("/out/a.md", "second"), write("/scripts/size.js", script)]);
    const listing = await place.store().list("");
    expect(await turn(place, [{ tool: "read_file", input: { path: "/out/a.md" } }])).toEqual([
      expect.stringContaining("second"),
    ]);
    expect(await place.store().list("")).toEqual(listing);
    const [, ran] = await turn(place, [
      { tool: "undo", input: { path: "/out/a.md" } },
      { tool: "run_script", input: { path: "/scripts/size.js" } },
    ]);
    expect(ran).toMatch(/result: 5$/);
    expect(await stored(place)).toMatchObject({ "/out/a.md": "first" });
  });

  test("that overlap keep both versions, tell the model, and are saved before a file is presented", async (context) => {
    const place = await fresh(kind, context);
    let atDelivery;
    const onPresent = async () => {
      atDelivery = await stored(place);
    };
    const replies = await turn(
      place,
      async function* () {
        await turn(place, [write("/out/plan.md", "theirs")], { conversationId: "other" });
        yield write("/out/plan.md", "ours");
        yield { tool: "present", input: { path: "/out/plan.md", caption: "The plan" } };
        yield { tool: "ls", input: { path: "/out" } };
        return "Done";
      },
      { options: { onPresent } },
    );
    expect(atDelivery).toEqual({ "/out/plan.md": "ours", "/out/plan.conflict.md": "theirs" });
    expect(replies.join()).toContain("Another run changed /out/plan.md too");
  });

  test("save what a stack of layers would lose, and nothing that is safe elsewhere", async (context) => {
    const [place, remote, docs] = [await fresh(kind, context), await fresh(kind, context), tempDir()];
    writeFileSync(join(docs, "base.md"), "base");
    const stack = async (access: "read" | "write" = "write") => {
      const mounts = [
        { at: "/", fs: inMemoryFs() },
        { at: "/memory", fs: inMemoryFs(), access },
        { at: "/docs", fs: hostDirectory(docs) },
        { at: "/team", fs: await cachedRemote(remote.store()) },
      ];
      return withMeta(mountFs(mounts), { lexical: true });
    };
    const first = await stack();
    const writes = [write("/memory/n.md", "quince"), write("/docs/new.md", "new"), write("/team/t.md", "team")];
    await turn(place, writes, { options: { filesystem: first } });
    const saved = { "/memory/n.md": "quince", "/docs/new.md": "new" };
    expect(await stored(place)).toEqual(saved);
    expect(readdirSync(docs)).toEqual(["base.md"]);

    await turn(place, [write("/out/b.md", "b")], { options: { filesystem: await stack("read") } });
    const last: any = await stack();
    await turn(place, [], { options: { filesystem: last } });
    expect(await textsOf(last)).toEqual({ ...saved, "/out/b.md": "b", "/docs/base.md": "base", "/team/t.md": "team" });
    expect(await last.getMeta("/memory/n.md")).toEqual(await first.getMeta("/memory/n.md"));
    expect(await last.searchSemantic("quince")).toMatchObject([{ path: "/memory/n.md" }]);
  });
});

test("a foreign tree is saved with what the host wrote into it, less its excluded paths", async (context) => {
  const place = await fresh("directory", context);
  const foreign = () => {
    const inner: any = inMemoryFs();
    const passed = ["mkdir", "rm", "exists", "stat", "list", "files", "totalSize", "read", "write"];
    return Object.fromEntries(passed.map((name) => [name, (...args) => inner[name](...args)]));
  };
  const filesystem = foreign();
  await turn(
    place,
    async function* () {
      yield write("/live/durable.md", "elsewhere");
      await writeTexts(filesystem, { "/inbox/unannounced.md": "quiet" });
      return "Done";
    },
    { options: { filesystem }, exclude: ["/live"] },
  );
  expect(await stored(place)).toEqual({ "/inbox/unannounced.md": "quiet" });
  const listing = await place.store().list("");
  await turn(place, [], { options: { filesystem: foreign() }, exclude: ["/live"] });
  expect(await place.store().list("")).toEqual(listing);
});
