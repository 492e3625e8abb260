import { execFileSync } from "node:child_process";

/** A scorer prints what fell short, and then its figure. */
const scorer = (program, folder) => async (data, note) => {
  const output = execFileSync("python3", [`${data}/tools/${program}`, `${data}/${folder}`], { encoding: "utf8" });
  const lines = output.split("\n").filter(Boolean);
  for (const line of lines.slice(0, -1)) note(line);
  return lines.at(-1);
};

export const formulas = scorer("formula-agreement.py", "workbooks");
export const tables = scorer("table-score.py", "pdf-tables");
export const revisions = scorer("revision-score.py", "revisions");
