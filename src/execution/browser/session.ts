import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext, BrowserContextOptions, CDPSession, Page } from "playwright-core";
import type { NetworkPolicy } from "../../net/policy.js";
import { clip } from "../../support/wording.js";
import { Downloads } from "./downloads.js";
import { watchErrorPages } from "./error-page.js";
import { Guard } from "./guard.js";
import { intercept, launch, NO_BYPASS } from "./launch.js";
import { startProxy } from "./proxy.js";

const MAX_PAGES = 10;
const KEPT_DIALOGS = 5;
const SHOWN_CHARACTERS = 500;
const LAUNCH_MS = 90_000;
const POLL_MS = 50;

export interface BrowserSettings {
  chromium: string;
  policy: NetworkPolicy;
  timeoutMs: number;
  maxResponseBytes: number;
  maxUploadBytes: number;
}

/** A browser process with one context and a proxy of its own, so that ending it is certain and touches no other. */
export class BrowsingSession {
  readonly settings: BrowserSettings;
  readonly guard: Guard;
  /** How long an element, a tab or a download is waited for: well inside the deadline, which would close the session. */
  readonly patienceMs: number;
  /** Whether the action under way answers yes to a dialog. */
  acceptsDialogs = false;
  // `start` sets these four, and nothing is given a session before it has.
  context!: BrowserContext;
  downloads!: Downloads;
  private folder!: string;
  private devtools!: CDPSession;
  private readonly ending = new AbortController();
  private readonly dialogs: string[] = [];
  private errorPage: Promise<unknown> | undefined;
  private browser: Browser | undefined;
  private launching: Promise<Browser> | undefined;
  private closing: Promise<void> | undefined;

  constructor(settings: BrowserSettings) {
    this.settings = settings;
    this.patienceMs = Math.ceil(settings.timeoutMs / 3);
    this.guard = new Guard(settings.policy);
  }

  /** False once it has been closed, or Chromium has died. */
  get isAlive(): boolean {
    return !this.closing && this.browser?.isConnected() !== false;
  }

  async start(options: Pick<BrowserContextOptions, "viewport" | "storageState">): Promise<void> {
    this.launching = this.launch();
    const browser = await this.launching;
    const server = await startProxy(this.guard, this.ending.signal);
    this.devtools = await browser.newBrowserCDPSession();
    await intercept(this.devtools, this.guard, () => this.downloads.wanted);
    this.context = await browser.newContext({ ...options, proxy: { server, bypass: NO_BYPASS } });
    // Each operation has a deadline of its own.
    this.context.setDefaultTimeout(0);
    this.context.on("page", (page) => this.adopt(page));
    await this.context.newPage();
  }

  /** The newest page that is still open: a pop-up, until it closes. If it has just failed, it shows its error. */
  async page(): Promise<Page> {
    await this.errorPage;
    return this.context.pages().at(-1) ?? this.context.newPage();
  }

  /** Waits a while for tabs that are opening. Playwright lists one only when its first reply has come. */
  async awaitTabs(): Promise<void> {
    for (const end = Date.now() + this.patienceMs; Date.now() < end; await sleep(POLL_MS)) {
      const { targetInfos } = await this.devtools.send("Target.getTargets");
      if (targetInfos.filter(({ type }) => type === "page").length <= this.context.pages().length) return;
    }
  }

  /** Where the session is, and what has happened out of sight since it was last asked. */
  async state(): Promise<object> {
    const page = await this.page();
    const news = {
      networkErrors: this.guard.takeTroubles(),
      dialogs: this.dialogs.splice(0),
      downloadsWaiting: this.downloads.waiting.map((download) => download.suggestedFilename()),
    };
    return {
      url: clip(page.url(), 4 * SHOWN_CHARACTERS),
      title: clip(await page.title().catch(() => ""), SHOWN_CHARACTERS),
      ...Object.fromEntries(Object.entries(news).filter(([, list]) => list.length > 0)),
    };
  }

  /** Gives the host path of a copy that lasts as long as the session. Playwright would encode bytes on the host's thread. */
  async keep(name: string, bytes: Uint8Array): Promise<string> {
    // A backslash is an ordinary character in the tree, and a separator on Windows.
    const path = join(await mkdtemp(join(this.folder, "upload-")), basename(name));
    await writeFile(path, bytes);
    return path;
  }

  close(): Promise<void> {
    this.closing ??= this.end();
    return this.closing;
  }

  private async launch(): Promise<Browser> {
    const { chromium, maxResponseBytes } = this.settings;
    // A short name, since Chromium puts a socket below it, and the path of one has at most 108 bytes.
    this.folder = await mkdtemp(join(tmpdir(), "wb-"));
    this.downloads = new Downloads(join(this.folder, "downloads"), maxResponseBytes);
    this.browser = await launch(chromium, this.folder, LAUNCH_MS);
    return this.browser;
  }

  private adopt(page: Page): void {
    if (this.context.pages().length > MAX_PAGES) void page.close().catch(() => {});
    watchErrorPages(page, this.patienceMs, (shown) => {
      this.errorPage = shown;
    });
    page.on("download", (download) => this.downloads.add(download));
    page.on("dialog", (dialog) => {
      const accepted = this.acceptsDialogs || ["alert", "beforeunload"].includes(dialog.type());
      const answer = accepted ? "accepted" : "dismissed; to accept it, act again with acceptDialog: true";
      if (this.dialogs.length < KEPT_DIALOGS)
        this.dialogs.push(`${clip(dialog.message(), SHOWN_CHARACTERS)} (${answer})`);
      (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
  }

  private async end(): Promise<void> {
    this.ending.abort();
    await (await this.launching?.catch(() => undefined))?.close();
    if (this.folder) await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
