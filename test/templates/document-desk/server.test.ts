import { on, once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { fakeProvider } from "../../support/provider.js";
import { tempDir } from "../../support/temp.js";
import { installedDesk, startDesk } from "./drive.js";

const app = installedDesk();

async function open(url: string, body?: string | Buffer, headers = {}) {
  const [response] = await once(
    request(url, { method: body === undefined ? "GET" : "POST", headers }).end(body),
    "response",
  );
  return response;
}

async function call(...args: Parameters<typeof open>) {
  const response = await open(...args);
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

/** Sends a message, and waits for the turn to end. */
async function reply(url: string, message: string) {
  const socket = new WebSocket(`${url}/events`);
  for await (const [data] of on(socket, "message")) {
    const { type } = JSON.parse(data);
    if (type === "ready") await call(`${url}/message`, message);
    if (type === "done") break;
  }
  socket.close();
}

test("it answers only its own page, and gives files only as downloads", async () => {
  const [, ...npmStart] = JSON.parse(readFileSync(join(app, "package.json"), "utf8")).scripts.start.split(" ");
  const { url, port } = await startDesk(app, { DESK_DATA: tempDir() }, npmStart);
  for (const headers of [
    { host: `elsewhere.test:${port}` },
    { host: `elsewhere.test:${port}`, origin: `http://elsewhere.test:${port}` },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ]) {
    expect((await call(`${url}/upload?name=refused.txt`, "x", headers)).status).toBe(403);
    expect((await call(`${url}/listing`, undefined, headers)).status).toBe(403);
    expect((await once(new WebSocket(`${url}/events`, { headers }), "error"))[0].message).toContain("401");
  }
  const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect(await call(`${url}/listing`, undefined, own)).toMatchObject({
    status: 200,
    text: expect.not.stringContaining("refused"),
  });

  const upload = async (name, content = "<b>x</b>") => {
    const body = new FormData();
    body.append("file", new File([content], name));
    return (await (await fetch(`${url}/upload`, { method: "POST", body })).json()).paths[0];
  };
  const same = await Promise.all(["1", "2", "3"].map((body) => upload("a.html", body)));
  expect(same.sort()).toEqual(["/inbox/a-2.html", "/inbox/a-3.html", "/inbox/a.html"]);
  expect(await upload("../scripts/x\r\n\u202e.js")).toBe("/inbox/x.js");
  expect((await call(`${url}/download?path=/inbox/a.html`)).headers).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": expect.stringMatching(/^attachment;/),
    "x-content-type-options": "nosniff",
  });
  for (const missing of [
    "/download?path=/inbox/none",
    "/download?path=/inbox/a.html&version=99",
    "/..%2fpackage.json",
    "/none.js",
  ])
    expect((await call(url + missing)).status).toBe(404);
});

test("the model remembers the conversation after a restart, even if its last line was cut short", async () => {
  let release;
  const provider = await fakeProvider([{ say: ["Noted."] }, { say: [new Promise((resolve) => (release = resolve))] }]);
  const env = { DESK_DATA: tempDir(), OPENAI_API_KEY: "key", WORKBENCH_BASE_URL: provider.url };
  const first = await startDesk(app, env);
  await reply(first.url, "My name is Ada");
  expect(await first.stop("SIGTERM")).toEqual([0, null]);
  appendFileSync(join(env.DESK_DATA, "desk/messages.jsonl"), '\n{"sender":"us');

  const { url, stop } = await startDesk(app, env);
  await call(`${url}/message`, "Who am I?");
  expect([(await call(`${url}/message`, "Well?")).status, (await call(`${url}/restore?version=1`, "")).status]).toEqual(
    [409, 409],
  );
  await expect.poll(() => provider.requests.length, { timeout: 90_000 }).toBe(2);
  release();
  await stop("SIGTERM");
  const sent = provider.requests[1].body.messages.slice(1).map(({ content }) => content);
  expect(sent).toEqual(["My name is Ada", "Noted.", "Who am I?"]);
});
