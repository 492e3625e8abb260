import { createHash } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { localBrowser, mountBrowser } from "foundry-workbench/execution";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { certificate, PUBLIC, site } from "../net/site.js";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { mounted, reaching } from "./setup.js";

beforeEach((context) => needs(context, "chromium"));

/** Every way that a page asks for something. Each ends, one way or the other, and puts its name in the path. */
const tryEverything = (target) => `(async () => {
  const load = (tag, name) => new Promise((end) =>
    document.body.append(Object.assign(document.createElement(tag), { src: "${target}/" + name, onload: end, onerror: end })));
  const socket = (name) => \`new Promise((end) => { new WebSocket("${target.replace("http", "ws")}/\${name}").onclose = end; })\`;
  const get = (name) => \`fetch("${target}/\${name}", { mode: "no-cors" }).catch(() => {})\`;
  const script = (code) => "/script?" + encodeURIComponent(code);
  const worker = (code) => new Promise((end) => { new Worker(script(code + ".then(() => postMessage(1))")).onmessage = end; });
  const installing = \`oninstall = (event) => event.waitUntil(\${get("service-worker")})\`;
  await Promise.all([
    load("img", "image"), load("script", "script"), load("iframe", "frame"), eval(get("fetch")), eval(socket("socket")),
    fetch("/away?${target}/redirect", { mode: "no-cors" }).catch(() => {}),
    worker(get("worker")), worker(socket("worker-socket")),
    navigator.serviceWorker.register(script(installing)).then(() => navigator.serviceWorker.ready),
  ]);
})()`;
const WAYS = "fetch frame image redirect script service-worker socket worker worker-socket".split(" ");

function serve({ url }, response) {
  const [path, query = ""] = url.split(/\?(.*)/);
  if (path === "/away") return response.writeHead(302, { location: query }).end();
  if (path === "/script") return response.setHeader("content-type", "text/javascript").end(decodeURIComponent(query));
  response.setHeader("content-type", "text/html").end("<title>Here</title><body>hello");
}

