import { execFile, execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Effect } from "effect";
import ExcelJS from "exceljs";
import { directoryStore, listWorkspaces, s3Store } from "foundry-workbench/persistence";
import { expect, test } from "vitest";
import { authorizer } from "../../../templates/foundry-analyst/lib/authorization.js";
import { codeBlocks } from "../../support/examples.js";
import { rounds } from "../../support/fuzz.js";
import { installedTemplate } from "../../support/installed-template.js";
import { useMinio } from "../../support/minio.js";
import { needs } from "../../support/programs.js";
import { project } from "../../support/project.js";
import { fakeProvider } from "../../support/provider.js";
import { tempDir } from "../../support/temp.js";

const FOUNDRY = resolve("test/templates/foundry-analyst/foundry");
const app = installedTemplate("foundry-analyst");
const minio = useMinio();

rmSync(join(app, "node_modules/glove-foundry"));
cpSync(FOUNDRY, join(app, "node_modules/glove-foundry"), { recursive: true });
writeFileSync(join(app, "node_modules/glove-foundry/package.json"), '{ "type": "module", "main": "index.js" }');
// Its `.js` twin is the one that plain Node can load.
rmSync(join(app, "agents/analyst/memory/notes.memory.ts"));
writeFileSync(
  join(app, "turn.js"),
  `import { runFoundryTurn } from "foundry-workbench/testing";
  const turn = (route) => runFoundryTurn(new URL(\`agents/\${route}/agent.js\`, import.meta.url), JSON.parse(process.argv[2]));
  const outcomes = [];
  for (const route of process.argv.slice(3)) outcomes.push(await turn(route).catch(({ message }) => ({ message })));
  console.log(JSON.stringify(outcomes));`,
);

/** One message to each route, in a process of its own, as under Foundry. */
async function send(variables, options, routes = ["analyst"]) {
  const env = { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...variables };
  const args = ["turn.js", JSON.stringify(options), ...routes];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: app, env })).stdout);
}

async function budget(...amounts) {
  const book = new ExcelJS.Workbook();
  book.addWorksheet("Budget").addRows([["Item", "Amount"], ...amounts.map((amount, at) => [`Item ${at}`, amount])]);
  return Buffer.from(await book.xlsx.writeBuffer());
}

const gatewayVariables = ({ url }) => ({ MODEL_PROVIDER: "openai", MODEL_BASE_URL: url, MODEL_API_KEY: "gateway-key" });
const bucketVariables = (s3) =>
  s3 && {
    WORKBENCH_BUCKET: s3.bucket,
    AWS_ENDPOINT_URL: s3.client.endpoint,
    AWS_REGION: s3.client.region,
    AWS_ACCESS_KEY_ID: s3.client.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: s3.client.credentials.secretAccessKey,
  };
const memory = (method, ...args) => ({ tool: "memory", input: { method, args } });
const BRIEF = `import { pdf } from "env:documents";
import { read } from "env:spreadsheets";
export default async ({ path }) => {
  const total = (await read(path)).rows.reduce((sum, row) => sum + row.Amount, 0);
  await pdf.create("/out/brief.pdf", { content: [{ text: "Spending was " + total }] });
  return total;
};`;
const brief = (path) => [
  { tool: "run_script", input: { path: "/scripts/brief.js", args: { path } } },
  { tool: "present", input: { path: "/out/brief.pdf", caption: "The brief" } },
];

const PLACES = ["a bucket", "a directory"];

