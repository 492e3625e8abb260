import type { Finding } from "../../modules/types.js";
import type { Content } from "../../vfs/content.js";
import { type Staleness, stalenessOf } from "../../workspace/provenance.js";
import { clip } from "../../workspace/run-log.js";
import type { VerbCall } from "../verb.js";
import { someOf } from "./budget.js";

const MAX_ARGS_CHARACTERS = 300;

/** Everything that speaks against handing a file over: its own faults, and inputs that have changed since. */
export async function findingsFor(call: VerbCall, path: string, content: Content): Promise<Finding[]> {
  const findings = await call.withAdapters(call.signal, (scope) => call.checker.findings(scope, path, content));
  const stale = await stalenessOf(call.workspace, path);
  return stale ? [...findings, staleFinding(stale)] : findings;
}

export function staleFinding({ changes, rebuild }: Staleness): Finding {
  const calls = rebuild.map(({ path, args }) => {
    const shown = clip(JSON.stringify(args), MAX_ARGS_CHARACTERS);
    return `run_script {"path":${JSON.stringify(path)}${shown === "{}" ? "" : `,"args":${shown}`}}`;
  });
  return {
    kind: "stale",
    where: "the file",
    message: `It is stale: ${someOf(changes, 3)} after it was made.`,
    fix: `Rebuild it: ${calls.join(", then ")}`,
  };
}

export function findingLine({ where, message, fix }: Finding): string {
  return `- ${where}: ${message} ${fix}`;
}
