import type { RecordChange } from "../vfs/changes.js";
import type { Tree } from "../vfs/tree.js";
import { newStamp } from "./ids.js";

const UNNAMED = "~";
/** For each named conversation, the stamp of its first change. */
const SHELF = "conversations";
const MAX_REMEMBERED = 10_000;

/** Who made an undo step or a checkpoint, and when. Those from before conversations were noted have no `by`. */
export interface Signature {
  readonly by?: string | undefined;
  readonly ts: number;
}

/** Whose work an environment does. Undo and checkpoints rewind only that. */
export class Conversation {
  private readonly mark: string;
  private readonly openedAt = Date.now();

  constructor(id: string | undefined) {
    this.mark = id === undefined ? UNNAMED + newStamp() : `:${id}`;
  }

  get isNamed(): boolean {
    return !this.mark.startsWith(UNNAMED);
  }

  sign(): { by: string; ts: number } {
    return { by: this.mark, ts: Date.now() };
  }

  /** The records that note a change as its first, if it is. */
  async noteChange(tree: Tree, stamp: string): Promise<RecordChange[]> {
    if (!this.isNamed || (await tree.record(SHELF, this.mark))) return [];
    const shelf = await tree.shelf(SHELF);
    const oldest =
      (await shelf.totals()).count < MAX_REMEMBERED ? undefined : (await shelf.byTime("oldest").next()).value;
    const first = { shelf: SHELF, key: this.mark, record: { value: { stamp, ts: Date.now() } } };
    return oldest ? [first, { shelf: SHELF, key: oldest[0], record: null }] : [first];
  }

  async wroteBefore(tree: Tree, stamp: string): Promise<boolean> {
    const first = (await tree.record(SHELF, this.mark))?.value as { stamp: string } | undefined;
    return first !== undefined && first.stamp < stamp;
  }

  /** One with no id carries on from the earlier ones with none, but is not those that overlap it. */
  owns({ by, ts }: Signature): boolean {
    return by === undefined || by === this.mark || (!this.isNamed && by.startsWith(UNNAMED) && ts <= this.openedAt);
  }
}
