import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { truthFor } from "../case/index.js";
import { type Options, UsageError } from "../options.js";
import { grade, type Task } from "../tasks.js";
import { seedIn } from "./folder.js";
import { ScoreTable } from "./table.js";

/** Returns whether every task was correct. */
export async function gradeFolder(dir: string, tasks: Task[], options: Options): Promise<boolean> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`There is no folder at ${dir}.`);
  const seed = seedIn(dir, options.seed);
  if (seed === undefined) throw new UsageError(`${dir} has no seed.txt. Give the inputs' seed, as in --seed 1.`);
  const truth = truthFor(seed);
  console.log(`Seed ${seed}.\n`);
  const table = new ScoreTable();
  for (const task of tasks) {
    const places = [join(dir, task.name, task.output), join(dir, task.output)];
    const path = places.find((place) => statSync(place, { throwIfNoEntry: false })?.isFile());
    table.add(task.name, await grade(task, path === undefined ? undefined : readFileSync(path), truth));
  }
  return table.finish();
}
