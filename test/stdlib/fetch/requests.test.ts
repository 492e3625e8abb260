import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { fetchFiles } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { certificate, site } from "../../net/site.js";
import { codeBlocks } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { needs } from "../../support/programs.js";
import { fetching } from "./setup.js";

const PATIENT = { timeout: 60_000 };

test("a download is saved byte for byte, and only the listed headers are shown", async () => {
  const data = randomBytes(300_000);
  const { call, fs, requests } = await fetching((_request, response) =>
    response.setHeader("content-type", "image/png").setHeader("set-cookie", "a=b").end(data),
  );
  expect(await call("download", "http://a.test/é.png?q=1#top", "/inbox/a.png")).toEqual({
    ...{ path: "/inbox/a.png", status: 200, ok: true, bytes: 300_000, contentType: "image/png" },
    headers: { "content-type": "image/png", "content-length": "300000" },
  });
  expect(data.equals(await fs.readBytes("/inbox/a.png"))).toBe(true);
  await expect(call("download", "http://a.test/", "/inbox/a.png")).rejects.toThrow("{ overwrite: true }");
  await expect(call("download", "http://a.test/", "/inbox")).rejects.toThrow("is a directory");
  await call("download", "http://a.test/", "/inbox/a.png", { overwrite: true });
  expect(requests.map(({ url, headers }) => [url, headers.host, headers.cookie])).toEqual([
    ["/%C3%A9.png?q=1", "a.test", undefined],
    ["/", "a.test", undefined],
  ]);
});

test("an error status is a result of request, but fails a download and leaves its output alone", async () => {
  const { call, run, fs } = await fetching((_request, response) => response.writeHead(404).end("no such thing"));
  const result = await call("request", "http://a.test/");
  expect(result).toMatchObject({ ok: false, status: 404, contentType: null });
  expect(result.path).toMatch(/^\/tmp\/fetch\/[\da-f-]{36}\.bin$/);
  await fs.writeFile("/tmp/a.csv", "kept");
  const { error } = await run("download", "http://a.test/", "/tmp/a.csv", { overwrite: true });
  expect(await fs.readFile(/HTTP 404\. What it said is in (\S+\.bin)/.exec(error)[1])).toBe("no such thing");
  expect(await fs.readFile("/tmp/a.csv")).toBe("kept");
  await expect(call("request", "http://a.test/", { throwOnHttpError: true })).rejects.toThrow("HTTP 404");
});

test("each kind of body is read back by another parser", async () => {
  const { call, script, fs, requests } = await fetching();
  const data = randomBytes(5000);
  await fs.writeFile("/out/a.bin", data);
  const last = () => new Response(requests.at(-1).body, { headers: requests.at(-1).headers });
  const post = (options) => call("request", "http://a.test/", { method: "post", ...options }).then(last);
  expect(await (await post({ json: { name: "Zoë" } })).json()).toEqual({ name: "Zoë" });
  expect(await (await post({ body: "€" })).text()).toBe("€");
  expect([...(await (await post({ form: { a: ["1&2", 3] } })).formData()).getAll("a")]).toEqual(["1&2", "3"]);
  const multipart = [
    { name: 'odd"\r\nname', value: "é" },
    { name: "file", path: "/out/a.bin", contentType: "image/png" },
  ];
  const form: any = await (await post({ multipart })).formData();
  expect(form.get(multipart[0].name)).toBe("é");
  expect(form.get("file")).toMatchObject({ name: "a.bin", type: "image/png" });
  expect(data.equals(await form.get("file").arrayBuffer().then(Buffer.from))).toBe(true);
  await call("upload", "/out/a.bin", "http://a.test/", { headers: { "Content-Type": "image/png" } });
  expect(requests.at(-1)).toMatchObject({ method: "PUT", body: data, headers: { "content-type": "image/png" } });
  await script(`import { request } from "env:fetch";
    export default () => request("http://a.test/", { method: "DELETE", body: new Uint8Array([0, 255]) });`);
  expect([...requests.at(-1).body]).toEqual([0, 255]);
});

test("a wrong call says how to mend it, and sends nothing", async () => {
  const { call, dialled } = await fetching(undefined, { maxUploadBytes: 5 });
  for (const [options, message] of [
    [{ header: {} }, 'Did you mean "headers"?'],
    [{ json: {} }, 'Add method: "POST"'],
    [{ method: "POST", body: { a: 1 } }, "a string or a Uint8Array"],
    [{ method: "POST", body: "", json: 1 }, "got body and json"],
    [{ method: "POST", body: "123456" }, "maxUploadBytes"],
    [{ method: "POST", multipart: [{ name: "a" }] }, "a value or a path"],
    [{ method: "trace" }, "TRACE is never allowed"],
    [{ method: "CONNECT" }, "CONNECT is never allowed"],
    [{ headers: { Host: "b.test" } }, "Host header can't be set"],
    [{ headers: { "X-HTTP-Method-Override": "DELETE" } }, "can't be set"],
    [{ headers: { A: "1\r\nB: 2" } }, "one line"],
    [{ headers: { A: { kind: "env:secret", name: "key" } } }, "credential"],
  ] as any) {
    await expect(call("request", "http://a.test/", options)).rejects.toThrow(message);
  }
  await expect(call("request", "a.test/x")).rejects.toThrow('got "a.test/x"');
  expect(dialled).toEqual([]);
  expect(() => fetchFiles({ allowDomains: [] } as any)).toThrow('no option "allowDomains"');
  expect(() => fetchFiles({ maxConcurrentRequests: 0 })).toThrow("of at least 1");
});

