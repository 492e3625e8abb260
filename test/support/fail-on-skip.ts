import type { Reporter } from "vitest/node";

/** In CI every program is installed, so a skipped test is a failure. */
export const failOnSkip: Reporter = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]);
    const skipped = count("skipped");
    for (const test of skipped) console.error(`skipped: ${test.fullName}`);
    console.log(`${count("passed").length} passed, ${count("failed").length} failed, ${skipped.length} skipped`);
    if (skipped.length > 0) process.exitCode = 1;
  },
};
