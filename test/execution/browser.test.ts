import { readdirSync } from "node:fs";
import { localBrowser, mountBrowser } from "foundry-workbench/execution";
import sharp from "sharp";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { site } from "../net/site.js";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { gate, open } from "../support/workbench.js";
import { expectNoProcess, mounted, processesWith, reaching } from "./setup.js";

beforeEach((context) => needs(context, "chromium"));

const FORM = `<meta charset="utf-8"><title>Order</title><script>var hidden = 1</script><body style="height: 9000px">
  <form method="post" action="/sent" enctype="multipart/form-data" onsubmit="return confirm('Send it?')">
    <label>Name <input name="name"></label><label>Rush <input type="checkbox" name="rush"></label>
    <select name="size"><option>S<option>L</select><input type="file" name="file" hidden id="file">
    <button type="button" onclick="document.getElementById('file').click()">Attach</button><button>Send</button>
  </form><a href="/tab" target="_blank">More</a><a href="/a.pdf">Terms</a>`;

const PAGES = {
  "/": (response) => response.setHeader("content-type", "text/html").setHeader("set-cookie", "who=ada").end(FORM),
  "/a.pdf": (response) => response.setHeader("content-type", "application/pdf").end("%PDF-1.4 terms"),
  "/named": (response) => response.setHeader("content-disposition", 'attachment; filename="../a.pdf"').end("other"),
  "/endless": (response) => response.setHeader("content-type", "application/zip").write(Buffer.alloc(3_000_000)),
};
const shop = () =>
  site(({ url, headers }, response) =>
    PAGES[url]
      ? PAGES[url](response)
      : response.setHeader("content-type", "text/html").end(`<title>${url}</title>${headers.cookie}`),
  );

