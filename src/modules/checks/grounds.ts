// What a deliverable's figures may rest on, found from its provenance.
import { isScriptPath } from "../../scripts/kinds.js";
import type { DrawnChart, TieOutRequest } from "../../support/findings.js";
import { pace } from "../../support/pace.js";
import type { Content } from "../../vfs/content.js";
import { basename, childPath, isSystemPath, isUnder } from "../../vfs/paths.js";
import type { Gateway } from "../../workspace/gateway.js";
import { originRecord } from "../../workspace/origins.js";
import { fileAt } from "../../workspace/overlay.js";
import { type ChartRecord, Lineages, type Making } from "../../workspace/provenance.js";

export interface Grounds extends Pick<TieOutRequest, "scripts" | "charts"> {
  inputs: Map<string, Content>;
  runIds: Set<string>;
}

/** These only rework what is in the tree. A file from a run that imports any other module may be news from outside. */
const BRINGS_DATA = /["']env:(?!(?:fs|std|assert|spreadsheets|documents|slides|charts|sql|render)["'])/;
/** Folders with nothing of the person's in them. */
const OWN_FOLDERS = ["/out", "/scripts", "/std"];
const MAX_RUNS = 50;
/** The most that is searched of the files which no run read. */
const [MAX_OTHERS, MAX_LOOKED_AT] = [200, 2000];

function chartsFor(paths: readonly string[], text: string, records: readonly ChartRecord[]): DrawnChart[] {
  const isShown = (path: string): boolean =>
    paths.includes(path) || (/\.(png|svg)$/i.test(path) && text.includes(basename(path)));
  return records.filter(({ into }) => into.some(isShown)).map(({ chart }) => chart);
}

/** Follows a file back through its runs and their intermediate files. `text` is its own, if it is text. */
export async function groundsOf({ tree, view, limits }: Gateway, path: string, text: string): Promise<Grounds> {
  const lineages = new Lineages(tree);
  const [inputs, runIds, code] = [new Map<string, Content>(), new Set<string>(), new Map<string, string>()];
  const [seen, records, madeAs] = [new Set([path]), [] as ChartRecord[], [path]];
  /** Returns whether the runs bring data from outside the tree. */
  async function follow(makings: readonly Making[]): Promise<boolean> {
    for (const { runId, script, args, inputs: read, charts = [], copy } of makings) {
      if (copy?.to === path) madeAs.push(copy.from);
      if (runIds.has(runId) || runIds.size >= MAX_RUNS) continue;
      runIds.add(runId);
      records.push(...charts);
      const name = `the arguments of ${script}`;
      code.set(name, `${code.get(name) ?? ""}(${JSON.stringify(args)});`);
      for (const { path: input } of read) await take(input);
    }
    return makings.some((making) => making.inputs.some((input) => BRINGS_DATA.test(code.get(input.path) ?? "")));
  }
  async function take(input: string): Promise<void> {
    await pace();
    const file = seen.has(input) ? null : await fileAt(view, input);
    seen.add(input);
    if (!file) return;
    const makings = await lineages.of(input);
    const isCode =
      isScriptPath(input) || (isUnder(input, "/scripts") && input.endsWith(".json") && makings.length === 0);
    if (isCode && file.content.size <= limits.maxWholeFileBytes)
      code.set(input, new TextDecoder().decode(await file.content.bytes()));
    else if (makings.length === 0 || (await follow(makings))) inputs.set(input, file.content);
  }
  await follow(await lineages.of(path));
  const scripts = Array.from(code, ([name, source]) => ({ path: name, text: source }));
  const pictures =
    records.length > 1 && runIds.size === 1 ? [] : [...seen].filter((each) => /\.(png|svg)$/i.test(each));
  return { inputs, runIds, scripts, charts: chartsFor([...madeAs, ...pictures], text, records) };
}

/** Files that the agent may have read by itself: the inbox first, then what else no script of its own worked out. */
export async function otherFiles(
  { tree, view }: Gateway,
  known: ReadonlySet<string>,
): Promise<{ files: Map<string, Content>; isAll: boolean }> {
  const files = new Map<string, Content>();
  const dirs = ["/inbox", "/"];
  let looked = 0;
  for (const dir of dirs) {
    if (dir !== "/" && ((await tree.overview(dir, 0))?.count ?? 0) > MAX_LOOKED_AT) return { files, isAll: false };
    for (const { name, kind } of (await tree.lookup(dir))?.kind === "dir" ? await tree.children(dir) : []) {
      await pace();
      const path = childPath(dir, name);
      if (files.size >= MAX_OTHERS || ++looked > MAX_LOOKED_AT) return { files, isAll: false };
      if (
        known.has(path) ||
        dirs.includes(path) ||
        isSystemPath(path) ||
        OWN_FOLDERS.includes(path) ||
        isScriptPath(path)
      )
        continue;
      if (kind === "dir") dirs.push(path);
      else if (isUnder(path, "/inbox") || !(await originRecord(tree, path)))
        files.set(path, (await view.open(path)).content);
    }
  }
  return { files, isAll: true };
}
