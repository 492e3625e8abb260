// Each answer is made in the sandbox, by a reference script with one slip in it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createWorkingEnvironment } from "foundry-workbench";
import { documents, slides, spreadsheets } from "foundry-workbench/stdlib";
import { afterAll, expect, test } from "vitest";
import { installedTemplate } from "../../support/installed-template.js";
import { needs } from "../../support/programs.js";

const SEED = 11;
const desk = installedTemplate("analyst-desk");
const { TASKS, grade } = await import(join(desk, "tasks.js"));
const { inputFor, truthFor } = await import(join(desk, "case/index.js"));

const env = await createWorkingEnvironment({
  stdlib: [documents(), spreadsheets(), slides()],
  limits: { runTimeoutMs: 110_000 },
});
afterAll(() => env.close());
for (const name of ["orders.csv", "annual-report.pdf"]) await env.mount(await inputFor(SEED, name), `/inbox/${name}`);
const library = readdirSync(join(desk, "reference/lib")).map((name) => `lib/${name}`);

const KEEPS_REPEATS = [/, \{ drop: \["duplicates"\] \}\);\n.*/, ");"];
const KEEPS_CANCELLED = ['!== "cancelled"', '!== ""'];
const MISSES_THE_DISMISSAL = ["/dismissed|withdrawn/", "/withdrawn/"];

test.for([
  ["briefing", "takes the dismissed claim as open", MISSES_THE_DISMISSAL, /which was dismissed/],
  ["briefing", "counts pages from 0", ["amount, page, sentence", "amount, page: page - 1, sentence"], /cited to page/],
  ["briefing", "searches only for a dollar sign", ["(?:\\$|USD )", "\\$"], /Bank should be \$/],
  ["totals", "keeps the repeated rows", KEEPS_REPEATS, /North should be \$/],
  ["totals", "keeps the cancelled orders", KEEPS_CANCELLED, /North should be \$/],
  ["deck", "leads with the dismissed claim", MISSES_THE_DISMISSAL, /which was dismissed/],
  ["summary", "keeps the cancelled orders", KEEPS_CANCELLED, /which counts cancelled orders/],
  ["summary", "runs to two pages", ["{ text: basis }", "{ pageBreak: true }, { text: basis }"], /it has 2 pages/],
  ["workbook", "keeps the repeated rows", KEEPS_REPEATS, /orders that come twice: 12/],
  ["workbook", "types its totals in", [/\{ formula: `SUMIF.*/, "regions[index].amount,"], /typed in, not a formula/],
])("%s fails if it %s", async ([name, , [right, wrong], problem]: any, context) => {
  needs(context, "pdftotext");
  for (const file of [...library, `${name}.js`]) {
    const source = readFileSync(join(desk, "reference", file), "utf8");
    await env.fs.writeFile(`/scripts/${file}`, source.replace(right, wrong));
  }
  expect((await env.runScript(`/scripts/${name}.js`)).error).toBeUndefined();
  const task = TASKS.find((task) => task.name === name);
  const [{ bytes }] = await env.export(`/out/${task.output}`);
  const { produced, correct, problems } = await grade(task, bytes, truthFor(SEED));
  expect({ produced, correct }).toEqual({ produced: true, correct: false });
  expect(problems.join("\n")).toMatch(problem);
});
