import { type Command, Option } from "commander";
import { listWorkspaces, StoreError, type Workspace } from "foundry-workbench/persistence";
import { formatBytes } from "../../support/sizes.js";
import { plural } from "../../support/wording.js";
import { EXIT } from "../exit.js";
import { action, type CommandOutcome, progress } from "../output.js";
import { type StoreOptions, storeOf, withStoredWorkspace } from "../store.js";
import { duration } from "../values.js";

interface UpkeepOptions extends StoreOptions {
  all?: boolean;
}

type Chore = (workspace: Workspace) => Promise<CommandOutcome & { json: object }>;

export function addUpkeepCommands(program: Command): void {
  const keep = new Option("--keep <time>", "how long a replaced version is kept, such as 0, 90m or 12h");
  program
    .command("verify")
    .description("check every kept version against its hashes")
    .option("--all", "every workspace in the store")
    .action(action((options: UpkeepOptions) => forEachChosen(options, "verifying", verify)));
  program
    .command("gc")
    .description("forget old versions, and free their space")
    .addOption(keep.argParser(duration).default(duration("7d"), "7d"))
    .option("--all", "every workspace in the store")
    .action(
      action((options: UpkeepOptions & { keep: number }) =>
        forEachChosen(options, "collecting", (workspace) => collect(workspace, options.keep)),
      ),
    );
}

async function forEachChosen(options: UpkeepOptions, doing: string, chore: Chore): Promise<CommandOutcome> {
  const store = storeOf(options);
  const ids = options.all ? await listWorkspaces(store) : [options.workspace];
  if (ids.length === 0) throw new Error(`${store.location} has no workspaces. Check --store.`);
  const outcomes: CommandOutcome[] = [];
  for (const [index, id] of ids.entries()) {
    const { json, text, exitCode } = await withStoredWorkspace({ ...options, workspace: id }, (workspace) => {
      progress(`${doing} ${id} (${index + 1} of ${ids.length})`);
      return chore(workspace);
    }).catch((error: unknown) => {
      // One damaged workspace must not hide the state of the rest.
      if (!options.all || !(error instanceof StoreError) || error.code === "unavailable") throw error;
      const { message, code } = error;
      return { json: { error: { message, code } }, text: message, exitCode: EXIT.store };
    });
    outcomes.push({ json: { workspace: id, ...json }, text: `${id}: ${text}`, exitCode });
  }
  return {
    json: outcomes.map(({ json }) => json),
    text: outcomes.map(({ text }) => text).join("\n"),
    exitCode: outcomes.find(({ exitCode }) => exitCode)?.exitCode,
  };
}

async function verify(workspace: Workspace): ReturnType<Chore> {
  const verified = await workspace.verify();
  const { versions, bytes, problems } = verified;
  const verdict = problems.length > 0 ? plural(problems.length, "problem") : "no problems";
  const lines = problems.map(
    ({ version, path, message }) => `\n  version ${version}, ${path ?? "records"}: ${message}`,
  );
  return {
    json: verified,
    text: `${verdict} in ${plural(versions, "version")} (${formatBytes(bytes)})${lines.join("")}`,
    exitCode: problems.length > 0 ? EXIT.store : EXIT.done,
  };
}

async function collect(workspace: Workspace, retentionMs: number): ReturnType<Chore> {
  const collected = await workspace.collect({ retentionMs });
  const { freedBytes, oldestVersion } = collected;
  return { json: collected, text: `freed ${formatBytes(freedBytes)}; the oldest version is ${oldestVersion}` };
}
