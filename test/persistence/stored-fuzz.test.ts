// Damage to each kind of stored object. Checksums and hashes are mostly made to fit, so that it reaches the parsers.
import { hash } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { createWorkingEnvironment } from "foundry-workbench";
import { directoryStore, listWorkspaces, openWorkspace } from "foundry-workbench/persistence";
import { beforeAll, expect, test, vi } from "vitest";
import { seal } from "../../persistence/format/head.js";
import { folderOf } from "../../persistence/format/names.js";
import { seeded } from "../support/random.js";

const ROUNDS = process.env.WORKBENCH_LONG_TESTS ? 100 : 12;
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const FOLDER = folderOf("w");
const OUR_ERRORS = ["StoreError", "PathError", "AccessError"];
// biome-ignore format: a list of values
const ODD = [null, true, 0, 1, -1, 0.5, 2 ** 31, 2 ** 53, 1e300, "", "/", "/..", "../x", "/.env/x", "/many", "__proto__", "files", [], [[]], [null], {}, { length: 2 ** 40 }];

type Objects = Map<string, Buffer>;
const sound: Objects = new Map();

/** A store of the built package, with its objects in a map. */
function storeOf(objects: Objects) {
  const tagOf = (key) => objects.get(key)?.toString() ?? null;
  return Object.assign(directoryStore("unused"), {
    read: async (key, range?) => objects.get(key)?.subarray(range?.offset, range && range.offset + range.size) ?? null,
    readTagged: async (key) => (objects.has(key) ? { bytes: objects.get(key), tag: tagOf(key) } : null),
    put: async (key, bytes) => void objects.set(key, Buffer.from(bytes)),
    swap: async (key, bytes, tag) => (tag === tagOf(key) ? objects.set(key, Buffer.from(bytes)) && tagOf(key) : null),
    list: async (prefix) =>
      [...objects].filter(([key]) => key.startsWith(prefix)).map(([key, { length }]) => ({ key, size: length })),
    folders: async () => [FOLDER.split("/")[1]],
    deleteAll: async (keys) => keys.map((key) => objects.delete(key)),
  });
}

beforeAll(async () => {
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const workspace = await openWorkspace(storeOf(sound), "w");
  for (let n = 0; n < 251; n++) await workspace.fs.write(`/many/${n}`, Buffer.from(`${n % 3}`));
  await workspace.collect();
  const env = await createWorkingEnvironment({ filesystem: workspace.fs });
  const script = 'import fs from "fs"; export default () => fs.writeFileSync("/out/a.md", fs.readFileSync("/many/1"))';
  await env.fs.writeFile("/scripts/a.js", script);
  await env.fs.writeFile("/out/a.md", "first");
  await workspace.flush();
  await env.runScript("/scripts/a.js");
  await env.tools.find(({ name }) => name === "checkpoint").do({ action: "fork", name: "c" });
  await env.close();
  await workspace.close();
});

function mutators(random) {
  const { below, pick } = random;
  /** Replaces, removes or repeats one value, at any depth. */
  function json(value) {
    const keys = Object.keys(typeof value === "object" && value ? value : {});
    if (keys.length === 0 || random() < 0.1) return pick(ODD);
    const [key, move] = [pick(keys), random()];
    const copy = Array.isArray(value) ? [...value] : { ...value };
    if (move < 0.9) copy[key] = move < 0.8 ? json(value[key]) : value[pick(keys)];
    else if (Array.isArray(copy)) copy.splice(Number(key), 1);
    else delete copy[key];
    return copy;
  }
  function bytes(original: Buffer) {
    const at = below(original.length);
    return random() < 0.3 ? original.subarray(0, at) : Buffer.from(original).fill(below(256), at, at + 1);
  }
  const line = (lines, index) => lines.with(index, json(lines[index]));
  return { below, pick, json, bytes, line };
}

const bodyOf = (objects, name) => JSON.parse(objects.get(FOLDER + name).toString()).body;
const bytesAt = (objects, { pack, offset, size }) =>
  objects.get(`${FOLDER}packs/${pack}`).subarray(offset, offset + size);
const linesAt = (objects, blob) =>
  JSON.parse(`[${brotliDecompressSync(bytesAt(objects, blob)).toString().trim().replaceAll("\n", ",")}]`);
