import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { archives, documents, email, images, slides, spreadsheets } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";

/** Gives `work` each file's entry, its path in the tree, and a way to call a module's function. */
async function eachFile(data, work) {
  const { env, script } = await createAdapterTestEnv([
    archives(),
    documents(),
    email(),
    images(),
    slides(),
    spreadsheets(),
  ]);
  const call = (name, ...args) => {
    const [module] = name.split(".");
    return script(`import * as ${module} from "env:${module}"; export default ({ args }) => ${name}(...args);`, {
      args,
    });
  };
  const entries = JSON.parse(readFileSync(`${data}/corpus/expected.json`, "utf8"));
  for (const entry of entries) {
    await env.mount(`${data}/corpus/${entry.file}`, `/inbox/${entry.file}`);
    await work({ ...entry, path: `/inbox/${entry.file}`, call, env });
  }
  await env.close();
  return entries.length;
}

async function readTable({ path, call, expect: { sheets, cells = [], rows, encoding } }) {
  const found = { sheets: await (sheets && call("spreadsheets.sheets", path)), cells: [], encoding };
  for (const { sheet, ref } of cells) {
    const grid = await call("spreadsheets.readRows", path, { sheet });
    found.cells.push({ sheet, ref, value: grid[Number(ref.slice(1)) - 1]?.[ref.charCodeAt(0) - 65] });
  }
  if (encoding) await assert.rejects(call("spreadsheets.read", path), /encoding option/);
  if (rows || cells.length === 0) found.rows = (await call("spreadsheets.read", path, { raw: true, encoding })).rows;
  return found;
}

async function readDocument({ path, call, file }) {
  const { text } = await call(`documents.${file.split("/")[0]}.extractText`, path);
  return { text, pages: (await call("documents.describe", path)).pages };
}

async function readArchive({ path, call }) {
  const entries = (await call("archives.list", path)).map(({ name }) => name);
  assert.deepEqual(
    await call("archives.extract", path, `/tmp${path}`),
    entries.map((name) => `/tmp${path}/${name}`),
  );
  return { entries };
}

/** By folder. Each gives the facts under the corpus's own keys, and the whole `text`. */
const READERS = {
  xlsx: readTable,
  xls: readTable,
  ods: readTable,
  csv: readTable,
  pdf: readDocument,
  docx: readDocument,
  zip: readArchive,
  tar: readArchive,
  image: ({ path, call }) => call("images.describe", path),
  async pptx({ path, call }) {
    const all = await call("slides.extract", path);
    return { slides: all.length, text: all.flatMap(({ title, body, notes }) => [title, ...body, notes]).join(" ") };
  },
  async eml({ path, call }) {
    const mail = await call("email.extract", path, { dir: `/tmp${path}` });
    return { ...mail, attachments: mail.attachments.map(({ name }) => name) };
  },
};

async function assertFacts(entry) {
  const { refusal, textIncludes = [], ...facts } = entry.expect;
  const reading = READERS[entry.file.split("/")[0]](entry);
  if (refusal) return assert.rejects(reading, new RegExp(refusal, "i"));
  const found = await reading;
  for (const [key, value] of Object.entries(facts)) assert.deepEqual(found[key], value);
  for (const text of textIncludes) assert(found.text.replace(/\s+/g, " ").includes(text), `its text lacks "${text}"`);
}

export async function corpus(data, note) {
  let right = 0;
  const all = await eachFile(data, (entry) =>
    assertFacts(entry).then(
      () => right++,
      (error) => note(`${entry.file}: ${error.message}`),
    ),
  );
  return `${right} of ${all}`;
}

export async function findings(data, note) {
  const kinds = [];
  await eachFile(data, async ({ file, path, env }) => {
    const reply = await env.tools.find(({ name }) => name === "describe").do({ path });
    for (const { kind, where, message } of JSON.parse(reply.data ?? "{}").findings ?? []) {
      kinds.push(kind);
      note(`${file}, ${where}: ${message}`);
    }
  });
  return [...new Set(kinds)].map((kind) => `${kinds.filter((each) => each === kind).length} \`${kind}\``).join(", ");
}
