import { AccessError, PathError } from "../support/errors.js";
import type { FileChange } from "../vfs/changes.js";
import { isUnder } from "../vfs/paths.js";

/** Always there: removing one empties it. */
export const STANDARD_DIRS: readonly string[] = ["/inbox", "/out", "/scripts", "/scripts/lib", "/tmp"];

/** Generated, so not even the host writes here. */
const GENERATED: ReadonlyArray<{ root: string; reason: string }> = [
  { root: "/.env", reason: "it is the environment's own bookkeeping" },
  { root: "/.vfs", reason: "it is the tree's own bookkeeping" },
  { root: "/std", reason: "it documents the modules. Put your own code in /scripts" },
  { root: "/skills", reason: "it holds recipes and the host's skills. Copy one to /scripts to change it" },
];

/** Where the environment allows changes, whatever the tree's own rules say. */
export class Zones {
  readonly readOnlyPaths: readonly string[];

  constructor(readOnlyPaths: readonly string[]) {
    this.readOnlyPaths = readOnlyPaths;
  }

  allows(path: string): boolean {
    return this.refusal({ op: "mkdir", path }, false) === undefined;
  }

  /** The host's `mount` may write under `readOnlyPaths`: that is how inputs get there. */
  assertAllows(change: Pick<FileChange, "op" | "path">, options: { byHost?: boolean } = {}): void {
    if (change.op === "rm" && change.path === "/") throw new PathError("/ can't be removed. Name what is inside it.");
    const refusal = this.refusal(change, options.byHost ?? false);
    if (refusal) throw new AccessError(refusal);
  }

  private refusal({ op, path }: Pick<FileChange, "op" | "path">, byHost: boolean): string | undefined {
    for (const { root, reason } of GENERATED) if (isUnder(path, root)) return `${path} is read-only: ${reason}.`;
    if (byHost) return undefined;
    if (op === "write" && isUnder(path, "/scripts") && path.endsWith(".d.ts")) {
      return `${path} is read-only: a .d.ts is generated from the script beside it. Change the script, or put types in a .ts file in /scripts/lib.`;
    }
    for (const dir of this.readOnlyPaths) {
      if (isUnder(path, dir)) return `${path} is read-only: the host protects ${dir}. Work on a copy in /tmp or /out.`;
      if (op === "rm" && isUnder(dir, path)) return `${path} can't be removed: it holds ${dir}, which is read-only.`;
    }
    return undefined;
  }
}
