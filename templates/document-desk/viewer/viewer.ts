// Looks into files in environments of its own, so that looking leaves nothing in the agent's tree or history.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { createWorkingEnvironment, type WorkingEnvironment } from "foundry-workbench";
import { archives, documents, email, render, slides, spreadsheets } from "foundry-workbench/stdlib";
import { MIB } from "../refusal.js";
import { type Place, type Preview, previewOf, type Shown } from "./previews.js";

/** The files last looked at stay open, with what was converted and drawn of them. */
const OPEN_FILES = 3;
const LIMITS = { runTimeoutMs: 120_000, maxVfsBytes: 512 * MIB };
const stdlib = [render(), documents(), spreadsheets(), slides(), archives(), email()];

interface NamedBytes {
  path: string;
  bytes: Uint8Array;
}

/** How a deliverable differs from the file at `from`. `total` is null if they can't be compared. */
export interface Changes {
  from: string;
  lines: string[];
  total: number | null;
}

export class Viewer {
  private readonly open = new Map<string, Promise<Shown>>();

  async preview(file: NamedBytes, place: Place): Promise<Preview & { stamp: string }> {
    const stamp = createHash("sha256").update(file.bytes).update(posix.extname(file.path)).digest("hex");
    const shown = this.open.get(stamp) ?? opened(file);
    this.open.delete(stamp);
    this.open.set(stamp, shown);
    for (const old of [...this.open.keys()].slice(0, -OPEN_FILES)) this.forget(old).catch(console.error);
    return { ...(await previewOf(await shown, place)), stamp };
  }

  async changes(before: NamedBytes, after: NamedBytes): Promise<Changes> {
    const { env, path, run } = await opened(after);
    try {
      const old = `/inbox/before${posix.extname(before.path)}`;
      await env.mount(before.bytes, old);
      const found = run<Omit<Changes, "from">>("changes", { before: old, after: path });
      return { from: before.path, ...(await found.catch(() => ({ lines: [], total: null }))) };
    } finally {
      await env.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.keys()].map((stamp) => this.forget(stamp)));
  }

  private async forget(stamp: string): Promise<void> {
    const shown = this.open.get(stamp);
    this.open.delete(stamp);
    await (await shown)?.env.close({ graceMs: 0 });
  }
}

async function opened({ path: named, bytes }: NamedBytes): Promise<Shown> {
  const env = await createWorkingEnvironment({ stdlib, limits: LIMITS });
  const path = `/inbox/file${posix.extname(named).toLowerCase()}`;
  await env.mount(bytes, path);
  const results = new Map<string, Promise<unknown>>();
  const run = <Result>(script: string, args: object): Promise<Result> => {
    const key = JSON.stringify([script, args]);
    if (!results.has(key)) {
      const result = resultOf(env, script, args);
      results.set(key, result);
      result.catch(() => results.delete(key));
    }
    return results.get(key) as Promise<Result>;
  };
  return { env, path, bytes, run };
}

async function resultOf(env: WorkingEnvironment, script: string, args: object): Promise<unknown> {
  const path = `/scripts/${script}.ts`;
  await env.fs.writeFile(path, readFileSync(new URL(`.${path}`, import.meta.url), "utf8"));
  const { ok, result, error } = await env.runScript(path, args);
  if (!ok) throw new Error(error);
  return result;
}
