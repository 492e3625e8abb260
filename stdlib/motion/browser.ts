import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { launchChromium } from "../../src/net/chromium.js";
import { writeFontList } from "../formats/fonts/fontconfig.js";
import type { MotionSettings } from "./settings.js";

/** No name or address resolves, which also stops what doesn't pass through a page's routes, such as WebRTC. */
const OFF_THE_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"];

/** A frame is drawn whole, in software, and never from what happened to be ready. */
const SAME_PIXELS = [
  "--disable-partial-raster",
  "--disable-checker-imaging",
  "--disable-threaded-animation",
  "--disable-smooth-scrolling",
  "--disable-skia-runtime-opts",
  "--disable-lcd-text",
  "--font-render-hinting=none",
  "--force-color-profile=srgb",
];

interface Running {
  path: string;
  browser: Browser;
  folder: string;
}

let resting: (Running & { timer: NodeJS.Timeout }) | undefined;

async function launch(path: string): Promise<Running> {
  const playwright = await import("playwright-core");
  const folder = await mkdtemp(join(tmpdir(), "browser-"));
  try {
    const browser = await launchChromium(playwright, {
      executablePath: path,
      args: [...OFF_THE_NETWORK, ...SAME_PIXELS],
      env: { HOME: folder, TMPDIR: tmpdir(), FONTCONFIG_FILE: await writeFontList(folder) },
    });
    return { path, browser, folder };
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    const { message } = error as Error;
    const cause = /sandboxing failed|No usable sandbox/.test(message)
      ? "its sandbox is not allowed here"
      : message.split("\n")[0];
    throw new Error(`the browser could not be started, which only the host can mend: ${cause}`);
  }
}

async function close({ browser, folder }: Running): Promise<void> {
  await browser.close().catch(() => {});
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Lends a browser, and keeps it for a while, since a scene is usually drawn, looked at and drawn again. */
export async function withBrowser<Result>(
  settings: MotionSettings,
  work: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  const kept = resting;
  resting = undefined;
  clearTimeout(kept?.timer);
  const fits = kept?.path === settings.browser && kept.browser.isConnected();
  if (kept && !fits) await close(kept);
  const running = kept && fits ? kept : await launch(settings.browser);
  try {
    return await work(running.browser);
  } finally {
    const dismiss = (): void => {
      resting = undefined;
      close(running).catch(() => {});
    };
    resting = { ...running, timer: setTimeout(dismiss, settings.browserIdleMs) };
  }
}
