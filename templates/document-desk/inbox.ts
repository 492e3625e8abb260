import { posix } from "node:path";
import { safeName, type WorkingEnvironment } from "foundry-workbench";
import type { Journal } from "./journal.js";

export interface Upload {
  path: string;
  /** What the person calls it, which differs from its path if that name was taken. */
  name: string;
  mtime: number;
  /** The same for files that were added together. */
  drop?: number | undefined;
}

/** The person's uploads. None replaces another: a name that is taken gets a number. */
export class Inbox {
  constructor(
    private readonly env: WorkingEnvironment,
    private readonly names: Journal<Record<string, string>>,
  ) {}

  /** Puts the files in /inbox as one change, and returns their paths. Call it for one drop at a time. */
  async receive(files: File[]): Promise<string[]> {
    const contents: Record<string, Uint8Array> = {};
    const names: Record<string, string> = {};
    for (const file of files) {
      const { base, name, ext } = posix.parse(safeName(file.name));
      let path = `/inbox/${base}`;
      for (let number = 2; path in names || (await this.env.fs.exists(path)); number++)
        path = `/inbox/${name}-${number}${ext}`;
      contents[path] = new Uint8Array(await file.arrayBuffer());
      names[path] = base;
    }
    await this.env.mountAll(contents);
    this.names.add(names);
    return Object.keys(names);
  }

  /** The newest first. */
  async uploads(): Promise<Upload[]> {
    const names = new Map(
      this.names.entries.flatMap((entry, drop) =>
        Object.entries(entry).map(([path, name]) => [path, { name, drop }] as const),
      ),
    );
    const uploads: Upload[] = [];
    for (const path of await this.env.fs.glob("/inbox/**")) {
      const mtime = (await this.env.fs.stat(path))?.mtime ?? 0;
      uploads.push({ path, name: posix.basename(path), ...names.get(path), mtime });
    }
    return uploads.sort((a, b) => b.mtime - a.mtime || b.path.length - a.path.length);
  }
}
