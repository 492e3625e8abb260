#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { EnvLimitError } from "foundry-workbench";
import { codeOf, messageOf } from "../support/errors.js";
import { addDoctor } from "./commands/doctor.js";
import { addFileCommands } from "./commands/files.js";
import { addHistoryCommands } from "./commands/history.js";
import { addInit } from "./commands/init.js";
import { addUpkeepCommands } from "./commands/upkeep.js";
import { addVerbCommands } from "./commands/verbs.js";
import { EXIT, exitCodeOf } from "./exit.js";
import { printJson, report } from "./output.js";
import { manifest } from "./package.js";
import { addStoreOptions } from "./store.js";

const EXAMPLES = `
Examples:
  foundry-workbench put q3.xlsx
  foundry-workbench call describe '{"path":"/inbox/q3.xlsx"}'
  foundry-workbench log --store s3://agents/prod --workspace agent:acme:analyst:a1

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 the store refused or is damaged, 130 interrupted.`;

const program = new Command(manifest.name)
  .description("A persistent, sandboxed file tree and script runtime for agents")
  .version(manifest.version)
  .option("--json", "print the result, or the error, as JSON")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(--help shows the usage)")
  .addHelpText("after", EXAMPLES)
  .exitOverride();

addStoreOptions(program);
addFileCommands(program.commandsGroup("Files:"));
addVerbCommands(program.commandsGroup("The agent's tools:"));
addHistoryCommands(program.commandsGroup("Stored workspaces:"));
addUpkeepCommands(program);
addDoctor(program.commandsGroup("Setting up:"));
addInit(program);
program.helpCommand(false);

// A reader such as `head` may leave early. Work in hand must still be saved.
process.stdout.on("error", (error) => {
  if (codeOf(error) === "EPIPE") return;
  report(`error: ${error.message}`);
  process.exitCode = EXIT.failed;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
  const wayOut = error instanceof EnvLimitError ? `\nTo raise it, add --limit ${error.limit}=NUMBER` : "";
  const message = messageOf(error).replace(/^error: /, "") + wayOut;
  // The parser has printed its own messages.
  if (!(error instanceof CommanderError)) report(`error: ${message}`);
  if (process.exitCode !== EXIT.done && program.opts().json) printJson({ error: { message, code: codeOf(error) } });
}
