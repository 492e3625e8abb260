import { readFileSync } from "node:fs";
import { type ScriptedCall, scriptedModel } from "foundry-workbench/testing";
import type { ModelAdapter } from "glove-core";
import type { InputName } from "../case/index.js";
import type { Task } from "../tasks.js";

const LIBRARY_FOR: Record<InputName, string> = { "orders.csv": "lib/orders.js", "annual-report.pdf": "lib/risks.js" };

/** Makes a good model's calls, with the scripts of this folder. They see the inputs, and never the truth. */
export function referenceModel({ name, inputs, output }: Task): ModelAdapter {
  const write = (file: string): ScriptedCall => ({
    tool: "write_file",
    input: { path: `/scripts/${file}`, content: readFileSync(new URL(file, import.meta.url), "utf8") },
  });
  return scriptedModel([
    ...inputs.map((input) => ({ tool: "describe", input: { path: `/inbox/${input}` } })),
    ...["lib/format.js", ...inputs.map((input) => LIBRARY_FOR[input]), `${name}.js`].map(write),
    { tool: "run_script", input: { path: `/scripts/${name}.js` } },
    { tool: "present", input: { path: `/out/${output}`, caption: `The ${name}.` } },
  ]) as ModelAdapter;
}
