import { readFileSync } from "node:fs";
import { createWorkingEnvironment, normalizePath } from "foundry-workbench";
import { fromSnapshot, inMemoryFs, snapshot, withMeta } from "foundry-workbench/vfs";
import { beforeAll, expect, test } from "vitest";
import { fuzzRandom, rounds } from "../support/fuzz.js";

const RECORDS = "/.env/workbench/records.json";
const UPSTREAM = JSON.parse(readFileSync(new URL("../fixtures/upstream-snapshot.json", import.meta.url), "utf8"));
const UPSTREAM_RECORDS = ["/.env/branches/draft.json", "/.env/history.jsonl", "/.env/versions/index.json"];
const VALUES = [
  null,
  true,
  -1,
  1e308,
  "",
  "=",
  "QQ",
  "/",
  "/..",
  "/out",
  "/out/a.txt/b",
  "/.env",
  RECORDS,
  "__proto__",
];
const SHAPES = [[], {}, [null], [[]], { length: 2 ** 32 }, { toString: 1 }, "a".repeat(5000)];
/** The words of V8's own errors, which tell a reader nothing. */
const RAW =
  /Cannot (read|convert|destructure)|is not (a function|iterable)|Invalid (array|string|time)|call stack|must be of type/;

const CALLS = [
  ["ls", { path: "/", depth: 2 }],
  ["history", {}],
  ["history", { path: "/out/b.txt" }],
  ["read_file", { path: "/scripts/a.d.ts" }],
  ["read_file", { path: "/.env/orientation.md" }],
  ["history", { path: "/out/note.md" }],
  ["diff", { path: "/out", checkpoint: "draft" }],
  ["checkpoint", {}],
  ["undo", { path: "/out/b.txt" }],
  ["history", { path: "/out/b.txt" }],
  ["undo", { path: "/out" }],
  ["checkpoint", { action: "restore", name: "draft" }],
  ["write_file", { path: "/out/a.txt", content: "new" }],
] as const;

const call = (env, name, input) => env.tools.find((tool) => tool.name === name).do(input);

let whole;

beforeAll(async () => {
  const filesystem = withMeta(inMemoryFs(), { lexical: true });
  const env = await createWorkingEnvironment({ filesystem });
  for (const text of ["one", "two"]) await env.fs.writeFile("/out/a.txt", text);
  await call(env, "checkpoint", { action: "fork", name: "draft" });
  const script = `import fs from "env:fs"; export default () => fs.appendFile("/out/b.txt", "more");`;
  await env.fs.writeFile("/scripts/a.js", script);
  for (let run = 0; run < 2; run++) expect(await env.runScript("/scripts/a.js")).toMatchObject({ ok: true });
  await filesystem.setMeta("/out/a.txt", { summary: "two", tags: ["t"], links: [{ kind: "entity", id: "e" }] });
  whole = await env.snapshot();
  await env.close();
});

function damaging() {
  const { pick, below } = fuzzRandom();
  const placesIn = (value) =>
    Object(value) === value ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]) : [];
  /** Replaces, removes or swaps in one part of a JSON value, in place. */
  const damage = (value) => {
    const places = placesIn(value);
    const [[holder, key], [donor, from]] = [pick(places), pick(places)];
    if (below(5) === 0) delete holder[key];
    else holder[key] = structuredClone(pick([pick(VALUES), pick(VALUES), pick(SHAPES), donor[from]]));
    return value;
  };
  const edited = (source, target, change) => {
    const copy = structuredClone(source);
    const file = copy.files.find(({ path }) => path === target);
    file.data = Buffer.from(change(Buffer.from(file.data, "base64").toString())).toString("base64");
    return copy;
  };
  const damageJson = (text) => JSON.stringify(damage(JSON.parse(text)));
  return {
    outside: () => damage(structuredClone(whole)),
    records: () => edited(whole, RECORDS, damageJson),
    cut: () => edited(whole, RECORDS, (text) => text.slice(0, below(text.length))),
    upstream: () => edited(UPSTREAM, pick(UPSTREAM_RECORDS), damageJson),
    pick,
  };
}

/** The tree, or undefined if the snapshot is refused in our own words. */
function opened(damaged) {
  try {
    return fromSnapshot(damaged);
  } catch (error: any) {
    expect(error.message).toMatch(/^this snapshot can't be opened: /);
    expect(error.message).not.toMatch(RAW);
  }
}

test("no record that we write is taken for a malformed one", async () => {
  const migrated = await createWorkingEnvironment({ filesystem: fromSnapshot(UPSTREAM) });
  await migrated.close();
  for (const saved of [whole, await migrated.snapshot()]) expect(await snapshot(fromSnapshot(saved))).toEqual(saved);
});

test("a damaged snapshot is refused in our words, or opens as a tree that can be saved and opened again", async () => {
  const { pick, outside, records, cut } = damaging();
  const count = rounds(300, 2000);
  let accepted = 0;
  for (let round = 0; round < count; round++) {
    const tree = opened(pick([outside, outside, outside, records, records, cut])());
    if (!tree) continue;
    accepted++;
    expect(await fromSnapshot(await snapshot(tree)).files()).toEqual(await tree.files());
  }
  expect(Math.min(accepted, count - accepted)).toBeGreaterThan(count / 6);
});

test("with damaged bookkeeping, each verb works or fails in our words", async () => {
  const { pick, records, upstream } = damaging();
  const raw = new Set<string>();
  for (let round = 0; round < rounds(40, 300); round++) {
    const tree = opened(pick([records, records, upstream])());
    if (!tree) continue;
    const filesystem = withMeta(tree, { lexical: true });
    const env = await createWorkingEnvironment({ filesystem });
    await filesystem.searchSemantic("two");
    for (const [name, input] of CALLS) {
      const { message = "" } = await call(env, name, input);
      if (RAW.test(message)) raw.add(`${name}: ${message}`);
    }
    for (const path of await tree.files()) expect(normalizePath(path)).toBe(path);
    await env.close();
  }
  expect([...raw]).toEqual([]);
});
