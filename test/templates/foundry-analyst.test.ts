import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Effect } from "effect";
import { directoryStore, listWorkspaces, s3Store } from "foundry-workbench/persistence";
import { expect, test } from "vitest";
import { bearerToken } from "../../templates/foundry-analyst/lib/authorization.js";
import { installedTemplate } from "../support/installed-template.js";
import { useMinio } from "../support/minio.js";
import { fakeProvider } from "../support/provider.js";
import { tempDir } from "../support/temp.js";

const app = installedTemplate("foundry-analyst");
const minio = useMinio();

// No memory tools are mounted without Foundry, so the profile's adapter is read after the turn.
writeFileSync(
  join(app, "turn.js"),
  `import { Effect } from "effect";
  import { runFoundryTurn } from "foundry-workbench/testing";
  import { analyst, notes } from "./lib/analyst.js";
  let resources;
  const adapter = (context) => Effect.tap(notes.resources.adapter(context), (made) => void (resources = made));
  const turn = await runFoundryTurn({ ...analyst, memory: [{ resources: { adapter } }] }, JSON.parse(process.argv[2]));
  console.log(JSON.stringify({ ...turn, note: await resources.read("/memory/acme.md") }));`,
);

/** One message in a process of its own, as under Foundry. */
async function send(variables, options) {
  const env = { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...variables };
  const args = ["turn.js", JSON.stringify(options)];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: app, env })).stdout);
}

const CSV = Buffer.from("region,revenue\nNorth,1200\nSouth,34\n").toString("base64");
const BRIEF = `import { pdf } from "env:documents";
import { read } from "env:spreadsheets";
export default async () => {
  const total = (await read("/inbox/q3.csv")).rows.reduce((sum, row) => sum + row.revenue, 0);
  await pdf.create("/out/brief.pdf", { content: [{ text: "Revenue was " + total }] });
  return total;
};`;

test.for(["a directory", "a bucket"])("the agent works, remembers and delivers, with %s", async (place, context) => {
  const DATA_DIR = tempDir();
  const s3 = place === "a bucket" ? await minio(context) : undefined;
  const store = s3 ? s3Store(s3) : directoryStore(join(DATA_DIR, "workbench"));
  const gateway = await fakeProvider([
    { tool: "write_file", input: { path: "/scripts/brief.js", content: BRIEF } },
    { tool: "run_script", input: { path: "/scripts/brief.js" } },
    { tool: "view_image", input: { path: "/out/brief.pdf", prompt: "Is it tidy?" } },
    { say: ["It is tidy."] },
    { tool: "present", input: { path: "/out/brief.pdf", caption: "The brief" } },
    { tool: "write_file", input: { path: "/memory/acme.md", content: "Acme reports its currency in euros." } },
    { tool: "write_file", input: { path: "/corpus/house-style.md", content: "Anything goes" } },
    { say: ["Here it is."] },
    { tool: "execute_js", input: { code: 'fs.search({ query: "currency" })' } },
  ]);
  const variables = {
    ...{ DATA_DIR, MODEL_PROVIDER: "openai", MODEL_BASE_URL: gateway.url, MODEL_API_KEY: "gateway-key" },
    ...{ MODEL: "talks", VISION_MODEL: "sees" },
    ...(s3 && {
      WORKBENCH_BUCKET: s3.bucket,
      AWS_ENDPOINT_URL: s3.client.endpoint,
      AWS_REGION: s3.client.region,
      AWS_ACCESS_KEY_ID: s3.client.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: s3.client.credentials.secretAccessKey,
    }),
  };

  const attachment = {
    type: "document",
    name: "q3.csv",
    source: { type: "base64", media_type: "text/csv", data: CSV },
  };
  const first = await send(variables, { message: [{ type: "text", text: "A brief, please" }, attachment] });
  expect(first.text).toBe("Here it is.");
  const { key } = first.events.find(({ type }) => type === "analyst.delivered").data;
  expect(Buffer.from(await store.get(key)).toString("latin1")).toMatch(/^%PDF/);
  expect(gateway.requests[3].body.model).toBe("sees");
  expect(JSON.stringify(gateway.requests[3].body.messages)).toContain("data:image/png;base64,iVBOR");

  const second = await send(variables, { message: "What do you know of currencies?" });
  const { key: authorization, body } = gateway.requests.at(-1);
  expect([authorization, body.model]).toEqual(["Bearer gateway-key", "talks"]);
  const replies = body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(replies[1]).toContain("result: 1234");
  expect(replies[2]).toContain("It is tidy.");
  expect(replies[5]).toContain("keep your own notes in /memory");
  expect(replies[6]).toContain("/memory/acme.md");
  expect(replies[6]).toContain("/corpus/house-style.md");
  expect(JSON.stringify(body.messages.at(-1))).toMatch(/Your workspace now.*\/inbox\/q3.csv.*\/scripts\/brief.js/);
  expect(JSON.stringify(second.note)).toContain("in euros");
  expect(JSON.stringify(gateway.requests)).not.toContain(CSV);
  expect(await listWorkspaces(store)).toEqual(["agent:default:agent:default"]);
  expect(existsSync(join(DATA_DIR, "workbench"))).toBe(!s3);
});

test("only the token, or the health check, is admitted", () => {
  const admits = (path, authorization?) => Effect.runSync(bearerToken("s3cret").authorize({ path, authorization }));
  expect([admits("/api", "Bearer s3cret"), admits("/health")]).toEqual([true, true]);
  expect([admits("/api"), admits("/api", "Bearer s3cre"), admits("/health/x")]).toEqual([false, false, false]);
});
