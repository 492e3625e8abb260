import { pace } from "../support/pace.js";
import { isUnder } from "../vfs/paths.js";
import type { Json } from "../vfs/types.js";
import { fileAt, type Reader } from "./overlay.js";
import { Lineages, type Making } from "./provenance.js";
import type { Workspace } from "./workspace.js";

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

  constructor({ tree, view }: Workspace) {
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

  private async verdictOn({ runId, inputs }: Making): Promise<Verdict> {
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
    return verdict;
  }
}