test("a page is read, filled in and sent, with files going both ways by path", async () => {
  const [{ origin, requests }, { env, fs }] = [await shop(), await open()];
  const { ops } = mounted(mountBrowser, { adapter: localBrowser({ ...reaching(origin), maxResponseBytes: 1e5 }), env });
  const { id: sessionId } = await ops.open({ options: { viewport: { width: 600, height: 400 } } });
  const act = (op, target?, more = {}) => ops.interact({ sessionId, command: { op, target, ...more } });
  expect(ops.evaluate).toBeUndefined();
  expect(await ops.navigate({ sessionId, url: origin })).toEqual({ status: 200, url: `${origin}/`, title: "Order" });
  expect((await ops.observe({ sessionId, mode: "dom" })).content).toMatch(/^(?!.*var hidden).*<form/s);
  expect(await ops.observe({ sessionId, mode: "text", maxChars: 4 })).toMatchObject({ content: "Name", nextOffset: 4 });
  const shot = await ops.screenshot({ sessionId, fullPage: true });
  expect(await sharp(await fs.readBytes(shot.path)).metadata()).toMatchObject({ width: 600, height: 4000 });

  expect(await ops.download({ sessionId, target: { text: "Terms" } })).toEqual({ path: "/inbox/a.pdf", bytes: 14 });
  expect(await fs.readFile("/inbox/a.pdf")).toBe("%PDF-1.4 terms");
  expect((await ops.download({ sessionId, url: `${origin}/named` })).path).toMatch(/^\/inbox\/[^/]+\.pdf$/);
  await expect(ops.download({ sessionId, url: `${origin}/endless` })).rejects.toThrow("maxResponseBytes");
  expect(await fs.glob("/inbox/**")).toHaveLength(2);

  const [, ref] = /textbox "Name".*?\[ref=(\w+)\]/.exec((await ops.observe({ sessionId })).content);
  await act("fill", { ref }, { value: "Zoë" });
  await act("check", { label: "Rush" });
  await act("select", { selector: "select" }, { value: "L" });
  await ops.upload({ sessionId, target: { text: "Attach" }, paths: ["/inbox/a.pdf"] });
  await expect(act("click", { role: "button" })).rejects.toThrow(/^ambiguous: 2 elements/);
  await expect(act("fill", { label: "Name" })).rejects.toThrow("fill needs a value");
  const send = { role: "button", name: "Send" };
  expect((await act("click", send)).dialogs).toEqual([expect.stringMatching(/^Send it\? \(dismissed/)]);
  expect((await act("click", send, { acceptDialog: true })).title).toBe("/sent");
  const { body, headers } = requests.find(({ url }) => url === "/sent");
  const form: any = Object.fromEntries(await new Response(body, { headers }).formData());
  expect(form).toMatchObject({
    name: "Zoë",
    rush: "on",
    size: "L",
    file: { name: "a.pdf", size: 14, type: "application/pdf" },
  });

  expect((await act("back")).title).toBe("Order");
  expect((await act("click", { text: "More" })).title).toBe("/tab");
  expect((await act("closeTab")).title).toBe("Order");
});

test("sessions share nothing, a checkpoint carries a login to a later run, and close leaves nothing", async () => {
  const [{ origin }, checkpointDir, scratch] = [await shop(), tempDir(), tempDir()];
  vi.stubEnv("TMPDIR", scratch);
  onTestFinished(() => void vi.unstubAllEnvs());
  const options = { ...reaching(origin), checkpointDir };
  const { ops, handle } = mounted(mountBrowser, { adapter: localBrowser(options) });
  expect([ops.download, ops.upload, readdirSync(scratch)]).toEqual([undefined, undefined, []]);
  const [first, second] = await Promise.all([ops.open(), ops.open()]);
  await expect(ops.open()).rejects.toThrow("maxSessions");
  await ops.navigate({ sessionId: first.id, url: origin });
  for (const { id } of [first, second]) await ops.navigate({ sessionId: id, url: `${origin}/me` });
  expect((await ops.observe({ sessionId: second.id, mode: "text" })).content).toBe("undefined");
  const checkpoint = await ops.checkpoint({ sessionId: first.id });
  expect(handle.resourceIds().sort()).toEqual([first.id, second.id].sort());
  expect(processesWith(scratch).length).toBeGreaterThan(1);
  await handle.close();
  await expectNoProcess(scratch);
  expect([readdirSync(scratch), handle.resourceIds()]).toEqual([[], []]);

  const later = mounted(mountBrowser, { adapter: localBrowser(options) }).ops;
  await expect(later.resume({ checkpointId: "../a" })).rejects.toThrow(/^not_found/);
  const { id: sessionId } = await later.resume(checkpoint);
  expect((await later.observe({ sessionId, mode: "text" })).content).toBe("who=ada");
  await later.close({ sessionId });
  await expectNoProcess(scratch);
});

test.for(["cancel", "timeout"])("a %s ends a stuck page's session, and leaves no process or file", async (how) => {
  const asked = gate();
  const [{ origin }, scratch] = [await site(() => asked.open()), tempDir()];
  vi.stubEnv("TMPDIR", scratch);
  onTestFinished(() => void vi.unstubAllEnvs());
  const adapter = localBrowser({
    ...reaching(origin),
    allowEvaluate: true,
    ...(how === "timeout" && { timeoutMs: 500 }),
  });
  const { ops } = mounted(mountBrowser, { adapter });
  const { id: sessionId } = await ops.open();
  const stop = new AbortController();
  void asked.opened.then(() => stop.abort());
  const stuck =
    how === "cancel"
      ? ops.navigate({ sessionId, url: origin }, stop.signal)
      : ops.evaluate({ sessionId, expression: "for (;;);" });
  await expect(stuck).rejects.toThrow(how === "cancel" ? /^cancelled/ : /^timeout/);
  await expectNoProcess(scratch);
  expect([readdirSync(scratch), await ops.sessions()]).toEqual([[], []]);
  await expect(ops.observe({ sessionId })).rejects.toThrow(/^not_found/);
});
