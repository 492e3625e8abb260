// What is in the tree now, as lines for the model. Orientation and live context both show it, at different lengths.
import { isRunnable } from "../scripts/kinds.js";
import { formatBytes } from "../support/sizes.js";
import { clip } from "../support/wording.js";
import type { VerbContext } from "../verbs/context.js";
import { staleFinding } from "../verbs/reply/deliverables.js";
import { originalPathOf } from "../vfs/merge/conflicts.js";
import { type DatedFile, glanceAt, type Overview } from "../vfs/overview.js";
import type { Tree } from "../vfs/tree.js";
import { StalenessCheck } from "../workspace/staleness.js";
import { conflictCopies } from "./conflicts.js";

const MAX_SUMMARY_CHARACTERS = 100;
/** Each costs a look at its inputs, and perhaps a fetch. */
const MAX_CHECKED_FOR_STALENESS = 20;
/** Those among them that can't be run, such as tests, are passed over. */
const MAX_SCRIPTS_LOOKED_AT = 100;
const NEARLY_FULL = 0.9;

export interface Section {
  title: string;
  /** The first few. */
  lines: string[];
  total: number;
  /** There may be more than `total`. */
  isUncounted?: boolean | undefined;
  /** Where the rest are. */
  dir?: string;
}

export interface SurveyContext extends Pick<VerbContext, "gateway" | "outlines"> {
  /** Files written since then are new. */
  openedAt: number;
  /** What has gone wrong, newest last. */
  troubles(): Promise<string[]>;
}

type Listed = Pick<Overview, "files" | "newest" | "isUncounted">;

export async function surveyTree(context: SurveyContext, most: number): Promise<Section[]> {
  const { gateway, outlines, openedAt } = context;
  const { tree, limits } = gateway;
  const [inputs, scripts, outputs] = await Promise.all([
    listed(tree, "/inbox", most),
    listed(tree, "/scripts", Math.max(most, MAX_SCRIPTS_LOOKED_AT)),
    listed(tree, "/out", Math.max(most, MAX_CHECKED_FOR_STALENESS)),
  ]);
  const section = async (
    title: string,
    dir: string,
    { files, newest, isUncounted }: Listed,
    line: (file: DatedFile) => string | Promise<string>,
  ): Promise<Section> => ({
    ...{ title, dir, total: files, isUncounted },
    lines: await Promise.all(newest.slice(0, most).map(line)),
  });
  const scriptLine = async ({ path }: DatedFile): Promise<string> => {
    const { summary } = await outlines.of(path, (await tree.open(path)).content);
    return summary ? `${path}: ${clip(summary, MAX_SUMMARY_CHARACTERS)}` : path;
  };

  const warnings = (await context.troubles()).toReversed();
  // A copy from before conflicts were recorded is known by its name.
  const named = [inputs, scripts, outputs]
    .flatMap(({ newest }) => newest)
    .map(({ path }) => path)
    .filter((path) => originalPathOf(path) !== path);
  for (const copy of new Set([...(await conflictCopies(tree)), ...named])) {
    warnings.push(`${copy} is another run's version of a file. Compare the two, and remove one.`);
  }
  const staleness = new StalenessCheck(gateway);
  for (const { path } of outputs.newest.slice(0, MAX_CHECKED_FOR_STALENESS)) {
    const finding = await staleFinding(staleness, path);
    if (finding) warnings.push(`${path}: ${finding.message} ${finding.fix}`);
  }
  if (await gateway.quota.exceeds("bytes", limits.maxVfsBytes * NEARLY_FULL)) {
    warnings.push(`The tree is near its limit of ${formatBytes(limits.maxVfsBytes)}. Make room with rm.`);
  }
  const runnable = scripts.newest.filter(({ path }) => isRunnable(path));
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
      { ...scripts, newest: runnable, files: scripts.files - (scripts.newest.length - runnable.length) },
      scriptLine,
    ),
    await section("Deliverables", "/out", outputs, ({ path, size }) => `${path} (${formatBytes(size)})`),
    { title: "Warnings", lines: warnings.slice(0, most), total: warnings.length },
  ];
}

export function sectionText({ title, lines, total, dir, isUncounted }: Section): string {
  const more = isUncounted ? "more" : `${total - lines.length} more`;
  const rest = total > lines.length ? [`${more}: ${dir ? `ls ${dir}` : "see /.env/orientation.md"}`] : [];
  return [`${title}:`, ...[...lines, ...rest].map((line) => `- ${line}`)].join("\n");
}

async function listed(tree: Tree, dir: string, most: number): Promise<Listed> {
  return (await tree.lookup(dir))?.kind === "dir" ? glanceAt(tree, dir, most) : { files: 0, newest: [] };
}
