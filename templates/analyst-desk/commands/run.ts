import { existsSync } from "node:fs";
import { join } from "node:path";
import { createAdapter, type ModelAdapter } from "glove-core";
import { type Attempt, attempt } from "../attempt.js";
import { truthFor } from "../case/index.js";
import { capsOf, type Options, UsageError } from "../options.js";
import { runProgram } from "../readers/program.js";
import { referenceModel } from "../reference/model.js";
import { grade, type Task } from "../tasks.js";
import { claim, save } from "./folder.js";
import { ScoreTable } from "./table.js";

const MOST_REPLY_TOKENS = 8192;

/** Returns whether every task was correct. */
export async function runTasks(dir: string, tasks: Task[], options: Options): Promise<boolean> {
  const caps = capsOf(options);
  const model = modelOf(options);
  const taken = tasks.map(({ name }) => join(dir, name)).find(existsSync);
  if (taken) throw new UsageError(`${taken} is there already. Give --out a new folder.`);
  // Before any money is spent.
  if (tasks.some(({ output }) => output.endsWith(".pdf"))) await runProgram("pdftotext", ["-v"]);
  const seed = claim(dir, options.seed);
  const truth = truthFor(seed);
  console.log(
    model
      ? `${model.name}, seed ${seed}, at most ${caps.turns} turns and $${caps.dollars} a task.\n`
      : `The reference scripts, seed ${seed}. This is no model's score: give --provider to measure one.\n`,
  );

  const table = new ScoreTable(["turns", "errored calls", "cost"]);
  const attempts: Attempt[] = [];
  for (const task of tasks) {
    const made = await attempt(task, seed, model ?? referenceModel(task), caps);
    const { bytes, ...record } = made;
    if (bytes) save(join(dir, task.name), task.output, bytes);
    save(join(dir, task.name), "attempt.json", JSON.stringify(record, null, 2));
    // A refused key or an outage says nothing about the model.
    if (made.providerError)
      throw new UsageError(`The provider failed, so "${task.name}" has no score: ${made.providerError}`);
    attempts.push(made);
    table.add(task.name, await grade(task, bytes, truth), countsOf([made]), notesOn(made));
  }
  const isAllCorrect = table.finish(countsOf(attempts));
  console.log(`\nThe deliverables and transcripts are in ${dir}`);
  return isAllCorrect;
}

function modelOf({ provider, model, "base-url": baseURL }: Options): ModelAdapter | undefined {
  if (!provider && (model || baseURL)) throw new UsageError("Name the model's provider too, as in --provider openai.");
  if (!provider) return undefined;
  const given = { ...(model && { model }), ...(baseURL && { baseURL }) };
  try {
    return createAdapter({ provider, stream: false, maxTokens: MOST_REPLY_TOKENS, ...given });
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

function countsOf(attempts: Attempt[]): unknown[] {
  const sum = (key: "turns" | "erroredCalls" | "dollars"): number => attempts.reduce((all, one) => all + one[key], 0);
  return [sum("turns"), sum("erroredCalls"), `$${sum("dollars").toFixed(3)}`];
}

function notesOn({ stoppedBy, bytes, findings }: Attempt): string[] {
  return [
    ...(stoppedBy ? [`stopped by ${stoppedBy}`] : []),
    ...(bytes && !findings ? ["written but not presented"] : []),
    ...(findings ?? []).map((finding) => `presented with a finding: ${finding}`),
  ];
}
