import { pace } from "../support/pace.js";
import { globFiles } from "../vfs/find.js";
import { isSystemPath, isUnder } from "../vfs/paths.js";
import type { Json } from "../vfs/types.js";
import type { Gateway } from "./gateway.js";
import { folderPaths } from "./listings.js";
import { fileAt, type Reader } from "./overlay.js";
import { Lineages, type Making } from "./provenance.js";

export interface Staleness {
  /** What is no longer as it was, such as `/inbox/q3.xlsx changed`. */
  changes: string[];
  /** The inputs that are gone, without which the calls would fail. */
  missing: string[];
  /** The calls that rebuild the file, in order. */
  rebuild: Array<{ verb: "run_script" | "cp"; input: Json }>;
}

/** What has become of one run's inputs. */
interface Verdict extends Pick<Staleness, "changes" | "missing"> {
  /** The runs that made the inputs which are stale themselves. */
  staleInputs: Making[][];
}

/** One look at which files are stale. A run's inputs are compared once, however many of its outputs are asked about. */
export class StalenessCheck {
  private readonly view: Reader;
  private readonly lineages: Lineages;
  private readonly verdicts = new Map<string, Verdict>();

  constructor({ tree, view }: Gateway) {
    this.view = view;
    this.lineages = new Lineages(tree);
  }

  /** Null unless something that the file was made from has changed since, directly or through another output. */
  async of(path: string): Promise<Staleness | null> {
    const reruns = await this.rerunsFor(path);
    if (reruns.length === 0) return null;
    const verdicts = new Set<Verdict>();
    const rebuild: Staleness["rebuild"] = [];
    const plan = async (makings: Making[]): Promise<void> => {
      for (const making of makings) {
        await pace();
        const { script, args, copy } = making;
        const verdict = await this.verdictOn(making);
        if (!verdicts.has(verdict)) {
          verdicts.add(verdict);
          for (const input of verdict.staleInputs) await plan(input);
          rebuild.push({
            verb: "run_script",
            input: JSON.stringify(args) === "{}" ? { path: script } : { path: script, args },
          });
        }
        if (copy) rebuild.push({ verb: "cp", input: copy });
      }
    };
    await plan(reruns);
    const all = (field: "changes" | "missing"): string[] => [...new Set([...verdicts].flatMap((one) => one[field]))];
    return { changes: all("changes"), missing: all("missing"), rebuild };
  }

  /** All the runs that made a file if any is stale, since each built on what the one before left. */
  private async rerunsFor(path: string): Promise<Making[]> {
    const makings = await this.lineages.of(path);
    for (const making of makings) {
      const { changes, staleInputs } = await this.verdictOn(making);
      if (changes.length + staleInputs.length > 0) return makings;
    }
    return [];
  }

  private async verdictOn(making: Making): Promise<Verdict> {
    const { runId, inputs } = making;
    // A run that another built on is recorded without the inputs which that one changed.
    const key = `${runId} ${inputs.length}`;
    const known = this.verdicts.get(key);
    if (known) return known;
    const verdict: Verdict = { changes: [], missing: [], staleInputs: [] };
    this.verdicts.set(key, verdict);
    for (const { path, sha256 } of inputs) {
      await pace();
      const file = await fileAt(this.view, path);
      if (!file) verdict.missing.push(path);
      // Clearing /tmp is housekeeping, and makes nothing wrong.
      if (!file && !isUnder(path, "/tmp")) verdict.changes.push(`${path} was removed`);
      if (file && (await file.content.hash()) !== sha256) verdict.changes.push(`${path} changed`);
      const reruns = await this.rerunsFor(path);
      if (reruns.length > 0) verdict.staleInputs.push(reruns);
    }
    verdict.changes.push(...(await this.arrivalsFor(making)));
    return verdict;
  }

  /** The files that a run's globs and folders would now give it too. */
  private async arrivalsFor({ script, listings = [] }: Making): Promise<string[]> {
    const arrivals: string[] = [];
    for (const { by, of, paths } of listings) {
      const known = new Set(paths);
      for (const path of await (by === "glob" ? globFiles : folderPaths)(this.view, of)) {
        if (known.has(path) || isUnder(path, "/tmp") || isSystemPath(path) || !(await this.isNews(path, script)))
          continue;
        arrivals.push(by === "glob" ? `${path}, which matches ${of}, was added` : `${path} was added to ${of}`);
      }
    }
    return arrivals;
  }

  /** What the script wrote itself is no news to it, nor is what was made from that, nor an empty folder. */
  private async isNews(path: string, script: string, seen = new Set<string>()): Promise<boolean> {
    await pace();
    seen.add(path);
    if ((await this.view.lookup(path))?.kind === "dir") {
      for (const inner of await folderPaths(this.view, path)) if (await this.isNews(inner, script, seen)) return true;
      return false;
    }
    for (const making of await this.lineages.of(path)) {
      if (making.script === script) return false;
      for (const input of making.inputs)
        if (!seen.has(input.path) && !(await this.isNews(input.path, script, seen))) return false;
    }
    return true;
  }
}
