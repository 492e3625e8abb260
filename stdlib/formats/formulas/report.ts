import { shown } from "../../../src/support/arguments.js";
import type { FormulaProblem } from "./calculate.js";

export type ProblemKind = "failed" | "unchecked" | "errors";
export type Problems = Record<ProblemKind, Array<Omit<FormulaProblem, "cell">>>;

const PROBLEMS_SHOWN = 5;

function listed(problems: Problems[ProblemKind], headline: string, advice: string): string[] {
  if (problems.length === 0) return [];
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .map(({ where, formula, reason }) => `  ${where} ${shown(formula)}: ${reason}`);
  return [[`${headline.replace("#", `${problems.length} formula(s)`)}:`, ...lines, advice].join("\n")];
}

/** What the model must be told about a calculation. */
export function calculationWarnings(path: string, { failed, unchecked, errors }: Problems): string[] {
  const workOut = "Change the formula, or work the value out in the script and write that.";
  return [
    ...listed(
      failed,
      "# could not be calculated, so have no value until a spreadsheet program opens the file",
      workOut,
    ),
    ...listed(unchecked, "# could not be calculated, and keep a stored value that may be stale", workOut),
    ...listed(errors, "# give an error", "Mend the formula or its inputs."),
  ].map((warning) => `${path}: ${warning}`);
}
