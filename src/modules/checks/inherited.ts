import type { Finding } from "../../support/findings.js";

/** A template's gaps are the very thing that an edit of it must fill. */
const NEVER_INHERITED = new Set(["wont-open", "empty", "leftover-placeholder"]);
const MORE = / \((?:and (\d+) more like it|(\d+) places in all)\)/;

/** What stays the same when a fault moves to another slide, row or column. */
function likeness({ kind, message }: Finding): string {
  return `${kind} ${message.replace(MORE, "").replace(/(\$?\b[A-Z]{1,3}\$?)?\d+|\$?\b[A-Z]{1,3}:\$?[A-Z]{1,3}\b/g, "")}`;
}

function places({ message }: Finding): number {
  const [, more, all] = MORE.exec(message) ?? [];
  return more ? Number(more) + 1 : Number(all ?? 1);
}

/** An edited file's findings, without those that its originals had in as many places. */
export function withoutInherited(findings: readonly Finding[], inherited: readonly Finding[]): Finding[] {
  const spare = [...inherited];
  // Those that stayed where they were are matched first, so that what is left over is the new one.
  const match = (left: readonly Finding[], isInPlace: boolean): Finding[] =>
    left.filter((finding) => {
      const isSame = (old: Finding): boolean =>
        (!isInPlace || old.where === finding.where) &&
        likeness(old) === likeness(finding) &&
        places(old) >= places(finding);
      const at = NEVER_INHERITED.has(finding.kind) ? -1 : spare.findIndex(isSame);
      return at === -1 || spare.splice(at, 1).length === 0;
    });
  return match(match(findings, true), false);
}
