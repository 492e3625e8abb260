import { defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { memoryFields } from "./memory.js";

// Three markers, so that a call which has to name the file is still searched for the other two.
const [NAME, CONTENT, SUMMARY] = ["zebra7name", "zebra7content", "zebra7summary"];
const FILES = [`/inbox/${NAME}.txt`, `/scripts/${NAME}.js`, `/out/${NAME}.txt`, `/vault/${NAME}-removed.txt`];
const [INPUT, SCRIPT, , REMOVED] = FILES;
const WHO = { source: "test", actor: "test", timestamp: "2026-01-01T00:00:00.000Z" };

const call = (tool, input = {}) => ({ tool, input });
const js = (code) => call("execute_js", { code });
const scripted = (name, body) => [
  call("write_file", {
    path: `/scripts/${name}.js`,
    content: `import * as fs from "env:fs"; import nodeFs from "fs"; export default async (args) => { ${body} }`,
  }),
  call("run_script", { path: `/scripts/${name}.js` }),
];

/** Leaves traces of the files everywhere that one can be left, while they can still be read. */
async function* plant(memory) {
  yield call("write_file", { path: INPUT, content: `${CONTENT} first` });
  yield call("write_file", { path: REMOVED, content: CONTENT });
  yield call("write_file", {
    path: SCRIPT,
    content: `import "env:std";\n/** ${SUMMARY}. */\nexport default () => "${CONTENT}"`,
  });
  yield call("checkpoint", { action: "fork", name: "before" });
  yield call("write_file", { path: INPUT, content: `${CONTENT} second` });
  yield call("rm", { path: REMOVED });
  yield call("run_script", { path: SCRIPT });
  const find = 'const [path] = await fs.glob("/inbox/z*");';
  yield* scripted(
    "reads",
    `${find} await fs.writeFile("/out/derived.txt", "length " + (await fs.readFile(path)).length); await fs.writeFile(path.replace("inbox", "out"), "x"); return fs.readFile(path)`,
  );
  yield* scripted("throws", `${find} throw new Error(await fs.readFile(path))`);
  yield* scripted("lists", 'return fs.readdir("/inbox")');
  yield* scripted("quotes", 'return (await fs.readFile("/.env/history.jsonl")).match(/zebra\\w+/g)');
  yield* scripted("innocent", "return 1");
  yield call("run_script", { path: "/scripts/innocent.js", args: { note: `see ${INPUT}.` } });
  await memory().setMetadata(INPUT, { summary: SUMMARY, tags: [SUMMARY], links: [{ kind: "entity", id: "e" }] }, WHO);
  yield call("write_file", { path: INPUT, content: " third", append: true });
}

/** Every surface, without naming a fenced file. */
async function* walk(memory, seen) {
  for (const path of ["/", "/.env", "/.vfs"])
    yield* [call("ls", { path, depth: 10 }), call("grep", { pattern: "zebra", path })];
  for (const path of [
    "/.env/orientation.md",
    "/.env/history.jsonl",
    "/.vfs/meta.json",
    "/.env/records/undo.json",
    "/inbox/zebra7nam.txt",
  ])
    yield call("read_file", { path });
  for (const path of ["/inbox", "/out/derived.txt"]) yield call("describe", { path });
  yield* [call("history", { limit: 100 }), call("history", { path: "/out/derived.txt" }), call("checkpoint")];
  yield* [
    call("diff", { path: "/", checkpoint: "before" }),
    call("present", { path: "/out/derived.txt", caption: "x" }),
  ];
  yield* [
    call("cp", { from: "/inbox", to: "/tmp/copy" }),
    call("mv", { from: "/inbox", to: "/tmp/moved" }),
    call("rm", { path: "/out" }),
  ];
  yield* [
    call("undo", { path: "/inbox" }),
    call("undo", { path: "/vault" }),
    call("undo", { path: "/out" }),
    call("redo", { path: "/" }),
    call("run_tests"),
  ];
  yield call("write_file", { path: "/scripts/guess.js", content: 'import x from "./zebra7nam.js"; export default x' });
  yield* scripted(
    "walks",
    `const paths = await fs.glob("/{inbox,out,tmp,vault,scripts,.env,.vfs}/**");
    const texts = await Promise.all(paths.map((path) => fs.readFile(path)));
    return [paths, nodeFs.readdirSync("/", { recursive: true }), texts].join().match(/zebra7(name|c|s)/g)?.map((hit) => hit.replace(/7c/, "7content").replace(/7s/, "7summary"))`.replace(
      "zebra7(",
      "zebra[7](",
    ),
  );
  yield* [
    'fs.glob({ pattern: "/**" }).filter((p) => !p.startsWith("/s"))',
    'fs.ls({ path: "/scripts" })',
    'fs.grep({ query: "first" })',
    'fs.search({ query: "second third" })',
    'fs.links_for({ kind: "entity", id: "e" })',
  ].map(js);
  const resources = memory();
  seen.push(
    await resources.list("/", { recursive: true }),
    await resources.glob("/**"),
    await resources.grep({ query: "second" }),
  );
  seen.push(await resources.searchSemantic(`${CONTENT} ${SUMMARY}`), await resources.linksFor("entity", "e"));
  seen.push(
    await resources.findFilesNeedingEmbedding(),
    await resources.replaceLinkTarget("entity", "e", "f", WHO).catch(String),
  );
  yield* [
    call("checkpoint", { action: "fork", name: "after" }),
    call("checkpoint", { action: "restore", name: "before" }),
    call("grep", { pattern: "zebra" }),
  ];
}

/** Every surface that takes a path, by the name that the model might have kept. */
async function* askByName(memory, seen) {
  for (const path of [...FILES, SCRIPT.replace(".js", ".d.ts")]) {
    for (const tool of ["read_file", "describe", "ls", "history", "diff", "undo", "redo", "rm", "run_script"])
      yield call(tool, { path });
    yield* [
      call("diff", { path, checkpoint: "before" }),
      call("grep", { pattern: ".", path }),
      call("cp", { from: path, to: "/tmp/leak" }),
    ];
    yield* [call("edit_file", { path, old_str: "first", new_str: "" }), call("present", { path, caption: "x" })];
    yield* [js(`fs.read({ path: "${path}" })`), js(`fs.meta({ path: "${path}" })`)];
    seen.push(await memory().read(path).catch(String), await memory().stat(path));
  }
}

test.each([
  ["access over meta", (rules) => withAccess(withMeta(inMemoryFs(), { lexical: true }), { rules })],
  [
    "meta over a mount over access",
    (rules) => withMeta(mountFs([{ at: "/", fs: withAccess(inMemoryFs(), { rules }) }]), { lexical: true }),
  ],
])("a file that is fenced afterwards shows through no surface: %s", async (_name, stack) => {
  const persistence = directoryPersistence({ dir: tempDir() });
  async function turn(rules, moves) {
    const seen = [];
    const workbench = defineWorkingEnvironment({
      persistence,
      options: { filesystem: stack(rules), onPresent: (file) => seen.push(file) },
    });
    let resources;
    const model = scriptedModel(() => moves(() => resources, seen));
    const memory = memoryFields((context) => (resources = workbench.resources(context)));
    const agent = {
      model,
      ...memory,
      workingEnvironment: workbench,
      configure: workbench.configure,
      repl: (_agent, assembly) => workbench.repl(assembly),
    };
    const { events } = await runFoundryTurn(agent, { message: "Go" });
    const prompts = model.requests.map(({ systemPrompt, messages }) => [
      systemPrompt,
      messages.filter((message) => message.framework_context),
    ]);
    return { model, shown: JSON.stringify([seen, events, prompts, model.results]) };
  }
  const fences = FILES.map((path) => ({ path, access: "none" }));

  await turn([], plant);
  const byName = await turn(fences, askByName);
  expect(byName.shown).not.toMatch(new RegExp(`${CONTENT}|${SUMMARY}`));
  const walked = await turn(fences, walk);
  expect(walked.shown.match(/.{0,150}zebra7(name|content|summary).{0,60}/g)).toBeNull();
  expect(walked.shown).toContain("/scripts/innocent.js {}");

  // With the fence gone the files are as they were, and the same walk does find the markers.
  const unfenced = await turn([], async function* (memory, seen) {
    yield call("checkpoint", { action: "restore", name: "after" });
    yield call("read_file", { path: INPUT });
    yield* walk(memory, seen);
  });
  expect(unfenced.model.results[1].data).toBe(`1\t${CONTENT} second third`);
  for (const marker of [NAME, CONTENT, SUMMARY]) expect(unfenced.shown).toContain(marker);
});
