// Work on either side of the line that the checks on figures draw. The cases share one environment, to be quick.
import { join } from "node:path";
import { createWorkingEnvironment } from "foundry-workbench";
import { documents, slides, spreadsheets, sql } from "foundry-workbench/stdlib";
import { afterAll, expect, test } from "vitest";
import { rounds } from "../support/fuzz.js";
import { installedTemplate } from "../support/installed-template.js";
import { bytes, verbsOf } from "../support/workbench.js";
import { CHOICES } from "./figure-cases/choices.js";
import { OFFICES } from "./figure-cases/offices.js";
import { WRITING } from "./figure-cases/parts.js";
import { SLIPS } from "./figure-cases/slips.js";
import { TABLES } from "./figure-cases/tables.js";
import { TRADES } from "./figure-cases/trades.js";
import { WORKINGS } from "./figure-cases/workings.js";

const { moduleOf } = await import(join(installedTemplate("analyst-desk"), "slips/trial.js"));
let said = "";
const env = await createWorkingEnvironment({
  stdlib: [documents(), spreadsheets(), slides(), sql()],
  userMessages: () => [said],
});
afterAll(() => env.close());
const { ok } = verbsOf(env);

async function run(code, path) {
  await env.fs.writeFile(path, moduleOf(code.includes("export default") ? code : WRITING + code));
  return ok("run_script", { path });
}

async function clear() {
  for (const { path } of await env.export("/{inbox,out}/**")) await env.fs.rm(path);
}

/** The reply to its last script. */
async function replyTo({ message = "", files = {}, setup, scripts }: any) {
  said = message;
  await clear();
  if (setup) {
    await run(setup, "/scripts/setup.js");
    const uploads = await env.export("/inbox/**");
    await clear();
    for (const upload of uploads) await env.mount(upload.bytes, upload.path);
  }
  for (const [path, text] of Object.entries<string>(files)) await env.mount(bytes(text), path);
  let reply = "";
  for (const [at, code] of scripts.entries()) reply = await run(code, `/scripts/step-${at + 1}.js`);
  return reply;
}

/** Each case is a whole run with its checks, so the quick form takes every fifth. */
const some = (cases: any[]) => cases.filter((_, at) => at % rounds(5, 1) === 0);

// These come first, since what the careful cases print stays in the agent's mind.
test.each(some(SLIPS))("a slip is named: %s", async (words, trial) => {
  expect(await replyTo(trial)).toContain(words);
});

test.each(some([...CHOICES, ...OFFICES, ...TABLES, ...TRADES, ...WORKINGS]))(
  "careful work has no finding: $name",
  async (trial) => {
    const reply = await replyTo(trial);
    expect(reply).toContain(trial.output);
    expect(reply).not.toMatch(/ findings?:|could not be checked/);
  },
);
