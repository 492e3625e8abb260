import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Download } from "playwright-core";
import { formatBytes } from "../../support/sizes.js";
import { OperationError } from "../operation.js";

/** Further ones are dropped, so that a page can't fill the disk. */
const MAX_WAITING = 10;
const WATCH_MS = 100;

/** The files that a session's pages have started to download. None reaches the tree until the agent asks for it. */
export class Downloads {
  /** True while the agent is waiting for one. */
  wanted = false;
  readonly waiting: Download[] = [];
  private readonly folder: string;
  private readonly maxBytes: number;
  private readonly unfinished = new Set<Download>();
  private readonly oversized = new WeakSet<Download>();

  constructor(folder: string, maxBytes: number) {
    this.folder = folder;
    this.maxBytes = maxBytes;
  }

  add(download: Download): void {
    this.waiting.push(download);
    if (this.waiting.length > MAX_WAITING) void discard(this.waiting.shift());
    const finish = (): boolean => this.unfinished.delete(download);
    download.failure().then(finish, finish);
    if (this.unfinished.add(download).size === 1) void this.watch();
  }

  /** Takes one that is waiting, and gives its bytes once it has ended. */
  async take(download: Download): Promise<Uint8Array> {
    this.waiting.splice(this.waiting.indexOf(download), 1);
    try {
      const failure = await download.failure();
      if (this.oversized.has(download) || (!failure && (await stat(await download.path())).size > this.maxBytes)) {
        throw new OperationError("limit", `the download is over ${formatBytes(this.maxBytes)} (maxResponseBytes).`);
      }
      if (failure) throw new OperationError("failed", `the download failed (${failure}), and nothing was saved.`);
      return await readFile(await download.path());
    } finally {
      await discard(download);
    }
  }

  /** Chromium has no limit of its own. Its files aren't named for their downloads, so all that are unfinished stop. */
  private async watch(): Promise<void> {
    while (this.unfinished.size > 0) {
      await sleep(WATCH_MS);
      const names = (await readdir(this.folder).catch(() => [])).filter((name) => name.endsWith(".crdownload"));
      const files = await Promise.all(names.map((name) => stat(join(this.folder, name)).catch(() => undefined)));
      if (!files.some((file) => file && file.size > this.maxBytes)) continue;
      for (const download of this.unfinished) {
        this.oversized.add(download);
        await download.cancel().catch(() => {});
      }
    }
  }
}

async function discard(download: Download | undefined): Promise<void> {
  await download?.cancel().catch(() => {});
  await download?.delete().catch(() => {});
}
