// The views under /.env, made each time that they are read.
import { documentedModules } from "../modules/reference.js";
import type { Modules } from "../modules/registry.js";
import { formatBytes } from "../support/sizes.js";
import { runLine } from "../verbs/history.js";
import { spillFiles } from "../verbs/reply/spill.js";
import { Content } from "../vfs/content.js";
import { ownCheckpointNames } from "../workspace/checkpoints.js";
import type { Gateway } from "../workspace/gateway.js";
import { recentRuns } from "../workspace/run-log.js";
import { type SurveyContext, sectionText, surveyTree } from "./survey.js";

/** Keeps orientation to about one reply. */
const MAX_LINES_A_SECTION = 20;
const RUNS_SHOWN = 5;

export async function orientation(context: SurveyContext, modules: Modules): Promise<Content> {
  const { gateway } = context;
  const { limits, zones, tree } = gateway;
  const whole = (title: string, lines: string[]): { title: string; lines: string[]; total: number } => ({
    title,
    lines,
    total: lines.length,
  });
  const sections = [
    ...(await surveyTree(context, MAX_LINES_A_SECTION)),
    whole("Latest runs", (await recentRuns(tree, RUNS_SHOWN)).map(runLine)),
    whole("Checkpoints", await ownCheckpointNames(gateway)),
    whole(
      "Modules, with types in /std and recipes in /skills",
      documentedModules(modules).map(({ name, description }) => `env:${name}: ${description}`),
    ),
    whole("Read-only", ["/std", "/skills", ...zones.readOnlyPaths.filter((path) => tree.access(path) !== "none")]),
    whole("Limits", [
      `${limits.runTimeoutMs} ms a run, ${formatBytes(limits.maxFileBytes)} a file, ${formatBytes(limits.maxVfsBytes)} in all`,
      ...(limits.maxWholeFileBytes < limits.maxFileBytes
        ? [`A file over ${formatBytes(limits.maxWholeFileBytes)} can't be read whole: describe names what works on it`]
        : []),
    ]),
  ];
  return Content.copyOf(
    `# This workspace now\n\n${sections
      .filter(({ total }) => total > 0)
      .map(sectionText)
      .join("\n\n")}\n`,
  );
}

/** One run a line, oldest first. */
export async function historyFile({ tree, limits }: Gateway): Promise<Content> {
  const spills = (await spillFiles(tree)).map(({ path }) => path);
  const lines = (await recentRuns(tree, limits.maxHistoryLines)).reverse().map((run) => {
    const spill = spills.findLast((path) => path.includes(`${run.id}.`)) ?? null;
    return `${JSON.stringify({ ...run, spill })}\n`;
  });
  return Content.copyOf(lines.join(""));
}
