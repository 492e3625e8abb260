import { newStamp } from "./ids.js";

const UNNAMED = "~";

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

  signed({ by }: Signature): boolean {
    return by === this.mark;
  }

  /** One with no id carries on from the earlier ones with none, but is not those that overlap it. */
  owns({ by, ts }: Signature): boolean {
    return by === undefined || by === this.mark || (!this.isNamed && by.startsWith(UNNAMED) && ts <= this.openedAt);
  }
}
