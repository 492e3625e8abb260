import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Browser, Page } from "playwright-core";
import { afterAll, expect } from "vitest";
import { launchChromium } from "../../../src/net/chromium.js";
import { installedTemplate } from "../../support/installed-template.js";

const endings: Array<() => unknown> = [];
export const atEnd = (end: () => unknown) => void endings.push(end);

/** The desk's folder. What is started from it lasts for the whole suite, so that its tests can share it. */
export function installedDesk() {
  const app = installedTemplate("document-desk");
  afterAll(() => Promise.all(endings.splice(0).map((end) => end())));
  return app;
}

/** Starts the desk in `cwd`, with no provider's key but those given. */
export async function startDesk(cwd: string, env: Record<string, string>, args = ["main.js"]) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { PATH: process.env.PATH, PORT: "0", AWS_EC2_METADATA_DISABLED: "true", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals) => child.kill(signal) && exited;
  atEnd(() => stop("SIGKILL"));
  for await (const line of createInterface(child.stdout)) {
    const [url, port] = /http:\S+:(\d+)/.exec(line) ?? [];
    if (url) return { url, port, stop };
  }
  throw new Error("the desk did not start");
}

let browser: Browser | undefined;
afterAll(() => browser?.close());

/** A page with a profile of its own. `problems` collects what it throws, and what its content security policy refuses. */
export async function openPage(url: string) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser ??= await launchChromium(await import("playwright-core"), { executablePath });
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 } })).newPage();
  atEnd(() => page.context().close());
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && problems.push(message.text()));
  await page.goto(url);
  return { page, problems };
}

/** Drags files onto the page. A number stands for that many bytes. */
export async function drop(page: Page, files: Array<[name: string, content: string | number]>) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of files)
      transfer.items.add(new File([typeof content === "number" ? new Uint8Array(content) : content], name));
    return transfer;
  }, files);
  await page.dispatchEvent("body", "dragenter", { dataTransfer });
  await page.getByText("Drop to upload").waitFor();
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
  await page.locator("#notices li", { hasText: "uploading…" }).last().waitFor({ state: "detached" });
}

/** Picks files as the Add files button does. */
export async function add(page: Page, files: Record<string, string | Uint8Array>) {
  const picked = Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));
  await Promise.all([page.waitForResponse(/\/upload/), page.locator("#picker").setInputFiles(picked)]);
}

/** Does what starts a turn, and gives what the turn then added to the conversation. */
export async function turn(page: Page, start: () => Promise<unknown>) {
  const count = await page.locator(".user").count();
  await start();
  await page.locator(".user").nth(count).waitFor({ state: "attached" });
  await page.locator("#log[aria-busy=false]").waitFor({ state: "attached" });
  const parts = page.locator("xpath=(//*[@class='user'])[last()]/following-sibling::*[not(@class='step')]");
  return (await parts.allInnerTexts()).join("\n");
}

export const ask = (page: Page, text: string) => turn(page, () => say(page, text));
export const choose = (page: Page, label: string | RegExp) =>
  turn(page, () => page.locator(".choices").getByRole("button", { name: label }).click());
export const open = (page: Page, name: string) =>
  page.locator("#folders").getByText(name, { exact: true }).first().click();
export const focused = (page: Page) => page.evaluate(() => document.activeElement?.id);

export async function say(page: Page, text: string) {
  await page.getByLabel("Message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

export async function download(page: Page, within: ReturnType<Page["locator"]>) {
  const [file] = await Promise.all([page.waitForEvent("download"), within.getByText("Download").click()]);
  return { name: file.suggestedFilename(), path: await file.path() };
}

export const eventually = (read: () => unknown) => expect.poll(read, { timeout: 60_000 });

/** Holds something up until the test opens it. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
