import { expect, test } from "vitest";
import { PUBLIC } from "../../net/site.js";
import { fetching, redirecting } from "./setup.js";

test("an address that isn't public is never dialled, however it is spelt or resolved", async () => {
  const addresses = { "inner.test": ["10.0.0.5"], "mixed.test": [PUBLIC, "::1"], "other.test": ["10.0.0.5"] };
  const { call, port, dialled } = await fetching(undefined, {
    addresses,
    privateNetworkOrigins: ["http://other.test:81"],
  });
  for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", ...Object.keys(addresses)]) {
    await expect(call("request", `http://${host}:${port}/`)).rejects.toThrow("its address is not public");
  }
  expect(dialled).toEqual([]);
  await call("request", "http://other.test:81/");
  expect(dialled).toEqual([{ addresses: ["10.0.0.5"], port: 81 }]);
});

test("the answer that is checked is the one dialled, and a redirect is resolved and checked afresh", async () => {
  const answers = [[PUBLIC], ["10.0.0.5"]];
  const { call, dialled, resolved } = await fetching(redirecting, { addresses: { "a.test": () => answers.shift() } });
  await expect(call("request", "http://a.test/302?to=/again")).rejects.toThrow("its address is not public");
  expect(resolved).toEqual(["a.test", "a.test"]);
  expect(dialled).toEqual([{ addresses: [PUBLIC], port: 80 }]);
});

test("every rule applies to every hop, before its name is looked up", async () => {
  const asked = [];
  const { call, resolved, fs } = await fetching(redirecting, {
    allowedDomains: ["*.a.test"],
    blockedDomains: ["bad.a.test"],
    authorize: (url, method) => asked.push(`${method} ${url.pathname}`) > 0 && url.pathname !== "/admin",
  });
  for (const [to, message] of [
    ["http://b.test/", "the hosts allowed here are *.a.test"],
    ["http://bad.a.test/", "that host is blocked"],
    ["http://me:pw@www.a.test/", "user name or password"],
    ["file:///a.txt", "only http: and https:"],
    ["http://[", "not a URL"],
    ["/admin", "not authorised"],
  ]) {
    await expect(call("request", `http://www.a.test/302?to=${to}`)).rejects.toThrow(message);
  }
  expect(resolved).toEqual(Array(6).fill("www.a.test"));
  expect(asked.slice(-2)).toEqual(["GET /302", "GET /admin"]);
  expect(await fs.readFile("/std/fetch/README.md")).toContain("The only hosts allowed here: *.a.test.");
});

test("headers and bodies follow a redirect only within their origin", async () => {
  const { call, requests } = await fetching(redirecting, { maxRedirects: 2 });
  const post = (path) => call("request", `http://a.test${path}`, { method: "POST", json: 1, headers: { Key: "k" } });
  const last = async (path) => {
    await post(path);
    const { method, headers, body } = requests.at(-1);
    return [method, headers.host, headers.key, headers["content-type"], String(body)];
  };
  expect(await last("/307?to=/")).toEqual(["POST", "a.test", "k", "application/json", "1"]);
  expect(await last("/303?to=/")).toEqual(["GET", "a.test", "k", undefined, ""]);
  expect(await last("/302?to=http://b.test/")).toEqual(["GET", "b.test", undefined, undefined, ""]);
  expect(await last("/302?to=http://b.test/302?to=http://a.test/")).toEqual([
    "GET",
    "a.test",
    undefined,
    undefined,
    "",
  ]);
  await expect(post("/308?to=http://b.test/")).rejects.toThrow("it would send the body to http://b.test");
  await expect(post("/302?to=/302?to=/302?to=/")).rejects.toThrow("more than 2 times (maxRedirects)");
  expect(await call("request", "http://a.test/301?to=/", { redirect: "manual" })).toMatchObject({ status: 301 });
  await expect(call("request", "http://a.test/301?to=/", { redirect: "error" })).rejects.toThrow("HTTP 301");
});

test("a host's own transport replaces only the address checks", async () => {
  const sent = [];
  const { call, fs, dialled, resolved } = await fetching(undefined, {
    blockedDomains: ["b.test"],
    async fetch(url, { redirect, body }) {
      sent.push([url, redirect, body && String(body)]);
      const to = new URL(url).searchParams.get("to");
      return to ? Response.redirect(to) : new Response("hello");
    },
  });
  const { path } = await call("request", "https://a.test/", { method: "PUT", body: "x" });
  expect(await fs.readFile(path)).toBe("hello");
  await expect(call("request", "https://a.test/?to=http://a.test/")).rejects.toThrow("from HTTPS to HTTP");
  await expect(call("request", "https://a.test/?to=https://b.test/")).rejects.toThrow("blocked");
  expect(sent[0]).toEqual(["https://a.test/", "manual", "x"]);
  expect([sent.length, dialled, resolved]).toEqual([3, [], []]);
});
