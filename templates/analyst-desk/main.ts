import { resolve } from "node:path";
import { gradeFolder } from "./commands/grade.js";
import { writeInputs } from "./commands/inputs.js";
import { parseCommand, tasksNamed, USAGE, UsageError } from "./options.js";
import { MissingProgramError } from "./readers/program.js";

const EXIT = { correct: 0, incorrect: 1, notGraded: 2 };

// npm runs scripts in the package's folder, and says in INIT_CWD where the user was.
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

/** Returns false if a task was graded and is not correct. */
async function main(): Promise<boolean> {
  const { words, options, help } = parseCommand(process.argv.slice(2));
  const [command = "run", ...rest] = words;
  if (help) {
    console.log(USAGE);
    return true;
  }
  if (command === "run") {
    // The other commands need neither Glove nor a provider's client.
    const { runTasks } = await import("./commands/run.js");
    const dir = options.out ? fromUser(options.out) : resolve("results", new Date().toISOString().replace(/\D/g, ""));
    return runTasks(dir, tasksNamed(rest), options);
  }
  if (command === "slips") return (await import("./commands/slips.js")).scoreSlips(rest);
  const [dir, ...names] = rest;
  if (!dir || (command !== "inputs" && command !== "grade")) throw new UsageError(USAGE);
  if (command === "grade") return gradeFolder(fromUser(dir), tasksNamed(names), options);
  await writeInputs(fromUser(dir), tasksNamed(names), options);
  return true;
}

try {
  process.exitCode = (await main()) ? EXIT.correct : EXIT.incorrect;
} catch (error) {
  console.error(error instanceof UsageError || error instanceof MissingProgramError ? error.message : error);
  process.exitCode = EXIT.notGraded;
}
