import { gzipSync } from "node:zlib";
import { createMemorySecretStore, fetchFiles, secretRef } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { Mask } from "../../../stdlib/fetch/mask.js";
import { fetching, redirecting } from "./setup.js";

const TOKEN = "Zq7/kL+m9XvB2nR8=";

function granted(headers: object = { Authorization: { ref: "token", prefix: "Bearer " } }) {
  return {
    secretStore: createMemorySecretStore({ token: `${TOKEN}\n`, broken: "Zq7\nkL" }),
    credentials: { crm: { origins: ["http://a.test"], allowInsecureHttp: true, headers } },
  };
}

test("a credential goes by alias, to its own origin only, with the store's current value", async () => {
  const options = granted({ Authorization: { ref: "token", prefix: "Bearer " }, Key: { ref: secretRef("token") } });
  const { call, requests, fs } = await fetching(redirecting, options);
  await call("request", "http://a.test/302?to=http://b.test/", { credential: "crm", headers: { KEY: "mine" } });
  await call("request", "http://a.test/");
  await options.secretStore.set("token", "rotated");
  await call("request", "http://a.test/", { credential: "crm" });
  for (const url of ["http://b.test/", "http://a.test:81/"]) {
    await expect(call("request", url, { credential: "crm" })).rejects.toThrow("is only for http://a.test");
  }
  await expect(call("request", "http://a.test/", { credential: "constructor" })).rejects.toThrow("They are: crm.");
  expect(requests.map(({ headers }) => [headers.authorization, headers.key])).toEqual([
    [`Bearer ${TOKEN}`, TOKEN],
    [undefined, undefined],
    [undefined, undefined],
    ["Bearer rotated", "rotated"],
  ]);
  expect(await fs.readFile("/std/fetch/README.md")).toContain('`credential: "crm"` signs in to http://a.test.');
});

test("a credential that could not work is refused without showing its value", async () => {
  const { credentials } = granted();
  expect(() => fetchFiles({ allowedDomains: [], credentials } as any)).toThrow("needs a secretStore");
  const plain = { crm: { origins: ["http://a.test"], headers: { Key: TOKEN } } };
  expect(() => fetchFiles({ allowedDomains: [], credentials: plain })).toThrow("allowInsecureHttp");
  for (const [ref, message] of [
    ["absent", 'the secret "absent" has no value'],
    ["broken", "has characters that a header can't hold"],
  ]) {
    const { run, dialled } = await fetching(undefined, granted({ Key: { ref } }));
    const { error } = await run("request", "http://a.test/", { credential: "crm" });
    expect([error.includes(message), error.includes("Zq7"), dialled]).toEqual([true, false, []]);
  }
});

test("a server that repeats a credential can't put it in a reply, a file, the run log or a snapshot", async () => {
  const replies = {
    "/body": (response) => response.end(JSON.stringify({ seen: `Bearer ${TOKEN}`, total: 7 })),
    "/gzip": (response) => response.setHeader("content-encoding", "gzip").end(gzipSync(TOKEN)),
    "/opaque": (response) => response.setHeader("content-encoding", "zstd").end(TOKEN),
    "/header": (response) => response.setHeader("content-type", `text/plain; t=${TOKEN}`).end(),
    "/failure": (response) => response.writeHead(401, TOKEN).end(`bad token ${encodeURIComponent(TOKEN)}`),
    "/away": (response) => response.writeHead(302, { location: `http://b.test/?${encodeURIComponent(TOKEN)}` }).end(),
    "/garbage": (response) => response.socket.end(`${TOKEN}\r\n\r\n`),
  };
  const { run, env, fs, requests } = await fetching(({ url }, response) => replies[url](response), granted());
  const runs: any = {};
  for (const path of Object.keys(replies)) {
    runs[path] = await run("request", `http://a.test${path}`, { credential: "crm", throwOnHttpError: true });
  }
  // A server may keep what it was sent, and show it to a request that has no credential.
  runs.later = await run("request", "http://a.test/body");
  expect(JSON.parse(await fs.readFile(runs["/body"].result.path))).toEqual({
    seen: `Bearer ${"*".repeat(TOKEN.length)}`,
    total: 7,
  });
  expect(runs["/body"].stderr).toContain("the reply repeats a credential");
  expect(runs["/away"].error).toContain("it would take a credential to another origin");
  expect(runs["/opaque"].error).toContain("can't be checked");
  expect(requests.filter(({ headers }) => headers.host !== "a.test")).toEqual([]);
  const paths = [...(await fs.glob("/tmp/**")), "/.env/history.jsonl", "/std/fetch/README.md"];
  expect(paths).toHaveLength(7);
  const files = await Promise.all(paths.map((path) => fs.readFile(path)));
  expect(JSON.stringify([runs, files, await env.snapshot()])).not.toMatch(/m9XvB2nR8/i);
});

test("a transport's or a store's own error is not passed on", async () => {
  const failing = () => Promise.reject(new Error(`could not handle ${TOKEN}`));
  const secretStore = { ...createMemorySecretStore(), get: failing };
  for (const options of [{ fetch: failing }, { secretStore }]) {
    const { run } = await fetching(undefined, { ...granted(), ...options });
    const { error } = await run("request", "http://a.test/", { credential: "crm" });
    expect([/failed/.test(error), error.includes(TOKEN)]).toEqual([true, false]);
  }
});

test("the mask finds a value in its usual spellings, wherever it lies in a body", async () => {
  const mask = new Mask();
  mask.add([`Bearer ${TOKEN}`, `Basic ${btoa("ada:open-sesame")}`, "id=1; session=f00dfeed99"]);
  const inBase64 = ["", "a", "ab"].map((lead) => btoa(`${lead}${TOKEN}z`));
  for (const text of [TOKEN.replace("/", "\\/"), encodeURIComponent(TOKEN), "open-sesame", "f00dfeed99", ...inBase64]) {
    expect(mask.text(text).replaceAll("*", "").length, text).toBeLessThan(8);
  }
  expect(mask.text("ada has id=1 and is a Bearer")).toBe("ada has id=1 and is a Bearer");
  for (const before of [1, 8, 16]) {
    const body = Buffer.alloc(600_000, " ");
    body.write(TOKEN, 256 * 1024 - before);
    expect([await mask.bytes(body), String(body).trim()]).toEqual([true, "*".repeat(TOKEN.length)]);
  }
});
