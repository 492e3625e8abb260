// A conflict is recorded by the save that meets it, and each conversation hears of it from that record.
import type { RecordChange } from "../vfs/changes.js";
import { CONFLICTS_SHELF, type Conflict } from "../vfs/merge/conflicts.js";
import type { Tree } from "../vfs/tree.js";
import type { Gateway } from "../workspace/gateway.js";
import type { Notices } from "./notices.js";

/** How long a record outlasts its copy, for a conversation that has had no message since. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** `told` has the conversations that heard of it after its copy had gone. */
type Recorded = Conflict & { ts: number; told?: string[] };

async function recorded(tree: Tree): Promise<Array<[string, Recorded]>> {
  return Array.from(await tree.records(CONFLICTS_SHELF), ([key, { value }]) => [key, value as unknown as Recorded]);
}

/** Those that are still there, and not fenced. */
export async function conflictCopies(tree: Tree): Promise<string[]> {
  const copies: string[] = [];
  for (const [, { keptAs }] of await recorded(tree)) if (await tree.lookup(keptAs)) copies.push(keptAs);
  return copies;
}

function conflictText({ path, keptAs }: Conflict): string {
  return `Another run changed ${path} too, and the two could not be merged: one version is kept as ${keptAs}.`;
}

/** Tells one environment's model and host of each conflict once. */
export class ConflictWatch {
  private readonly gateway: Gateway;
  private readonly notices: Notices;
  private readonly warn: (message: string) => void;
  private readonly heard = new Set<string>();

  constructor(gateway: Gateway, notices: Notices, warn: (message: string) => void) {
    this.gateway = gateway;
    this.notices = notices;
    this.warn = warn;
  }

  hear(conflict: Conflict): void {
    if (this.heard.has(conflict.keptAs)) return;
    this.heard.add(conflict.keptAs);
    this.warn(conflictText(conflict));
    const advice = "Compare the two, and remove the one that isn't needed.";
    this.notices.addOnce(`${conflictText(conflict)} ${advice}`, [conflict.path, conflict.keptAs]);
  }

  /** Looks for records that are new to this environment. */
  async look(): Promise<void> {
    const { tree } = this.gateway;
    const records: RecordChange[] = [];
    for (const [key, conflict] of await recorded(tree)) {
      if (this.heard.has(conflict.keptAs) || tree.access(conflict.keptAs) === "none") continue;
      if (await tree.lookup(conflict.keptAs)) this.hear(conflict);
      else if (conflict.ts < Date.now() - KEPT_MS) records.push({ shelf: CONFLICTS_SHELF, key, record: null });
      else records.push(...(await this.hearSettled(key, conflict)));
      this.heard.add(conflict.keptAs);
    }
    if (records.length > 0) await tree.apply({ records });
  }

  /** The other side may have removed this conversation's version before it had a message in which to hear. */
  private async hearSettled(key: string, conflict: Recorded): Promise<RecordChange[]> {
    const { path, ts, told = [] } = conflict;
    const { conversation } = this.gateway;
    const { by } = conversation.sign();
    if (!conversation.isNamed || told.includes(by)) return [];
    const last = (await this.gateway.undoLog([path])).stack(path, "undo").at(-1);
    if (last?.by !== by || last.ts > ts) return [];
    const text = `Another run changed ${path} too, and the conflict's copy has since been removed. Read it again.`;
    this.notices.addOnce(text, [path]);
    return [{ shelf: CONFLICTS_SHELF, key, record: { value: { ...conflict, told: [...told, by] } } }];
  }
}
