import { messageOf } from "../../support/errors.js";
import type { Finding, TieOut } from "../../support/findings.js";
import { formatBytes } from "../../support/sizes.js";
import { clip } from "../../support/wording.js";
import type { Content } from "../../vfs/content.js";
import { isUnder } from "../../vfs/paths.js";
import { originalsOf } from "../../workspace/provenance.js";
import { type Staleness, StalenessCheck } from "../../workspace/staleness.js";
import { toldTo } from "../told.js";
import type { VerbCall } from "../verb.js";
import { someOf } from "./budget.js";

/** A call that is cut can't be made, so this is nearly all that a line of a reply holds. */
const MAX_CALLS_CHARACTERS = 1500;

/** After these there is nothing to read figures from. */
const UNREADABLE = /^(wont-open|empty|unchecked|invalid-package)$/;

/** Everything that speaks against handing a file over: its own faults, its figures, and inputs that have changed since. */
export async function reviewOf(call: VerbCall, path: string, content: Content): Promise<TieOut> {
  const { gateway } = call;
  const stale = await staleFinding(new StalenessCheck(gateway), path);
  if (gateway.isLarge(content)) {
    const why = `since it is over ${formatBytes(gateway.limits.maxWholeFileBytes)}`;
    return { findings: stale ? [stale] : [], checked: [], unchecked: [`its form and its figures, ${why}`] };
  }
  const originals = (await originalsOf(gateway.tree, path)).filter((each) => !gateway.isLarge(each.content));
  const own = await call
    .withAdapters(call.signal, (scope) => call.checker.findings(scope, path, content, originals))
    .catch((error: unknown): Finding[] => {
      const message = `It could not be checked: ${messageOf(error)}.`;
      return [{ kind: "unchecked", where: "the file", message, fix: "Check a part of it in a script." }];
    });
  let known: TieOut | undefined;
  const soFar = (result: TieOut): void => {
    known = result;
  };
  const skipped = (why: string): TieOut =>
    known?.checked.length || known?.findings.length
      ? { ...known, unchecked: [...known.unchecked, `typed amounts${why}`] }
      : { findings: [], checked: [], unchecked: [`its figures${why}`] };
  const isRead = !own.some(({ kind }) => UNREADABLE.test(kind));
  // A stale file's figures came from inputs that are no longer there to compare.
  const { findings, checked, unchecked } =
    !isRead || stale || !isUnder(path, "/out")
      ? skipped(stale ? ", since it is stale" : "")
      : await call
          .withAdapters(call.signal, async (scope) =>
            call.figures.tieOut(scope, { path, content, originals, told: await toldTo(call) }, soFar),
          )
          .catch((error: unknown) => skipped(`, since ${messageOf(error)}`));
  return {
    findings: [...own, ...findings, ...(stale ? [stale] : [])],
    checked: [...(isRead ? ["its form"] : []), ...checked],
    unchecked: [
      ...(isRead ? [] : ["its form"]),
      ...unchecked,
      ...(checked.length > 0 ? ["that its figures are the right ones for the request"] : []),
    ],
  };
}

export async function findingsFor(call: VerbCall, path: string, content: Content): Promise<Finding[]> {
  return (await reviewOf(call, path, content)).findings;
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
