import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rounds } from "../../support/fuzz.js";
import { installedTemplate } from "../../support/installed-template.js";

const desk = installedTemplate("analyst-desk");
const { SETS } = await import(join(desk, "slips/sets.js"));
const { runTrial } = await import(join(desk, "slips/trial.js"));

/** Each trial starts an agent and its processes, so the quick form takes every fifth. */
const some = (trials: any[]) => trials.filter((_, at) => at % rounds(5, 1) === 0);

describe.each(Object.keys(SETS))("the %s set", (name) => {
  test.each(some(SETS[name].slips))("a slip is stopped or harmless: $name", async (trial) => {
    const { verdict, reply } = await runTrial(trial);
    expect(verdict, reply).toBe(trial.harmlessIf ? "harmless" : "stopped");
  });

  test.each(some(SETS[name].careful))("careful work is presented: $name", async (trial) => {
    const { verdict, reply } = await runTrial(trial);
    expect(verdict, reply).toBe("presented");
    expect(reply).toContain("typed amounts against the inputs");
  });
});
