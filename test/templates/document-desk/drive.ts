import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Browser, Page } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { launchChromium } from "../../../src/net/chromium.js";

/** Starts the desk in `cwd`, with no provider's key but those given. */
export async function startDesk(cwd: string, env: Record<string, string>, args = ["main.js"]) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { PATH: process.env.PATH, PORT: "0", AWS_EC2_METADATA_DISABLED: "true", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals) => child.kill(signal) && exited;
  onTestFinished(async () => void (await stop("SIGKILL")));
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
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(90_000);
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

export async function say(page: Page, text: string) {
  await page.getByLabel("Message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

export async function download(page: Page, within: ReturnType<Page["locator"]>) {
  const [file] = await Promise.all([page.waitForEvent("download"), within.getByText("Download").click()]);
  return { name: file.suggestedFilename(), path: await file.path() };
}