test("the cap holds for declared, endless and compressed bodies, and a cut one is never saved", async () => {
  const replies = {
    "/declared": (response) => response.writeHead(200, { "content-length": 1e9 }).write("a"),
    "/endless": (response) => response.write(Buffer.alloc(100_001)),
    "/bomb": (response) => response.setHeader("content-encoding", "gzip").end(gzipSync(Buffer.alloc(5e6))),
    "/cut": (response) => response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy()),
    "/short": (response) => response.setHeader("content-encoding", "gzip").end(gzipSync("hello").subarray(0, 15)),
    "/fits": (response) => response.setHeader("content-encoding", "br").end(brotliCompressSync(Buffer.alloc(1e5))),
  };
  const { call, fs, sockets } = await fetching(({ url }, response) => replies[url](response), {
    maxResponseBytes: 100_000,
  });
  const get = (path) => call("download", `http://a.test${path}`, "/tmp/a");
  for (const path of ["/declared", "/endless", "/bomb"]) await expect(get(path)).rejects.toThrow("maxResponseBytes");
  await expect(get("/cut")).rejects.toThrow("the connection was cut");
  await expect(get("/short")).rejects.toThrow("is damaged");
  expect(await fs.glob("/tmp/**")).toEqual([]);
  expect(await call("request", "http://a.test/fits", { method: "HEAD" })).toMatchObject({ bytes: 0 });
  expect(await get("/fits")).toMatchObject({ bytes: 100_000, headers: {} });
  await expect.poll(() => sockets.size, PATIENT).toBe(0);
});

test.for(["cancel", "timeout", "host signal"])("a %s in mid-download leaves no connection or file", async (how) => {
  const [run, host] = [new AbortController(), new AbortController()];
  const { env, fs, sockets } = await fetching(
    (_request, response) => response.write("part", () => ({ cancel: run, "host signal": host })[how]?.abort()),
    { signal: host.signal },
  );
  const options = how === "timeout" ? "{ timeoutMs: 300 }" : "{}";
  await fs.writeFile(
    "/scripts/get.js",
    `import { download } from "env:fetch"; export default () => download("http://a.test/", "/tmp/a", ${options});`,
  );
  const { error } = await env.runScript("/scripts/get.js", {}, { signal: run.signal });
  expect(error).toMatch({ cancel: /cancel/, timeout: /300 ms \(timeoutMs\)/, "host signal": /abort/ }[how]);
  await expect.poll(() => sockets.size, PATIENT).toBe(0);
  expect(await fs.glob("/tmp/**")).toEqual([]);
});

test("calls past maxConcurrentRequests wait their turn", async () => {
  const held = [];
  const dialledWhenFull = [];
  const { script, dialled } = await fetching(
    (_request, response) => {
      if (held.push(response) < 2) return;
      dialledWhenFull.push(dialled.length);
      for (const each of held.splice(0)) each.end();
    },
    { maxConcurrentRequests: 2 },
  );
  await script(`import { request } from "env:fetch";
    export default () => Promise.all(Array.from({ length: 6 }, () => request("http://a.test/")));`);
  expect(dialledWhenFull).toEqual([2, 4, 6]);
});

test("the system's own connector reaches a granted loopback origin", async () => {
  const { port, origin } = await site();
  const named = `http://a.test:${port}`;
  const { call } = await withModule(
    fetchFiles({ allowedDomains: ["*"], privateNetworkOrigins: [origin, named], resolver: () => ["127.0.0.1"] }),
  );
  for (const url of [origin, named]) expect(await call("request", url)).toMatchObject({ ok: true, bytes: 5 });
});

test("HTTPS checks the certificate against the name, not the address dialled", async (context) => {
  needs(context, "openssl");
  const { path, ...tls } = certificate();
  const { port } = await site(({ socket }, response) => response.end(socket.servername), {}, tls);
  // Node reads the extra authority only as it starts.
  const program = `import { connect } from "node:net";
    import { fetchFiles } from "foundry-workbench/stdlib";
    import { createTestFsHandle } from "foundry-workbench/testing";
    const fs = await createTestFsHandle();
    const connector = () => connect(${port}, "127.0.0.1");
    const { request } = fetchFiles({ allowedDomains: ["*"], resolver: () => ["93.184.216.34"], connector }).create(fs, {});
    console.log(await fs.readFile((await request("https://a.test/")).path));
    await request("https://b.test/").catch((error) => console.log(error.message));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: path },
  });
  expect(stdout).toMatch(/^a\.test\nGET https:\/\/b\.test failed: its TLS certificate can't be trusted/);
});

test("the types match the bindings, and the README and recipe run", async () => {
  const { adapter, audit, script } = await fetching((_request, response) => response.end('{"hits":2}'));
  expect((await audit()).problems).toEqual([]);
  const [readme, recipe] = [adapter.docs, adapter.skills[0].body].map((text) => codeBlocks(text, "js")[0].code);
  expect(await script(readme, { url: "http://a.test/" })).toMatchObject({ path: "/tmp/sales.csv", bytes: 10 });
  expect(await script(recipe, { url: "http://a.test/" })).toEqual({ hits: 2 });
});
