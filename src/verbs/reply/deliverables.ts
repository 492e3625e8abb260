import { messageOf } from "../../support/errors.js";
import type { Finding } from "../../support/findings.js";
import type { Content } from "../../vfs/content.js";
import { originalsOf } from "../../workspace/provenance.js";
import { clip } from "../../workspace/run-log.js";
import { type Staleness, StalenessCheck } from "../../workspace/staleness.js";
import type { VerbCall } from "../verb.js";
import { someOf } from "./budget.js";

/** A call that is cut can't be made, so this is nearly all that a line of a reply holds. */
const MAX_CALLS_CHARACTERS = 1500;

/** Everything that speaks against handing a file over: its own faults, and inputs that have changed since. */
export async function findingsFor(call: VerbCall, path: string, content: Content): Promise<Finding[]> {
  const originals = await originalsOf(call.workspace.tree, path);
  const findings = await call
    .withAdapters(call.signal, (scope) => call.checker.findings(scope, path, content, originals))
    .catch((error: unknown): Finding[] => {
      const message = `It could not be checked: ${messageOf(error)}.`;
      return [{ kind: "unchecked", where: "the file", message, fix: "Check a part of it in a script." }];
    });
  const stale = await staleFinding(new StalenessCheck(call.workspace), path);
  return stale ? [...findings, stale] : findings;
}

export async function staleFinding(check: StalenessCheck, path: string): Promise<Finding | null> {
  const stale = await check.of(path);
  if (!stale) return null;
  const message = `It is stale: ${someOf(stale.changes, 3)} after it was made.`;
  return { kind: "stale", where: "the file", message, fix: wayToRebuild(stale) };
}

function wayToRebuild({ missing, rebuild }: Staleness): string {
  if (missing.length > 0) return `Bring back ${someOf(missing, 3)}, or make it again from what is there now.`;
  const calls = rebuild.map(({ verb, input }) => `${verb} ${JSON.stringify(input)}`);
  return `Rebuild it: ${clip(calls.join(", then "), MAX_CALLS_CHARACTERS)}`;
}

export function findingLine({ where, message, fix }: Finding): string {
  return `- ${where}: ${message}${/[.?!]$/.test(message) ? "" : "."} ${fix}`;
}
