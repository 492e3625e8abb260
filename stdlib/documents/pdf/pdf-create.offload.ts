import { checkArguments, pathArgument } from "../../../src/support/arguments.js";
import { type Outcome, written } from "../../calls/engine-call.js";
import type { Inputs } from "../../formats/inputs.js";
import { createPdf } from "../../formats/pdf/create/report.js";
import { composeReport } from "../../formats/report/compose.js";
import { specArgument } from "../../formats/report/schema.js";

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const { path, spec } = checkArguments(
    'pdf.create("/out/a.pdf", { title: "Q3", content: [{ markdown: "…" }] })',
    args,
    {
      path: pathArgument,
      spec: specArgument,
    },
  );
  const report = await composeReport(spec);
  return written(path, await createPdf(report, inputs), report.warnings);
}
