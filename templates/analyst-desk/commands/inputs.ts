import { join } from "node:path";
import { inputFor } from "../case/index.js";
import type { Options } from "../options.js";
import { messageFor, type Task } from "../tasks.js";
import { claim, save } from "./folder.js";

export async function writeInputs(dir: string, tasks: Task[], options: Options): Promise<void> {
  const seed = claim(dir, options.seed);
  for (const task of tasks) {
    const own = join(dir, task.name);
    save(own, "TASK.md", `${messageFor(task)}\n`);
    for (const name of task.inputs) save(own, name, await inputFor(seed, name));
    console.log(`${own}: TASK.md, ${task.inputs.join(", ")}`);
  }
  console.log(`\nHave an agent do each TASK.md in its folder. Then: npm start -- grade ${JSON.stringify(dir)}`);
}
