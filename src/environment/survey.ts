// What is in the tree now, as lines for the model. Orientation and live context both show it, at different lengths.
import { isRunnable } from "../scripts/kinds.js";
import { pace } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import type { VerbContext } from "../verbs/context.js";
import { staleFinding } from "../verbs/reply/deliverables.js";
import { originalPathOf } from "../vfs/merge/conflicts.js";
import { type Tree, walk } from "../vfs/tree.js";
import { clip } from "../workspace/run-log.js";
import { StalenessCheck } from "../workspace/staleness.js";
import { conflictCopies } from "./conflicts.js";

const MAX_SUMMARY_CHARACTERS = 100;
/** Each costs a look at its inputs, and perhaps a fetch. */
const MAX_CHECKED_FOR_STALENESS = 20;
const NEARLY_FULL = 0.9;

export interface Section {
  title: string;
  /** The first few. */
  lines: string[];
  total: number;
  /** Where the rest are. */
  dir?: string;
}

export interface SurveyContext extends Pick<VerbContext, "workspace" | "outlines"> {
  /** Files written since then are new. */
  openedAt: number;
  /** What has gone wrong, newest last. */
  troubles(): Promise<string[]>;
}

interface Listed {
  path: string;
  size: number;
  mtime: number;
}

export async function survey(context: SurveyContext, most: number): Promise<Section[]> {
  const { workspace, outlines, openedAt } = context;
  const { tree, limits } = workspace;
  const [inputs = [], scripts = [], outputs = []] = await Promise.all(
    ["/inbox", "/scripts", "/out"].map((dir) => newestFirst(tree, dir)),
  );
  const section = async (
    title: string,
    dir: string,
    files: Listed[],
    line: (file: Listed) => string | Promise<string>,
  ): Promise<Section> => ({
    ...{ title, dir, total: files.length },
    lines: await Promise.all(files.slice(0, most).map(line)),
  });
  const scriptLine = async ({ path }: Listed): Promise<string> => {
    const { summary } = await outlines.of(path, (await tree.open(path)).content);
    return summary ? `${path}: ${clip(summary, MAX_SUMMARY_CHARACTERS)}` : path;
  };

  const warnings = (await context.troubles()).toReversed();
  // A copy from before conflicts were recorded is known by its name.
  const named = [...inputs, ...scripts, ...outputs]
    .map(({ path }) => path)
    .filter((path) => originalPathOf(path) !== path);
  for (const copy of new Set([...(await conflictCopies(tree)), ...named])) {
    warnings.push(`${copy} is another run's version of a file. Compare the two, and remove one.`);
  }
  const staleness = new StalenessCheck(workspace);
  for (const { path } of outputs.slice(0, MAX_CHECKED_FOR_STALENESS)) {
    const finding = await staleFinding(staleness, path);
    if (finding) warnings.push(`${path}: ${finding.message} ${finding.fix}`);
  }
  if ((await workspace.quota.usage()).bytes > limits.maxVfsBytes * NEARLY_FULL) {
    warnings.push(`The tree is near its limit of ${formatBytes(limits.maxVfsBytes)}. Make room with rm.`);
  }
  return [
    await section(
      "Inputs",
      "/inbox",
      inputs,
      (file) => `${file.path} (${formatBytes(file.size)}${file.mtime >= openedAt ? ", new" : ""})`,
    ),
    await section(
      "Your scripts",
      "/scripts",
      scripts.filter(({ path }) => isRunnable(path)),
      scriptLine,
    ),
    await section("Deliverables", "/out", outputs, ({ path, size }) => `${path} (${formatBytes(size)})`),
    { title: "Warnings", lines: warnings.slice(0, most), total: warnings.length },
  ];
}

export function sectionText({ title, lines, total, dir }: Section): string {
  const rest =
    total > lines.length ? [`${total - lines.length} more: ${dir ? `ls ${dir}` : "see /.env/orientation.md"}`] : [];
  return [`${title}:`, ...[...lines, ...rest].map((line) => `- ${line}`)].join("\n");
}

async function newestFirst(tree: Tree, dir: string): Promise<Listed[]> {
  if ((await tree.lookup(dir))?.kind !== "dir") return [];
  const files: Listed[] = [];
  for (const { path, kind, size } of await walk(tree, dir)) {
    await pace();
    if (kind === "file") files.push({ path, size, mtime: (await tree.lookup(path))?.mtime ?? 0 });
  }
  return files.sort((a, b) => b.mtime - a.mtime || (a.path < b.path ? -1 : 1));
}