test.for(PLACES.slice(0, rounds(1, 2)))("the agent delivers, remembers and reruns, with %s", async (place, context) => {
  needs(context, "pdftotext");
  const DATA_DIR = tempDir();
  const s3 = place === "a bucket" ? await minio(context) : undefined;
  const store = s3 ? s3Store(s3) : directoryStore(join(DATA_DIR, "workbench"));
  const gateway = await fakeProvider([
    { tool: "write_file", input: { path: "/scripts/brief.js", content: BRIEF } },
    ...brief("/inbox/may.xlsx"),
    { tool: "view_image", input: { path: "/out/brief.pdf", prompt: "Is it tidy?" } },
    { say: ["It is tidy."] },
    memory("write", "/memory/acme.md", { type: "markdown", text: "Acme reports its currency in euros." }),
    { tool: "write_file", input: { path: "/corpus/house-style.md", content: "Anything goes" } },
    { say: ["Here it is."] },
    memory("grep", { query: "euros", path: "/" }),
    { tool: "execute_js", input: { code: 'fs.search({ query: "currency" })' } },
    ...brief("/inbox/june.xlsx"),
  ]);
  const variables = {
    DATA_DIR,
    ...gatewayVariables(gateway),
    MODEL: "talks",
    VISION_MODEL: "sees",
    ...bucketVariables(s3),
  };
  async function delivered({ events }) {
    const input = await store.get(events.find(({ type }) => type === "analyst.delivered").data.key);
    return execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" });
  }

  const data = (await budget(1200, 34)).toString("base64");
  const attachment = { type: "document", name: "may.xlsx", source: { type: "base64", media_type: "*/*", data } };
  const picture = { type: "image", source: { type: "base64", media_type: "image/*", data: btoa("GIF89a.......") } };
  const [first] = await send(variables, { message: [{ type: "text", text: "A brief, please" }, attachment, picture] });
  expect(first).toMatchObject({ text: "Here it is." });
  expect(await delivered(first)).toContain("Spending was 1234");
  expect(JSON.stringify(gateway.requests[0].body.messages)).toMatch(/Attached: \/inbox\/may.xlsx.*data:image\/gif/);
  expect(gateway.requests[4].body.model).toBe("sees");
  expect(JSON.stringify(gateway.requests[4].body.messages)).toContain("data:image/png;base64,iVBOR");

  await store.put("uploads/default/2024/june.xlsx", await budget(500, 67));
  await store.put("uploads/other/theirs.txt", Buffer.from("theirs"));
  const payload = { files: ["2024/june.xlsx", "../other/theirs.txt"] };
  const [second] = await send(variables, { message: "And June?", payload });
  expect(await delivered(second)).toContain("Spending was 567");
  const { key: authorization, body } = gateway.requests.at(-1);
  expect([authorization, body.model]).toEqual(["Bearer gateway-key", "talks"]);
  const replies = body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(replies[3]).toContain("It is tidy.");
  expect(replies[5]).toContain("keep your own notes in /memory");
  expect(replies[6]).toMatch(/\/memory\/acme.md.*in euros/);
  expect(replies[7]).toContain("/memory/acme.md");
  expect(replies[7]).toContain("/corpus/house-style.md");
  expect(JSON.stringify(body.messages)).toContain("theirs.txt did not arrive");
  expect(JSON.stringify(body.messages)).not.toContain("data:image");
  expect(JSON.stringify(body.messages.at(-1))).toMatch(/Your workspace now.*\/inbox\/may.xlsx.*\/scripts\/brief.js/);
  expect(JSON.stringify(gateway.requests)).not.toContain(data);
  expect(await listWorkspaces(store)).toEqual(["agent:default:analyst:default"]);
  expect(existsSync(join(DATA_DIR, "workbench"))).toBe(!s3);
});

test.for(PLACES.slice(rounds(1, 0)))("a file over 32 MB is taken and presented, with %s", async (place, context) => {
  const DATA_DIR = tempDir();
  const s3 = place === "a bucket" ? await minio(context) : undefined;
  const store = s3 ? s3Store(s3) : directoryStore(join(DATA_DIR, "workbench"));
  const log = Buffer.alloc(40 * 1024 * 1024, "a line of the log\n");
  await store.put("uploads/default/big.log", log);
  const gateway = await fakeProvider([
    { tool: "cp", input: { from: "/inbox/big.log", to: "/out/big.log" } },
    { tool: "present", input: { path: "/out/big.log", caption: "The log" } },
  ]);
  const variables = { DATA_DIR, ...gatewayVariables(gateway), ...bucketVariables(s3) };
  const [{ events }] = await send(variables, { message: "Send it back", payload: { files: ["big.log"] } });
  const delivered = events.find(({ type }) => type === "analyst.delivered");
  expect(delivered, JSON.stringify(gateway.requests.at(-1).body.messages.slice(1))).toBeDefined();
  expect(log.equals(await store.get(delivered.data.key))).toBe(true);
});

