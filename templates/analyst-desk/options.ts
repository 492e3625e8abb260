import { parseArgs } from "node:util";
import type { Caps } from "./meter.js";
import { TASKS, type Task } from "./tasks.js";

export const USAGE = `Usage: npm start -- COMMAND [options]

  run [TASK...]           have a model do the tasks, and grade them
  inputs DIR [TASK...]    write each task's request and inputs to DIR/TASK
  grade DIR [TASK...]     grade the files in DIR/TASK, or in DIR
  slips [SET|NAME...]     see which scripted slips present stops, and that it passes careful work

The tasks are ${TASKS.map(({ name }) => name).join(", ")}. Without any, it takes all five.

  --seed N          which report and export (default 1; grade reads it from DIR/seed.txt)

For run:
  --provider NAME   one of glove-core's. Without it, a scripted model runs the reference scripts
  --model NAME      default: the provider's
  --base-url URL    for a gateway or a local server
  --price IN,OUT    dollars for a million input and output tokens, such as 3,15. A model needs it
  --max-cost N      dollars for each task (default 1)
  --max-turns N     for each task (default 30)
  --out DIR         for the deliverables and transcripts (default: a new folder in results)`;

/** A mistake in the command, or in the folder that it names. */
export class UsageError extends Error {}

export type Options = Partial<Record<(typeof NAMES)[number], string>>;

const NAMES = ["seed", "provider", "model", "base-url", "price", "max-cost", "max-turns", "out"] as const;

export function parseCommand(args: string[]): { words: string[]; options: Options; help: boolean } {
  const texts = Object.fromEntries(NAMES.map((name) => [name, { type: "string" } as const]));
  try {
    const parsed = parseArgs({ args, allowPositionals: true, options: { ...texts, help: { type: "boolean" } } });
    const { help = false, ...options } = parsed.values;
    return { words: parsed.positionals, options, help };
  } catch (cause) {
    throw new UsageError(`${(cause as Error).message}\n\n${USAGE}`, { cause });
  }
}

export function tasksNamed(names: string[]): Task[] {
  const known = TASKS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`There is no task "${unknown}". There are: ${known.join(", ")}.`);
  return TASKS.filter(({ name }) => names.length === 0 || names.includes(name));
}

export function seedOf(text = "1"): number {
  if (!/^\d{1,15}$/.test(text)) throw new UsageError(`The seed must be a whole number, such as 7, not "${text}".`);
  return Number(text);
}

export function capsOf({ provider, price, "max-turns": turns = "30", "max-cost": cost = "1" }: Options): Caps {
  if (!/^[1-9]\d*$/.test(turns)) throw new UsageError(`--max-turns must be a whole number above 0, not "${turns}".`);
  if (!(Number(cost) > 0)) throw new UsageError(`--max-cost must be a number above 0, such as 0.5, not "${cost}".`);
  const [, input, output] = /^(\d*\.?\d+),(\d*\.?\d+)$/.exec(price ?? (provider ? "" : "0,0")) ?? [];
  if (!output) {
    throw new UsageError(
      `The cost cap needs the dollars for a million input and output tokens, such as --price 3,15, or --price 0,0 for a local model${price ? `, not "${price}"` : ""}.`,
    );
  }
  return { turns: Number(turns), dollars: Number(cost), price: { input: Number(input), output: Number(output) } };
}
