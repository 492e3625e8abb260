import { randomUUID } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { BrowserContext } from "playwright-core";
import { shown } from "../../support/options.js";
import { OperationError } from "../operation.js";

export interface SavedBrowserState {
  url: string;
  viewport: { width: number; height: number } | null;
  storageState: Awaited<ReturnType<BrowserContext["storageState"]>>;
}

const MAX_CHECKPOINTS = 100;

/** Saved logins. They hold cookies, so they stay out of the tree: in memory, or in a private folder of the host's. */
export class Checkpoints {
  private readonly dir: string | undefined;
  private readonly made = new Map<string, SavedBrowserState>();

  constructor(dir: string | undefined) {
    this.dir = dir;
  }

  async save(checkpoint: SavedBrowserState): Promise<string> {
    if (this.made.size >= MAX_CHECKPOINTS)
      throw new OperationError("limit", `a run makes at most ${MAX_CHECKPOINTS} checkpoints.`);
    const id = `cp-${randomUUID()}`;
    this.made.set(id, checkpoint);
    if (this.dir === undefined) return id;
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    await writeFile(join(this.dir, `${id}.json`), JSON.stringify(checkpoint), { mode: 0o600 });
    return id;
  }

  async load(id: string): Promise<SavedBrowserState> {
    const made = this.made.get(id);
    if (made) return made;
    const path = this.dir !== undefined && /^cp-[\da-f-]{36}$/.test(id) && join(this.dir, `${id}.json`);
    const text = path && (await readFile(path, "utf8").catch(() => ""));
    if (!text) throw new OperationError("not_found", `there is no checkpoint ${shown(id)}. Open a new session.`);
    return JSON.parse(text) as SavedBrowserState;
  }
}
