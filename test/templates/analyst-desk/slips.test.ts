import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { installedTemplate } from "../../support/installed-template.js";

const desk = installedTemplate("analyst-desk");
const { SETS } = await import(join(desk, "slips/sets.js"));
const { runTrial } = await import(join(desk, "slips/trial.js"));

describe("the first set", () => {
  test.each(SETS.first.slips)("a slip is stopped or harmless: $name", async (trial) => {
    const { verdict, reply } = await runTrial(trial);
    expect(verdict, reply).toBe(trial.harmlessIf ? "harmless" : "stopped");
    if (!trial.harmlessIf) expect(reply).toMatch(/it has 1 finding\./);
  });

  test.each(SETS.first.careful)("careful work is presented: $name", async (trial) => {
    const { verdict, reply } = await runTrial(trial);
    expect(verdict, reply).toBe("presented");
    expect(reply).toContain("typed amounts against the inputs");
  });
});