const compressed = (text) => brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });
const encoded = (lines) => compressed(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
const commitLines = (objects) => linesAt(objects, bodyOf(objects, "head").commit);

function blobOf(objects, bytes) {
  const pack = `1-${objects.size}`;
  objects.set(`${FOLDER}packs/${pack}`, bytes);
  return { hash: hash("sha256", bytes), pack, offset: 0, size: bytes.length };
}

function setCommit(objects, bytes) {
  objects.set(`${FOLDER}head`, seal({ ...bodyOf(objects, "head"), commit: blobOf(objects, bytes) }));
}

const sealed =
  (name) =>
  (objects, { json, bytes, below }) => {
    const key = FOLDER + name;
    objects.set(key, below(4) === 0 ? bytes(objects.get(key)) : seal(json(bodyOf(objects, name))));
  };

const DAMAGE = {
  "the head": sealed("head"),
  "the ledger": sealed("ledger"),
  "a pack"(objects, { pick, bytes, below }) {
    const key = pick([...objects.keys()].filter((name) => name.includes("/packs/")));
    if (below(5) === 0) objects.delete(key);
    else objects.set(key, bytes(objects.get(key)));
  },
  "a commit's bytes": (objects, { bytes }) => setCommit(objects, bytes(encoded(commitLines(objects)))),
  "a commit's header": (objects, { line }) => setCommit(objects, encoded(line(commitLines(objects), 0))),
  "the list of files"(objects, { line, below }) {
    const [header, ...rows] = commitLines(objects);
    const [link, ...others] = header.links.files;
    const [, pack, offset, size] = link.slice(-4);
    const page = blobOf(objects, encoded(line(linesAt(objects, { pack, offset, size }), below(8))));
    const files = [[...link.slice(0, -4), ...Object.values(page)], ...others];
    setCommit(objects, encoded([{ ...header, links: { ...header.links, files } }, ...rows]));
  },
  "a row or a record"(objects, { line, below }) {
    const lines = commitLines(objects);
    setCommit(objects, encoded(line(lines, 1 + below(lines.length - 1))));
  },
};

/** Does all that reads a stored object, and gives each step's error, if it has one. */
async function failuresIn(objects: Objects) {
  const failures: Error[] = [];
  const attempt = (step) => (async () => step())().catch((error) => void failures.push(error));
  const store = storeOf(objects);
  await attempt(() => listWorkspaces(store));
  const workspace = await attempt(() => openWorkspace(store, "w", { allowDamaged: true }));
  if (!workspace) return failures;
  await attempt(() => workspace.versions());
  await attempt(() => workspace.verify());
  await attempt(async () => {
    const { files, shelves } = await workspace.fs.capture();
    const records = await Promise.all([...shelves.values()].map(async (shelf) => [...(await shelf.load()).values()]));
    const contents = [...files.values()].slice(0, 8).map(({ content }) => content);
    for (const content of contents.concat(records.flat().flatMap((record) => record.contents?.[0] ?? []))) {
      await content.bytes();
    }
  });
  await attempt(() => workspace.fs.write("/out/a.md", Buffer.from("changed")));
  await attempt(() => workspace.collect());
  await attempt(() => workspace.delete());
  return failures;
}

test("the workspace is sound before it is damaged", async () => {
  expect(await failuresIn(new Map(sound))).toEqual([]);
});

test.for(Object.entries(DAMAGE))("damage to %s gives a result or one of our errors", async ([, damage]) => {
  const moves = mutators(seeded(1 + (SEED % 2 ** 30)));
  for (let round = 0; round < ROUNDS; round++) {
    const objects = new Map(sound);
    damage(objects, moves);
    const foreign = (await failuresIn(objects)).filter(({ name }) => !OUR_ERRORS.includes(name));
    expect(foreign, `round ${round} of FUZZ_SEED=${SEED}`).toEqual([]);
  }
});

test("a malformed record is passed over", async () => {
  const { json, below } = mutators(seeded(1 + (SEED % 2 ** 30)));
  const readers = [
    ["history", {}],
    ["history", { path: "/out/a.md" }],
    ["diff", { path: "/out", checkpoint: "c" }],
    ["describe", { path: "/out/a.md" }],
    ["undo", { path: "/out/a.md" }],
  ];
  for (let round = 0; round < ROUNDS; round++) {
    const objects = new Map(sound);
    const lines = commitLines(objects);
    const records = lines.filter((line) => line[1] instanceof Object);
    const record = records[below(records.length)];
    record[1] = json(record[1]);
    setCommit(objects, encoded(lines));
    const workspace = await openWorkspace(storeOf(objects), "w");
    const env = await createWorkingEnvironment({ filesystem: workspace.fs });
    const call = (verb, input) => env.tools.find(({ name }) => name === verb).do(input);
    const where = `round ${round} of FUZZ_SEED=${SEED}`;
    for (const [verb, input] of readers) {
      expect((await call(verb, input)).message ?? "", where).not.toMatch(
        /Cannot read|is not a function|not iterable|Invalid/,
      );
    }
    expect((await call("read_file", { path: "/scripts/a.d.ts" })).status, where).toBe("success");
    expect((await call("write_file", { path: "/out/b.md", content: "b" })).status, where).toBe("success");
    await env.close();
    await workspace.delete();
  }
});

test("a commit that expands without end is refused", async () => {
  const objects = new Map(sound);
  // 257 MB of zeros.
  const zeros =
    "z///fwAkAOKxQHLv//n//w+ABEAcFoDu/T////8BkACIwwLQvf/n//8/ABIAcVgAuvf//P//B0ACIA4LQPf+n////wBIAMRh" +
    "Aeje//P//x8ACYA4LADd+3/+//8DIAEQhwWge//P//9/ACQA4rAAdO//+f//D4AEQBwWgO79P////wGQAIjDAtC9/+f//z8A" +
    "EgBxWAC69//8//8HQAIgDgtA9/6f////AEgAxGEB6N7/8///HwAJgDgsAN37f/7//wMgARCHBaB7/1///w9AAiAOC0D3/gE=";
  setCommit(objects, Buffer.from(zeros, "base64"));
  await expect(openWorkspace(storeOf(objects), "w")).rejects.toThrow(/is damaged.*larger than 268435456 bytes/);
});
