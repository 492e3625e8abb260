import * as z from "zod/mini";
import { isTestPath } from "../scripts/kinds.js";
import { notFound } from "../support/errors.js";
import { plural } from "../support/wording.js";
import { filePaths, walk } from "../vfs/tree.js";
import { less, paged } from "./reply/budget.js";
import { withSourceLine } from "./reply/source-line.js";
import { defineVerb, pathInput, VerbFailure } from "./verb.js";

/** The message and the first frames. `run_script` on the test gives the rest. */
const ERROR_LINES = 6;

export const runTestsVerb = defineVerb({
  name: "run_tests",
  description: "Run every *.test.js and *.test.ts under a path. A test passes unless its default export throws.",
  input: z.strictObject({ path: z.prefault(pathInput, "/scripts") }),
  mutates: true,
  async run({ path }, call) {
    const { view } = call.gateway;
    const stat = await view.lookup(path);
    if (!stat) throw notFound(path);
    const tests = (stat.kind === "file" ? [path] : filePaths(await walk(view, path))).filter(isTestPath);
    if (tests.length === 0)
      throw new Error(`no *.test.js or *.test.ts is under ${path}. /skills/scripts.md shows one.`);
    const passed: string[] = [];
    const failed: string[][] = [];
    for (const test of tests) {
      call.signal?.throwIfAborted();
      const run = await call.run({ path: test, args: {}, signal: call.signal, kind: "test" });
      if (run.ok) passed.push(`PASS ${test} (${run.durationMs}ms)`);
      else {
        const lines = (await withSourceLine(view, run)).split("\n", ERROR_LINES);
        failed.push([`FAIL ${test}`, ...lines.map((line) => `  ${line}`)]);
      }
    }
    const summary = `${passed.length} of ${plural(tests.length, "test")} passed`;
    const report = paged(
      [...failed.flat(), ...passed],
      less(call.budget, `${summary}\n`),
      (left) => `${left} more lines; run fewer tests, by path`,
    );
    if (failed.length > 0) throw new VerbFailure(summary, report);
    return `${report}\n${summary}`;
  },
});
