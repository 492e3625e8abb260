import type { FilesAhead } from "../types.js";

/** The files that the host sent before they were asked for. They are kept outside the script's reach. */
export class FileStock {
  readonly #files = new Map<string, Uint8Array>();
  #used: string[] = [];

  /** `null` empties it, because one of its files has changed. */
  receive(files: FilesAhead | null): void {
    if (!files) this.#files.clear();
    let at = 0;
    files?.paths.forEach((path, index) => {
      const start = at;
      at += files.sizes[index] ?? 0;
      this.#files.set(path, files.bytes.subarray(start, at));
    });
  }

  /** A file is given once, so a script that reads it again asks the host. */
  take(path: string): Uint8Array | undefined {
    const bytes = this.#files.get(path);
    if (this.#files.delete(path)) this.#used.push(path);
    return bytes;
  }

  /** Tells `report` what was taken since the last time, if anything was. */
  reportUse(report: (paths: string[]) => void): void {
    if (this.#used.length === 0) return;
    report(this.#used);
    this.#used = [];
  }
}