test("the agent is refused with components as a list, its profile outside a memory file, or an empty schema", async () => {
  const [agent, profile] = ["agent.js", "memory/notes.memory.js"].map((name) =>
    readFileSync(join(app, "agents/analyst", name), "utf8"),
  );
  const faulty = {
    list: { "agent.js": agent.replace("composeAgent(notes)", "[notes]"), "memory/notes.memory.js": profile },
    unnamed: { "agent.js": agent.replace("notes.memory.js", "notes.js"), "memory/notes.js": profile },
    schema: { "agent.js": agent, "memory/notes.memory.js": profile.replace("{ root", "{ schema: {}, root") },
  };
  for (const [route, files] of Object.entries(faulty)) {
    mkdirSync(join(app, "agents", route, "memory"), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(app, "agents", route, name), text);
  }
  const variables = { DATA_DIR: tempDir(), ...gatewayVariables(await fakeProvider([])) };
  expect(await send(variables, { message: "Go" }, Object.keys(faulty))).toEqual(
    [/composeAgent.*got a list/, /has no id.*memory\.ts/, /no listResourceRoots/].map((reason) => ({
      message: expect.stringMatching(reason),
    })),
  );
});

test("the template and the README's agent have Foundry's types, and the usual mistakes don't", () => {
  const template = "templates/foundry-analyst";
  const sources = readdirSync(template, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const paths = { "glove-foundry": ["./foundry.d.ts"], "glove-foundry/config": ["./foundry.d.ts"] };
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    skipLibCheck: true,
    types: ["node"],
    paths,
  };
  const dir = project({
    ...Object.fromEntries(sources.map((name) => [name, readFileSync(join(template, name))])),
    "foundry.d.ts": readFileSync(join(FOUNDRY, "index.d.ts")),
    "readme.ts": codeBlocks(readFileSync("README.md", "utf8"), "ts").find(({ code }) => /defineAgent/.test(code)).code,
    "mistakes.ts": `import { Effect } from "effect";
      import { defineAgent, defineMemory } from "glove-foundry";
      import notes from "./agents/analyst/memory/notes.memory.js";
      import { workbench } from "./lib/workbench.js";
      // @ts-expect-error: a list
      defineAgent({ description: "", components: [notes] });
      // @ts-expect-error: no brand
      defineAgent({ description: "", workingEnvironment: {} });
      // @ts-expect-error: not a MemorySchema
      defineMemory({ description: "", resources: { adapter: (run) => Effect.succeed(workbench.resources(run, { schema: {} })) } });
      // @ts-expect-error: the workbench has not become any
      workbench.nothing;`,
    "plain-glove.ts": `import { createWorkingEnvironment, mountWorkingEnvironment } from "foundry-workbench";
      declare const glove: import("glove-core").IGloveRunnable;
      mountWorkingEnvironment(glove, { env: await createWorkingEnvironment() }).processRequest("Hello");`,
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  const { stdout, status } = spawnSync(resolve("node_modules/.bin/tsc"), ["-p", dir], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});

test("only the token, the inspector's login or the health check is admitted", () => {
  const both = { FOUNDRY_TOKEN: "s3cret", FOUNDRY_DASHBOARD_USERNAME: "ada", FOUNDRY_DASHBOARD_PASSWORD: "p:w" };
  const admits = (variables, path, authorization?) =>
    Effect.runSync(authorizer(variables).authorize({ path, authorization }));
  const login = (pair) => `Basic ${btoa(pair)}`;
  expect(["Bearer s3cret", login("ada:p:w")].map((header) => admits(both, "/api", header))).toEqual([true, true]);
  expect([admits(both, "/health"), admits(both, "/health/x")]).toEqual([true, false]);
  for (const header of [undefined, "Bearer s3cre", "Bearer p:w", login("admin:p:w"), login("ada:")])
    expect(admits(both, "/api", header)).toBe(false);
  expect(admits({ FOUNDRY_TOKEN: "s3cret", FOUNDRY_DASHBOARD_PASSWORD: "" }, "/api", login("admin:"))).toBe(false);
  expect([authorizer(both).challenge, authorizer({})]).toEqual([expect.stringMatching(/^Basic /), undefined]);
});