/** A site that also takes WebSockets, and counts its connections. */
async function target() {
  const mock = await site(serve);
  const seen = { connections: 0 };
  mock.server.on("connection", () => seen.connections++);
  mock.server.on("upgrade", ({ url, headers }, socket) => {
    mock.requests.push({ url });
    const accept = createHash("sha1").update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    socket
      .on("error", () => {})
      .end(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept.digest("base64")}\r\n\r\n`,
      );
  });
  return { ...mock, seen, asked: () => [...new Set(mock.requests.map(({ url }) => url.slice(1)))].sort() };
}

async function browsing(options) {
  const { ops } = mounted(mountBrowser, {
    adapter: localBrowser({ allowedDomains: ["*"], allowEvaluate: true, ...options }),
  });
  const { id: sessionId } = await ops.open();
  return {
    go: (url) => ops.navigate({ sessionId, url }),
    evaluate: (expression) => ops.evaluate({ sessionId, expression }),
    click: (target) => ops.interact({ sessionId, command: { op: "click", target } }),
    observe: () => ops.observe({ sessionId, mode: "text" }),
  };
}

test("nothing in a page reaches a second loopback origin, though all of it reaches one that is granted", async () => {
  const [home, granted, other, vetoed] = [await site(serve), await target(), await target(), await target()];
  const { go, evaluate, observe } = await browsing({
    ...reaching(home.origin, granted.origin, vetoed.origin),
    authorize: (url) => url.origin !== vetoed.origin || !WAYS.includes(url.pathname.slice(1)),
  });
  await go(home.origin);
  await evaluate(`fetch("${vetoed.origin}/allowed", { mode: "no-cors" })`);
  for (const { origin } of [granted, other, vetoed]) {
    await evaluate(tryEverything(origin));
    await evaluate("navigator.serviceWorker.ready.then((each) => each.unregister())");
    await go(home.origin).catch(() => {});
  }
  expect([granted.asked(), vetoed.asked()]).toEqual([WAYS, ["allowed"]]);
  await evaluate(`fetch("${other.origin}").catch(() => {})`);
  expect((await observe()).networkErrors).toEqual([expect.stringContaining(`${other.origin} is refused`)]);

  const udp = createSocket("udp4").bind(0, "127.0.0.1");
  onTestFinished(() => void udp.close());
  await once(udp, "listening");
  udp.on("message", () => other.seen.connections++);
  const candidates = await evaluate(`new Promise((end) => {
    const [peer, found] = [new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp.address().port}" }] }), []];
    peer.onicecandidate = ({ candidate }) => (candidate ? found.push(candidate.type) : end(found));
    peer.createDataChannel("a");
    peer.setLocalDescription();
  })`);
  expect(candidates).toEqual({ value: [] });

  for (const url of [other.origin, `${home.origin}/away?${other.origin}`]) {
    await expect(go(url)).rejects.toThrow(/^refused: .*its address is not public/);
  }
  expect(other.seen.connections).toBe(0);

  const planted = join(tempDir(), "planted.txt");
  writeFileSync(planted, "host-only");
  const file = pathToFileURL(planted).href;
  for (const url of [file, `view-source:${file}`, "javascript:1", "data:text/html,a", "chrome://version"]) {
    await expect(go(url)).rejects.toThrow("only http: and https:");
  }
  await expect(go(`${home.origin}/away?${file}`)).rejects.toThrow(/UNSAFE_REDIRECT|only http:/);
  expect(await go(home.origin)).toMatchObject({ status: 200, title: "Here" });
  expect(await evaluate(`fetch("${file}").then((reply) => reply.text(), () => "refused")`)).toEqual({
    value: "refused",
  });
});

test("over HTTPS each URL is authorised, the checked address is dialled, and there is no way down to HTTP", async (context) => {
  needs(context, "openssl");
  const { network, dialled, resolved, requests } = await site(serve, { "inner.a.test": ["10.0.0.5"] }, certificate());
  // This browser alone trusts the certificate that the test has just made.
  const browserPath = join(tempDir(), "browser");
  const wrapper = '#!/bin/sh\necho "$@" > "$0.args"; exec chromium --ignore-certificate-errors "$@"';
  writeFileSync(browserPath, wrapper, { mode: 0o755 });
  const { go, evaluate, click } = await browsing({
    ...{ ...network, browserPath, timeoutMs: 100_000, allowedDomains: ["*.a.test"] },
    authorize: (url) => url.pathname !== "/admin",
  });
  expect(await go("https://www.a.test/")).toMatchObject({ status: 200, title: "Here" });
  for (const [to, reason] of [
    ["/admin", "not authorised"],
    ["http://www.a.test/", "from HTTPS to HTTP"],
    ["https://b.test/", "the hosts allowed here"],
    ["https://inner.a.test/", "its address is not public"],
  ]) {
    await expect(go(`https://www.a.test/away?${to}`)).rejects.toThrow(reason);
  }
  // An error page that is still to come neither interrupts the next navigation nor has it sent twice.
  expect(await go("https://www.a.test/after-url")).toMatchObject({ status: 200, title: "Here" });
  await evaluate(`document.body.innerHTML = '<a href="/admin">Admin</a>'`);
  expect((await click({ text: "Admin" })).url).toMatch(/^chrome-error:/);
  expect(await go("https://www.a.test/after-click")).toMatchObject({ status: 200, title: "Here" });
  const paths = requests.map(({ url }) => url).filter((url) => /^\/(admin|after)/.test(url));
  expect(paths).toEqual(["/after-url", "/after-click"]);
  // Only the last list counts, so ours must hold all of Playwright's.
  const lists = readFileSync(`${browserPath}.args`, "utf8").matchAll(/--disable-features=(\S+)/g);
  const [theirs, ours] = Array.from(lists, ([, names]) => names.split(","));
  expect(theirs.filter((name) => !ours.includes(name))).toEqual([]);
  expect(new Set(resolved)).toEqual(new Set(["www.a.test", "inner.a.test"]));
  expect(new Set(dialled.map(({ addresses, port }) => `${addresses}:${port}`))).toEqual(new Set([`${PUBLIC}:443`]));
});
